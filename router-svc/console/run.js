// One run: its steps as they happen, and then its report.

import { failureOf, get, isRunning, post, request } from "./api.js";
import { button, el, fill, keepFresh, table, time } from "./dom.js";

/** @typedef {import("./api.js").Run} Run */

const LIVE_MS = 400;

/**
 * A link cannot carry the token, so the file is fetched first.
 * @param {string} path
 * @param {AbortSignal} left
 */
async function localAddress(path, left) {
  const address = URL.createObjectURL(await (await request(path)).blob());
  left.addEventListener("abort", () => URL.revokeObjectURL(address));
  return address;
}

/** @param {import("./api.js").Step} step */
function stepRow({ skill, status, cached, failed_attempts, error, progress }) {
  const bar = progress && el("progress", { value: progress.done, max: progress.total, ariaLabel: progress.stage });
  const attempts = failed_attempts > 0 && `failed attempts: ${failed_attempts}`;
  const note = [progress?.stage, cached && "from the cache", attempts, error?.message].filter(Boolean).join("; ");
  return [skill, status, el("span", {}, bar, ` ${note}`)];
}

/** @type {import("./dom.js").Page} */
export async function runPage(page, left, parameters) {
  const path = `runs/${encodeURIComponent(parameters.get("id") ?? "")}`;
  /** @type {{trace_url: ?string}} */
  const info = await get("info");
  const [heading, status, details, report] = [el("h1"), el("p", { role: "status" }), el("div"), el("div")];
  fill(page, heading, status, details, report);

  /** @param {Run} run */
  const actions = (run) => {
    const download = (/** @type {string} */ name) => async () =>
      el("a", { href: await localAddress(`${path}/files/${name}`, left), download: name }).click();
    const trace = info.trace_url?.replace("{trace_id}", run.trace_id);
    return el(
      "div",
      { className: "row" },
      isRunning(run) && button("Cancel", () => post(`${path}/cancel`)),
      !isRunning(run) && (failureOf(run) || run.status === "cancelled") && button("Retry", () => post(`${path}/retry`)),
      ...run.files.map((name) => button(name, download(name))),
      trace
        ? el("a", { href: trace, target: "_blank" }, "Trace")
        : el("span", { className: "note" }, `Trace ${run.trace_id}`),
    );
  };

  let shown = "";
  const refresh = async () => {
    /** @type {Run} */
    const run = await get(path);
    if (shown === JSON.stringify(run)) return;
    shown = JSON.stringify(run);
    fill(heading, run.title ?? run.query);
    fill(status, el("strong", {}, run.verdict ?? run.status), ` · ${run.decision.pack} · ${time(run.created_at)}`);
    const failure = run.error && el("p", { className: "problem" }, run.error.message);
    fill(details, failure, table(["Step", "Status", "Detail"], run.steps.map(stepRow), ""), actions(run));
    if (!run.files.includes("report.html")) return fill(report);
    const frame = el("iframe", { title: "Report" });
    frame.sandbox.add("allow-same-origin", "allow-popups", "allow-popups-to-escape-sandbox");
    frame.src = await localAddress(`${path}/files/report.html`, left);
    fill(report, frame);
  };
  await keepFresh(left, refresh, LIVE_MS);
}
