// The console's wording, in the user's language.

import type { Language } from "../api/types";
import { keptText } from "../lib/store";
import { catalogue } from "./catalogue";
import { vietnameseNames } from "./manifests";

export type Key = keyof typeof catalogue;

type SlotName<Slot> = Slot extends `${infer Name}|${string}` ? Name : Slot;
type Slots<Text> = Text extends `${string}{${infer Slot}}${infer Rest}` ? SlotName<Slot> | Slots<Rest> : never;
type SlotsOf<K extends Key> = Slots<(typeof catalogue)[K][number]>;
type Fillings<K extends Key> = [SlotsOf<K>] extends [never] ? [] : [Record<SlotsOf<K>, string | number>];

export const chosenLanguage = keptText("questline-language");

export function language(): Language {
  return (chosenLanguage.value || navigator.language).startsWith("vi") ? "vi" : "en";
}

/** `{name}` is a slot, and `{name|one|many}` is the word that suits that slot's number. */
export function t<K extends Key>(key: K, ...[fillings]: Fillings<K>): string {
  const values: Record<string, string | number> = fillings ?? {};
  const text: string = catalogue[key][language() === "vi" ? 1 : 0];
  return text.replace(/\{(.+?)\}/g, (_, slot: string) => {
    const [name = "", one, many = ""] = slot.split("|");
    const value = values[name] ?? "";
    if (one !== undefined) return value === 1 ? one : many;
    return value.toLocaleString(language());
  });
}

/** Wording that a pack gave in English. A name that the console does not know keeps it. */
export function fromPack(kind: keyof typeof vietnameseNames, name: string, english: string): string {
  const known: Record<string, string> = vietnameseNames[kind];
  return (language() === "vi" && Object.hasOwn(known, name) && known[name]) || english;
}

/** `wait_seconds` becomes "Wait seconds". */
export function labelOf(name: string): string {
  const spaced = name.replace(/^sub-/, "").replace(/[_-]/g, " ");
  return fromPack("label", name, spaced.charAt(0).toUpperCase() + spaced.slice(1));
}

export function verdictOf(verdict: string): string {
  return fromPack("verdict", verdict, verdict);
}
