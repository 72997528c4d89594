// The fields for a pack's inputs and settings, built from its declarations.

import { el, fill } from "./dom.js";

/** @typedef {{name: string, field: HTMLInputElement | HTMLTextAreaElement, read: (text: string) => unknown}} Choice */

/** @param {string} text */
function typed(text) {
  try {
    // A long run of digits would not survive as a number.
    const value = JSON.parse(text);
    return typeof value === "number" && !Number.isSafeInteger(Math.trunc(value)) ? text : value;
  } catch {
    return text;
  }
}

/** @param {string} text */
function lines(text) {
  return text.split("\n").filter((line) => line.trim());
}

/** @param {Choice[]} choices */
function values(choices) {
  const given = choices.filter(({ field }) => field.value.trim());
  return Object.fromEntries(given.map(({ name, field, read }) => [name, read(field.value.trim())]));
}

/**
 * @param {string} name
 * @param {string} description
 * @param {HTMLElement} field
 */
function labelled(name, description, field) {
  return el("label", {}, name, field, el("small", { className: "note" }, description));
}

export class Choices {
  element = el("div");
  /** @type {Choice[]} */
  #inputs = [];
  /** @type {Choice[]} */
  #settings = [];
  /** @type {import("./api.js").Pack | undefined} */
  #pack;

  /** @param {import("./api.js").Pack | undefined} pack */
  show(pack) {
    if (pack === this.#pack) return;
    this.#pack = pack;
    this.#inputs = [];
    this.#settings = [];
    const main = el("div", { className: "grid" });
    const more = el("div", { className: "grid" });
    for (const { name, description, flag_value, many } of pack?.inputs ?? []) {
      const placeholder = [flag_value, many && "one a line"].filter(Boolean).join(", ");
      const field = many ? el("textarea", { name, placeholder, rows: 2 }) : el("input", { name, placeholder });
      const readOne = flag_value ? String : typed;
      this.#inputs.push({ name, field, read: many ? (text) => lines(text).map(readOne) : readOne });
      (flag_value ? main : more).append(labelled(name, description, field));
    }
    for (const [name, setting] of Object.entries(pack?.settings_schema?.properties ?? {})) {
      const field = el("input", { name, placeholder: String(setting.default ?? "") });
      this.#settings.push({ name, field, read: typed });
      more.append(labelled(name, setting.description ?? "", field));
    }
    const folded = el("details", {}, el("summary", {}, "Other inputs and settings"), more);
    fill(this.element, main, more.hasChildNodes() && folded);
  }

  inputs() {
    return values(this.#inputs);
  }

  settings() {
    return values(this.#settings);
  }
}
