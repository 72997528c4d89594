// Lists of runs and of batches.

import { failureOf, get, isRunning, PREVIEWS } from "./api.js";
import { button, el, fill, keepFresh, select, table, time } from "./dom.js";

/** @typedef {import("./api.js").Run} Run */

const PAGE = 500;

/**
 * @param {Run[]} runs
 * @param {string} whenEmpty
 */
export function runsTable(runs, whenEmpty) {
  const rows = runs.map((run) => [
    el("a", { href: `#/run?id=${run.run_id}` }, (run.title ?? run.query).slice(0, 80)),
    run.decision.pack,
    run.status,
    failureOf(run) ?? run.verdict,
    time(run.created_at),
  ]);
  return table(["Run", "Pack", "Status", "Result", "Started"], rows, whenEmpty);
}

/**
 * Keeps the newest runs fresh, and fetches older ones on request. It gives a function that draws again.
 * @param {HTMLElement} list
 * @param {AbortSignal} left
 * @param {(runs: Run[]) => HTMLElement} draw
 */
async function browse(list, left, draw) {
  /** @type {Map<string, Run>} */
  const known = new Map();
  let hasOlder = true;
  const all = () => [...known.values()].sort((a, b) => b.created_at - a.created_at || (a.run_id < b.run_id ? 1 : -1));
  const redraw = () => {
    const older = () => load(`&after=${all().at(-1)?.run_id}`);
    const more = el(
      "p",
      { className: "note" },
      `These are from the newest ${known.size} runs. `,
      button("Load older", older),
    );
    fill(list, draw(all().filter((run) => run.batch !== PREVIEWS)), hasOlder && more);
  };
  const load = async (after = "") => {
    /** @type {Run[]} */
    const runs = await get(`runs?limit=${PAGE}${after}`);
    if (after || known.size <= PAGE) hasOlder = runs.length === PAGE;
    for (const run of runs) known.set(run.run_id, run);
    redraw();
  };
  await keepFresh(left, load);
  return redraw;
}

/** @type {import("./dom.js").Page} */
export async function runsPage(page, left, parameters) {
  const [batch, list] = [parameters.get("batch"), el("div")];
  const words = el("input", { type: "search", name: "words" });
  const statuses = ["running", "needs-input", "finished", "failed", "cancelled"];
  const status = select("status", [
    ["", "Any"],
    ...statuses.map((name) => /** @type {[string, string]} */ ([name, name])),
  ]);
  const filters = el(
    "div",
    { className: "row" },
    el("label", {}, "Title, question, pack or verdict", words),
    el("label", {}, "Status", status),
  );
  fill(page, el("h1", {}, batch ? `Batch ${batch}` : "Runs"), filters, list);
  /** @param {Run} run */
  const isWanted = (run) =>
    (!batch || run.batch === batch) &&
    (!status.value || run.status === status.value) &&
    [run.title, run.query, run.verdict, run.decision.pack, run.run_id]
      .join(" ")
      .toLowerCase()
      .includes(words.value.toLowerCase());
  filters.oninput = await browse(list, left, (runs) => runsTable(runs.filter(isWanted), "No run matches."));
}

/** @type {import("./dom.js").Page} */
export async function batchesPage(page, left) {
  const list = el("div");
  fill(page, el("h1", {}, "Batches"), list);
  await browse(list, left, (all) => {
    const batches = [...Map.groupBy(all, (run) => run.batch ?? "")].filter(([name]) => name);
    const rows = batches.map(([name, runs]) => [
      el("a", { href: `#/runs?${new URLSearchParams({ batch: name })}` }, name),
      runs.length,
      runs.filter(isRunning).length,
      runs.filter((run) => run.ok).length,
      runs.filter((run) => !run.ok && !isRunning(run)).length,
      time(runs[0]?.created_at ?? null),
    ]);
    return table(
      ["Batch", "Runs", "Running", "Ok", "Not ok", "Latest run"],
      rows,
      "No batch yet. `questline batch --server` starts one.",
    );
  });
}
