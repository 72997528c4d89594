// The controls for a pack's inputs and settings, built from its manifest.

import type { ComponentChildren } from "preact";
import type { Input, Pack, Setting } from "../api/types";
import { type Option, SelectField, TextField } from "../ui/Field";
import { fromPack, labelOf, t } from "../words";
import { type Editing, hasType, settingsOf, textOf } from "./texts";

type Props = { pack: Pack; editing: Editing };

export function bound(control: string, { texts, setText }: Editing) {
  return { name: control, value: texts[control] ?? "", onChange: (text: string) => setText(control, text) };
}

function InputField({ input, editing }: { input: Input; editing: Editing }) {
  const { name, description, flag_value, many } = input;
  const field = bound(`input.${name}`, editing);
  const help = fromPack("input", name, description).replaceAll("`", "").replace(/\.?$/, ".");
  const isDate = flag_value === "DATE" && /^(\d{4}-\d\d-\d\d)?$/.test(field.value);
  return (
    <TextField
      {...field}
      label={labelOf(name)}
      help={many ? `${help} ${t("oneALine")}` : help}
      type={isDate ? "date" : "text"}
      placeholder={flag_value ?? undefined}
      rows={many ? 1 : undefined}
    />
  );
}

function SettingField({ name, setting, editing }: { name: string; setting: Setting; editing: Editing }) {
  const field = {
    ...bound(`setting.${name}`, editing),
    label: labelOf(name),
    help: fromPack("setting", name, setting.description ?? ""),
  };
  const listed: Option[] | undefined = hasType(setting, "boolean")
    ? [
        ["true", t("on")],
        ["false", t("off")],
      ]
    : setting.enum?.map((value) => [textOf(value), textOf(value)]);
  // The router's own settings may differ from the pack's defaults, so a blank is not the same as one.
  if (listed) return <SelectField {...field} options={[["", t("routersDefault")], ...listed]} />;
  const isNumber = hasType(setting, "number") || hasType(setting, "integer");
  return <TextField {...field} type={isNumber ? "number" : "text"} placeholder={textOf(setting.default ?? "")} />;
}

/** A group of controls that starts folded. It says how many of them are set. */
export function Fold({
  heading,
  controls,
  editing,
  children,
}: {
  heading: string;
  controls: string[];
  editing: Editing;
  children: ComponentChildren;
}) {
  const count = controls.filter((control) => editing.texts[control]?.trim()).length;
  if (controls.length === 0) return null;
  return (
    <details class="fold">
      <summary>
        {heading} {count > 0 && <span class="count">{t("setCount", { count })}</span>}
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

function InputFields({ inputs, editing }: { inputs: Input[]; editing: Editing }) {
  if (inputs.length === 0) return null;
  return (
    <div class="fields">
      {inputs.map((input) => (
        <InputField key={input.name} input={input} editing={editing} />
      ))}
    </div>
  );
}

function SettingFields({ settings, editing }: { settings: [string, Setting][]; editing: Editing }) {
  if (settings.length === 0) return null;
  return (
    <div class="fields">
      {settings.map(([name, setting]) => (
        <SettingField key={name} name={name} setting={setting} editing={editing} />
      ))}
    </div>
  );
}

/** What changes from one question to the next: the inputs with flags of their own, and the switches. */
export function QuestionFields({ pack, editing }: Props) {
  const switches = settingsOf(pack).filter(([, setting]) => hasType(setting, "boolean"));
  return (
    <>
      <InputFields inputs={pack.inputs.filter((input) => input.flag_value && !input.lookup)} editing={editing} />
      {switches.map(([name, setting]) => (
        <SettingField key={name} name={name} setting={setting} editing={editing} />
      ))}
    </>
  );
}

/** The rest of a pack's inputs and settings. */
export function FoldedFields({ pack, editing }: Props) {
  const inputs = pack.inputs.filter((input) => !input.flag_value && !input.lookup);
  const settings = settingsOf(pack).filter(([, setting]) => !hasType(setting, "boolean"));
  return (
    <>
      <Fold heading={t("statedFacts")} controls={inputs.map(({ name }) => `input.${name}`)} editing={editing}>
        <InputFields inputs={inputs} editing={editing} />
      </Fold>
      <Fold heading={t("settings")} controls={settings.map(([name]) => `setting.${name}`)} editing={editing}>
        <SettingFields settings={settings} editing={editing} />
      </Fold>
    </>
  );
}
