import { useState } from "preact/hooks";
import { send } from "../api/client";
import { may, session } from "../api/session";
import { titleUrl } from "../api/titles";
import { go } from "../lib/address";
import { path, withQuery } from "../lib/paths";
import { Dialog, DialogButton } from "../ui/Dialog";
import { SelectField, TextField } from "../ui/Field";
import { fromPack, labelOf, language, t } from "../words";

function NewTitleDialog({ onClose }: { onClose: () => void }) {
  const { packs } = session();
  const [name, setName] = useState("");
  const [pack, setPack] = useState(packs[0]?.name ?? "");
  const work = async () => {
    await send("POST", titleUrl(name.trim()), { pack, language: language() });
    go(withQuery(path`#/titles/${name.trim()}`, { tab: "files" }));
  };
  const help = fromPack("pack", pack, packs.find(({ name }) => name === pack)?.description ?? "");
  return (
    <Dialog heading={t("addTitle")} submit={t("add")} work={work} onClose={onClose}>
      <TextField label={t("titleName")} required value={name} onChange={setName} />
      <SelectField
        label={t("pack")}
        help={help}
        options={packs.map(({ name }) => [name, labelOf(name)])}
        value={pack}
        onChange={setPack}
      />
    </Dialog>
  );
}

export function NewTitleButton() {
  return may("admin") ? (
    <DialogButton icon="plus" dialog={(onClose) => <NewTitleDialog onClose={onClose} />}>
      {t("addTitle")}
    </DialogButton>
  ) : null;
}
