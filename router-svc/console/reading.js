// Shows how files were read, and takes corrections to a log's columns.

import { get, request } from "./api.js";
import { el, fill } from "./dom.js";

/** @typedef {{columns?: Record<string, string[]>, ignored_columns?: string[]}} Inspection */

export class ColumnEditor {
  /** @type {Map<string, HTMLInputElement>} */
  #inputs = new Map();
  #grid = el("div", { className: "grid" });
  #suggestions = el("datalist", { id: "columns" });
  element = el(
    "details",
    { hidden: true },
    el("summary", {}, "Correct the columns"),
    el(
      "p",
      { className: "note" },
      "Grey names were recognised. Type a column to change one; join a team's slot columns with commas.",
    ),
    this.#grid,
    this.#suggestions,
  );

  /** @param {string[]} fields */
  offer(fields) {
    this.element.hidden = fields.length === 0;
    for (const field of fields) this.#input(field);
  }

  /** @param {string} field */
  #input(field) {
    const known = this.#inputs.get(field);
    if (known) return known;
    const input = el("input", { name: field });
    input.setAttribute("list", "columns");
    this.#inputs.set(field, input);
    this.#grid.append(el("label", {}, field, input));
    return input;
  }

  /** @param {string[]} names */
  #suggest(names) {
    fill(this.#suggestions, ...[...new Set(names)].map((value) => el("option", { value })));
  }

  /**
   * A first guess at the column names, for a file that the reader may refuse.
   * @param {File} file
   */
  async suggestFrom(file) {
    const [header = ""] = (await file.slice(0, 4096).text()).split(/\r?\n/);
    this.#suggest(header.replaceAll('"', "").split(/[,;\t]/));
  }

  /** @param {Inspection} inspection */
  show({ columns = {}, ignored_columns = [] }) {
    for (const input of this.#inputs.values()) input.placeholder = "";
    for (const [field, names] of Object.entries(columns)) this.#input(field).placeholder = names.join(",");
    this.#suggest([...Object.values(columns).flat(), ...ignored_columns]);
  }

  /** @returns {Record<string, string>} */
  corrections() {
    const typed = [...this.#inputs].map(([field, input]) => [field, input.value.trim()]);
    return Object.fromEntries(typed.filter(([, column]) => column));
  }
}

/**
 * @param {import("./api.js").Run} run
 * @param {ColumnEditor} columns
 * @returns {Promise<import("./dom.js").Child[]>}
 */
export async function describeReading(run, columns) {
  if (run.error) {
    columns.element.open = true;
    return [el("p", { className: "problem" }, run.error.message)];
  }
  const files = `runs/${run.run_id}/files`;
  columns.show(await get(`${files}/inspection.json`));
  const text = await (await request(`${files}/inspection.txt`)).text();
  return [el("pre", {}, text)];
}
