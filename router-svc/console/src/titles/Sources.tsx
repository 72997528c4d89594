import type { FileRole, TitleSource } from "../api/types";
import { Button } from "../ui/Button";
import { SelectField, TextField } from "../ui/Field";
import { Panel } from "../ui/Page";
import { labelOf, t } from "../words";

type Props = { roles: FileRole[]; sources: TitleSource[]; onChange: (sources: TitleSource[]) => void };

export function Sources({ roles, sources, onChange }: Props) {
  const add = () => onChange([...sources, { role: roles[0]?.name ?? "", path: "" }]);
  return (
    <Panel
      heading={t("sources")}
      actions={
        <Button icon="plus" onClick={add}>
          {t("addSource")}
        </Button>
      }
    >
      <p class="soft">{t("sourcesHelp")}</p>
      {sources.map((source, index) => (
        <div key={index} class="lookup-form">
          <SelectField
            label={t("fileRole")}
            options={roles.map(({ name }) => [name, labelOf(name)])}
            value={source.role}
            onChange={(role) => onChange(sources.with(index, { ...source, role }))}
          />
          <TextField
            label={t("sourcePath")}
            value={source.path}
            onChange={(path) => onChange(sources.with(index, { ...source, path }))}
          />
          <Button
            kind="quiet"
            icon="cross"
            label={t("removeNamed", { name: source.path })}
            onClick={() => onChange(sources.toSpliced(index, 1))}
          />
        </div>
      ))}
    </Panel>
  );
}
