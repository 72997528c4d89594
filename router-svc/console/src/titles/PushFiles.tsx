import { useRef, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { packNamed } from "../api/session";
import { titleUrl } from "../api/titles";
import { upload } from "../api/transfer";
import { DropZone } from "../files/DropZone";
import { partsOf } from "../files/parts";
import type { Picked } from "../files/picked";
import { withQuery } from "../lib/paths";
import { type Option, SelectField } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { Panel } from "../ui/Page";
import { announce } from "../ui/Toast";
import { labelOf, t } from "../words";
import type { TitleProps } from "./TitlePage";

type Named = { role?: string; name: string };

export function fileUrl(title: string, { role, name }: Named): string {
  return withQuery(`${titleUrl(title)}/files/${name.split("/").map(encodeURIComponent).join("/")}`, { role });
}

/** A folder's files are pushed one by one, so that each can be replaced or dropped later. */
export function PushFiles({ title, reload }: TitleProps) {
  const roles = packNamed(title.definition.pack)?.files ?? [];
  const [role, setRole] = useState("");
  const [current, setCurrent] = useState<{ name: string; share: number }>();
  const [faults, setFaults] = useState<string[]>([]);
  const queue = useRef(Promise.resolve());
  const push = async (picked: Picked[]) => {
    const files = partsOf(picked, roles).flatMap((part) =>
      part.files.map(({ path, file }) => ({ name: path, file, role: role || part.role })),
    );
    const refused: string[] = [];
    setFaults([]);
    for (const { file, ...named } of files) {
      const onProgress = (share: number) => setCurrent({ name: named.name, share });
      onProgress(0);
      await upload(file, { method: "PUT", url: fileUrl(title.name, named), onProgress }).catch((error) =>
        refused.push(`${named.name}: ${messageOf(error)}`),
      );
    }
    setCurrent(undefined);
    setFaults(refused);
    await reload();
    if (refused.length < files.length) announce(t("pushed", { count: files.length - refused.length }));
  };
  const options = roles.map(({ name }): Option => [name, labelOf(name)]);
  return (
    <Panel>
      <div class="fields">
        <SelectField
          label={t("fileRole")}
          options={[["", t("byNameOr", { role: options[0]?.[1] ?? "" })], ...options]}
          value={role}
          onChange={setRole}
        />
      </div>
      <DropZone
        text={t("dropPush")}
        onPick={(picked) => {
          queue.current = queue.current.then(() => push(picked));
        }}
      />
      {current && (
        <div class="row">
          <progress value={current.share} aria-label={t("uploading")} />
          {current.name}
        </div>
      )}
      {faults.length > 0 && (
        <Notice tone="bad">
          <span class="explained">{faults.join("\n")}</span>
        </Notice>
      )}
    </Panel>
  );
}
