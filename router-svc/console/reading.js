// Shows how files were read, and takes corrections to a log's columns.

import { get } from "./api.js";
import { el, fill } from "./dom.js";

/**
 * @typedef {{rows: number, matches: number, players: number, layout: string, columns: Record<string, string[]>,
 *   dropped: Record<string, number>, ignored_columns: string[]}} Reading
 * @typedef {{name: string, reading: Reading, messages: string[]}} FileRead
 * @typedef {{log?: FileRead, tickets?: FileRead, passages?: number, skipped?: {name: string, reason: string}[]}} Analysis
 * @typedef {{steps: {skill: string, output: ?Analysis}[]}} Report
 */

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

  /** @param {Reading} reading */
  show(reading) {
    for (const input of this.#inputs.values()) input.placeholder = "";
    for (const [field, names] of Object.entries(reading.columns)) this.#input(field).placeholder = names.join(",");
    this.#suggest([...Object.values(reading.columns).flat(), ...reading.ignored_columns]);
  }

  /** @returns {Record<string, string>} */
  corrections() {
    const typed = [...this.#inputs].map(([field, input]) => [field, input.value.trim()]);
    return Object.fromEntries(typed.filter(([, column]) => column));
  }
}

/** @param {FileRead} file */
function describeFile({ name, reading, messages }) {
  const used = Object.entries(reading.columns).map(([field, names]) => `${field} ← ${names.join(", ")}`);
  const dropped = Object.entries(reading.dropped).map(([reason, rows]) => `${rows} (${reason.replaceAll("_", " ")})`);
  const counts = `${reading.rows} rows, ${reading.matches} matches, ${reading.players} players`;
  return [
    el("p", {}, `${name}: ${counts}. Layout: ${reading.layout.replaceAll("_", " ")}.`),
    el("p", { className: "note" }, used.join(" · ")),
    dropped.length > 0 && el("p", { className: "warning" }, `Rows left out: ${dropped.join(", ")}`),
    ...messages.map((message) => el("p", { className: "warning" }, message)),
  ];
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
  /** @type {Report} */
  const report = await get(`runs/${run.run_id}/files/report.json`);
  const {
    log,
    tickets,
    passages,
    skipped = [],
  } = report.steps.find((step) => step.skill === "sub-core-analysis")?.output ?? {};
  if (log) columns.show(log.reading);
  return [
    ...[log, tickets].flatMap((file) => (file ? describeFile(file) : [])),
    passages !== undefined && el("p", {}, `${passages} passages.`),
    ...skipped.map(({ name, reason }) => el("p", { className: "warning" }, `Skipped ${name}: ${reason}`)),
  ];
}
