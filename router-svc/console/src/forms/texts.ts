// A request's map, inputs and settings as the texts of a form, and back.

import type { Choices, Input, Pack, Setting, Values } from "../api/types";

/** By control. A control's name is `map.FIELD`, `input.NAME` or `setting.NAME`. */
export type Texts = Record<string, string>;
export type Editing = { texts: Texts; setText: (control: string, text: string) => void };

export function settingsOf(pack: Pack | undefined): [string, Setting][] {
  return Object.entries(pack?.settings_schema?.properties ?? {});
}

export function hasType(setting: Setting | undefined, type: string): boolean {
  return [setting?.type].flat().includes(type);
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** What is JSON is taken as such, as `--input` takes it. */
function typed(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // A long run of digits would not survive as a number.
    return typeof value === "number" && !Number.isSafeInteger(Math.trunc(value)) ? text : value;
  } catch {
    return text;
  }
}

function inputValue(text: string, input: Input | undefined): unknown {
  if (input?.many)
    return text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  return input?.flag_value ? text : typed(text);
}

export function textsOf({ map = {}, inputs = {}, settings = {} }: Partial<Choices>, pack: Pack | undefined): Texts {
  const texts: Texts = {};
  for (const [field, column] of Object.entries(map)) texts[`map.${field}`] = column;
  for (const [name, value] of Object.entries(settings)) texts[`setting.${name}`] = textOf(value);
  for (const [name, value] of Object.entries(inputs)) {
    const isList = pack?.inputs.some((input) => input.name === name && input.many);
    texts[`input.${name}`] = isList ? [value].flat().map(textOf).join("\n") : textOf(value);
  }
  return texts;
}

/** The names and texts of one kind of control, without the blank ones. */
export function given(texts: Texts, kind: "map" | "input" | "setting"): [string, string][] {
  const own = Object.entries(texts).filter(([control, text]) => control.startsWith(`${kind}.`) && text.trim());
  return own.map(([control, text]) => [control.slice(kind.length + 1), text.trim()]);
}

export function choicesOf(texts: Texts, pack: Pack | undefined): Choices {
  const inputs: Values = {};
  const settings: Values = {};
  for (const [name, text] of given(texts, "input")) {
    inputs[name] = inputValue(
      text,
      pack?.inputs.find((input) => input.name === name),
    );
  }
  for (const [name, text] of given(texts, "setting")) {
    settings[name] = hasType(pack?.settings_schema?.properties?.[name], "string") ? text : typed(text);
  }
  return { map: Object.fromEntries(given(texts, "map")), inputs, settings };
}

/** The items of a text that joins them with commas. */
export function listed(text = ""): string[] {
  return text
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean);
}
