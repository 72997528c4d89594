import { useState } from "preact/hooks";
import { send } from "../api/client";
import { session } from "../api/session";
import { listed } from "../forms/texts";
import { Dialog } from "../ui/Dialog";
import { SelectField, TextField } from "../ui/Field";
import { announce } from "../ui/Toast";
import { labelOf, t } from "../words";
import { TIERS } from "./Entries";

export function AddEntry({ onAdded, onClose }: { onAdded: () => Promise<void>; onClose: () => void }) {
  const { packs } = session();
  const [form, setForm] = useState({
    title: "",
    doi_or_url: "",
    authors: "",
    year: "",
    pack: packs[0]?.name ?? "",
    tier: "3",
    topics: "",
    key_finding: "",
  });
  const field = (name: keyof typeof form) => ({
    value: form[name],
    onChange: (value: string) => setForm((old) => ({ ...old, [name]: value })),
  });
  const work = async () => {
    const { authors, topics, year, tier, key_finding } = form;
    const entry = {
      ...form,
      authors: listed(authors),
      topics: listed(topics),
      year: Number(year),
      tier: Number(tier),
      key_finding: key_finding || null,
    };
    const { added } = await send<{ added: number }>("POST", "v1/knowledge", [entry]);
    if (added === 0) throw new Error(t("entryKnown"));
    await onAdded();
    announce(t("entryAdded"));
  };
  return (
    <Dialog heading={t("addEntry")} submit={t("add")} work={work} onClose={onClose}>
      <TextField {...field("title")} label={t("workTitle")} required />
      <div class="fields">
        <TextField {...field("doi_or_url")} label={t("doiOrUrl")} required />
        <TextField {...field("year")} label={t("year")} type="number" required />
        <TextField {...field("authors")} label={t("authors")} help={t("joinWithCommas")} />
        <TextField {...field("topics")} label={t("topics")} help={t("joinWithCommas")} />
        <SelectField {...field("pack")} label={t("pack")} options={packs.map(({ name }) => [name, labelOf(name)])} />
        <SelectField {...field("tier")} label={t("tier")} options={TIERS.map((tier) => [tier, t(`tier.${tier}`)])} />
      </div>
      <TextField {...field("key_finding")} label={t("finding")} rows={3} />
    </Dialog>
  );
}
