// The controls that say which column holds which field.

import { useId } from "preact/hooks";
import type { FileRole, Values } from "../api/types";
import { TextField } from "../ui/Field";
import { t } from "../words";
import { bound, Fold } from "./PackFields";
import { type Editing, given } from "./texts";

export type Columns = { recognised: Record<string, string>; names: string[] };

type Table = { columns?: Record<string, string[]>; ignored_columns?: string[] };

/** An inspection describes its main table at the top, and any other under the prefix of its fields. */
export function columnsIn(details: Values | undefined, header: string[]): Columns {
  const nested = Object.entries(details ?? {}).map(([key, value]) => [`${key}.`, value] as const);
  const recognised: Record<string, string> = {};
  const names = [...header];
  for (const [prefix, value] of [["", details] as const, ...nested]) {
    const { columns = {}, ignored_columns = [] }: Table = (typeof value === "object" && value) || {};
    for (const [field, own] of Object.entries(columns)) recognised[prefix + field] = own.join(",");
    names.push(...Object.values(columns).flat(), ...ignored_columns);
  }
  return { recognised, names: [...new Set(names)] };
}

type Props = { roles: FileRole[]; editing: Editing; columns?: Columns };

export function ColumnFields({ roles, editing, columns }: Props) {
  const list = useId();
  const declared = roles.flatMap((role) => role.fields);
  const fields = [...new Set([...declared, ...given(editing.texts, "map").map(([field]) => field)])];
  return (
    <Fold heading={t("columns")} controls={fields.map((field) => `map.${field}`)} editing={editing}>
      <p class="soft">{t("columnsHelp")}</p>
      <div class="fields columns">
        {fields.map((field) => (
          <TextField
            key={field}
            {...bound(`map.${field}`, editing)}
            label={field}
            list={list}
            placeholder={columns?.recognised[field]}
          />
        ))}
      </div>
      <datalist id={list}>
        {columns?.names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </Fold>
  );
}
