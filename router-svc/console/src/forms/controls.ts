// Finds the control that stands for a flag of the command line, and moves the keyboard to it.

import { useEffect } from "preact/hooks";
import type { Pack } from "../api/types";
import { setQuery, useQuery } from "../lib/address";
import { labelOf, t } from "../words";
import { settingsOf } from "./texts";

export type Mention = { control: string; label: string };

/** A flag, and the word after it. Backticks around them go too. */
const FLAG = /`?--([a-z][a-z-]*)(?: ([\w.]+='[^']*'|[\w.]+=[;,]|[^\s`]*[^\s`.,;:)]))?`?/g;
/** These words only stand for a value. */
const PLACEHOLDER = /^(?:COLUMN|FIELD|KEY|VALUE|NAME|DATE|EXPRESSION|FILE|PATH|N|A,B|[=|,[\]])*$/;

function labelled(control: string, name: string, value = ""): Mention {
  return { control, label: PLACEHOLDER.test(value) ? name : `${name}: ${value}` };
}

/** The mention, and whether the word after the flag belongs to it. */
function mentionOf(flag: string, word: string, pack: Pack): [Mention, boolean] | undefined {
  const [name = "", ...rest] = word.split("=");
  const value = rest.join("=");
  if (flag === "map") {
    const isField =
      pack.files.some((role) => role.fields.includes(name)) || (rest.length > 0 && !PLACEHOLDER.test(name));
    if (isField) return [labelled(`map.${name}`, `${t("columns")} › ${name}`, value), true];
    return [labelled("map.", t("columns")), rest.length > 0];
  }
  if (flag === "input" || flag === "set") {
    const kind = flag === "set" ? "setting" : "input";
    const isDeclared = [...pack.inputs.map((input) => input.name), ...settingsOf(pack).map(([own]) => own)].includes(
      name,
    );
    if (isDeclared) return [labelled(`${kind}.${name}`, labelOf(name), value), true];
    return [labelled(`${kind}.`, t(flag === "set" ? "settings" : "statedFacts")), rest.length > 0];
  }
  const takesWord = /[=\d]/.test(word) || PLACEHOLDER.test(word);
  if (pack.inputs.some((input) => input.name === flag)) {
    return [labelled(`input.${flag}`, labelOf(flag), takesWord ? word : ""), takesWord];
  }
  if (settingsOf(pack).some(([setting]) => setting === flag))
    return [labelled(`setting.${flag}`, labelOf(flag)), false];
  if (flag === "file" || pack.files.some((role) => role.flag === flag))
    return [labelled("files", t("files")), takesWord];
  return undefined;
}

/** The words before a mention. A flag is passed, and a control is set. */
function leadIn(words: string, followsMention: boolean): string {
  if (followsMention && words === " ") return " and ";
  return words.replace(
    /\b([Pp])ass((?: for example| both)? )$/,
    (_, initial, rest) => `${initial === "P" ? "Set" : "set"}${rest}`,
  );
}

/** A message in pieces, with a mention in place of each flag that has a control. */
export function withMentions(message: string, pack: Pack): (string | Mention)[] {
  const pieces: (string | Mention)[] = [];
  let done = 0;
  for (const { 0: whole, 1: flag = "", 2: word = "", index } of message.matchAll(FLAG)) {
    const found = mentionOf(flag, word, pack);
    if (!found) continue;
    const [mention, takesWord] = found;
    pieces.push(leadIn(message.slice(done, index), done > 0), mention, takesWord || !word ? "" : ` ${word}`);
    done = index + whole.length;
  }
  return [...pieces, message.slice(done)];
}

/** The same as plain text, for a list that links to the whole message. */
export function withoutFlags(message: string, pack: Pack | undefined): string {
  const pieces = pack ? withMentions(message, pack) : [message];
  return pieces.map((piece) => (typeof piece === "string" ? piece : piece.label)).join("");
}

/** Falls back on the first control of the same kind. */
export function focusControl(name: string) {
  const kind = name.split(".")[0] ?? "";
  const find = (selector: string) =>
    document.querySelector<HTMLElement>(`dialog ${selector}`) ?? document.querySelector<HTMLElement>(selector);
  const control = find(`[name="${CSS.escape(name)}"]`) ?? find(`[name^="${CSS.escape(kind)}."]`);
  for (let fold = control?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  control?.scrollIntoView({ block: "center" });
  control?.focus();
}

/** Goes to the control that the address names as `focus`. */
export function useFocusFromAddress() {
  const { focus } = useQuery();
  useEffect(() => {
    if (!focus) return;
    // A new page is scrolled to its top in the next frame, which must come first.
    requestAnimationFrame(() => focusControl(focus));
    setQuery({ focus: "" });
  }, [focus]);
}
