import { session } from "../api/session";
import { bytes } from "../lib/format";
import { useStore } from "../lib/store";
import { Button } from "../ui/Button";
import { Options } from "../ui/Field";
import { Icon } from "../ui/Icon";
import { fromPack, labelOf, t } from "../words";
import type { Entry, Tray } from "./tray";

function RoleSelect({ entry, tray }: { entry: Entry; tray: Tray }) {
  const choose = (role: string) => tray.change(entry.id, { role, basis: "user" });
  return (
    <select
      aria-label={t("roleOf", { name: entry.name })}
      value={entry.role ?? ""}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {!entry.role && <option value="">…</option>}
      {session().packs.map((pack) => (
        <optgroup key={pack.name} label={labelOf(pack.name)}>
          <Options options={pack.files.map(({ name }) => [name, labelOf(name)])} />
        </optgroup>
      ))}
    </select>
  );
}

function Progress({ entry, tray }: { entry: Entry; tray: Tray }) {
  if (entry.error)
    return (
      <small class="wrong" role="alert">
        {entry.error}
      </small>
    );
  if (!entry.blob) return <progress value={entry.progress} aria-label={t("uploading")} />;
  if (!entry.basis) return <small>{t("judging")}</small>;
  const role = tray.pack()?.files.find(({ name }) => name === entry.role);
  if (!role) return <small class="wrong">{t("otherPacksFile")}</small>;
  const basis = entry.basis === "user" || entry.basis === "kept" ? "" : t(`basis.${entry.basis}`);
  return (
    <small>
      {fromPack("role", role.name, role.description).replace(/\.?$/, ".")} {basis}
    </small>
  );
}

export function TrayList({ tray }: { tray: Tray }) {
  const entries = useStore(tray);
  if (entries.length === 0) return null;
  return (
    <ul class="tray">
      {entries.map((entry) => (
        <li key={entry.id}>
          <Icon name={entry.name.endsWith("/") ? "folder" : "file"} />
          <div>
            <strong>{entry.name}</strong>{" "}
            <span class="soft unbroken">
              {entry.fileCount && `${t("fileCount", { count: entry.fileCount })}, `}
              {bytes(entry.size)}
            </span>
          </div>
          <RoleSelect entry={entry} tray={tray} />
          <Button
            kind="quiet"
            icon="cross"
            label={t("removeNamed", { name: entry.name })}
            onClick={() => tray.remove(entry.id)}
          />
          <Progress entry={entry} tray={tray} />
        </li>
      ))}
    </ul>
  );
}
