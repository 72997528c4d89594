// Labelled controls.

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

type Common = { label: string; value: string; onChange: (value: string) => void; name?: string; help?: string };
type Linked = { id: string; "aria-describedby": string | undefined };

function Field({
  label,
  help,
  children,
}: {
  label: string;
  help?: string;
  children: (linked: Linked) => ComponentChildren;
}) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": help ? `${id}-help` : undefined })}
      {help && <small id={`${id}-help`}>{help}</small>}
    </div>
  );
}

type TextProps = Common & {
  type?: "text" | "date" | "number" | "password";
  placeholder?: string;
  required?: boolean;
  /** The id of a list of suggestions. */
  list?: string;
  /** With this, it takes several lines. */
  rows?: number;
};

export function TextField({ label, help, onChange, type = "text", rows, list, ...rest }: TextProps) {
  const onInput = (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value);
  // Preact's types take one kind of input at a time.
  const kind = { type: type as "text", step: type === "number" ? "any" : undefined };
  return (
    <Field label={label} help={help}>
      {(linked) =>
        rows ? (
          <textarea {...linked} {...rest} rows={rows} onInput={onInput} />
        ) : (
          <input {...linked} {...rest} {...kind} list={list} autocomplete="off" onInput={onInput} />
        )
      }
    </Field>
  );
}

export type Option = readonly [value: string, label: string];

export function Options({ options }: { options: Option[] }) {
  return (
    <>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </>
  );
}

export function SelectField({ label, help, onChange, options, ...rest }: Common & { options: Option[] }) {
  return (
    <Field label={label} help={help}>
      {(linked) => (
        <select {...linked} {...rest} onChange={(event) => onChange(event.currentTarget.value)}>
          <Options options={options} />
        </select>
      )}
    </Field>
  );
}

export function Checkbox({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}) {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

export const LANGUAGES: Option[] = [
  ["en", "English"],
  ["vi", "Tiếng Việt"],
];
