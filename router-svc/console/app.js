// Shows the page that the address names, and asks for a token when the API wants one.

import { get, setToken, Unauthorized } from "./api.js";
import { clusterPage } from "./cluster.js";
import { el, fill, form, showProblem } from "./dom.js";
import { knowledgePage } from "./knowledge.js";
import { newRunPage } from "./new-run.js";
import { runPage } from "./run.js";
import { batchesPage, runsPage } from "./runs.js";

/** @type {Map<string, import("./dom.js").Page>} */
const PAGES = new Map([
  ["#/runs", runsPage],
  ["#/run", runPage],
  ["#/batches", batchesPage],
  ["#/cluster", clusterPage],
  ["#/knowledge", knowledgePage],
]);

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let current = new AbortController();

async function show() {
  current.abort();
  current = new AbortController();
  const [left, page] = [current.signal, el("div")];
  const [path = "", query] = location.hash.split("?");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === (path || "#/") ? "page" : null;
  }
  showProblem("");
  fill(main, page);
  main.focus();
  await get("info");
  await (PAGES.get(path) ?? newRunPage)(page, left, new URLSearchParams(query));
  document.title = `${main.querySelector("h1")?.textContent} · Questline`;
}

/** @param {unknown} error */
function report(error) {
  showProblem(error instanceof Error ? error.message : String(error));
  if (!(error instanceof Unauthorized)) return;
  current.abort();
  const token = el("input", { type: "password", name: "token", required: true, pattern: "[ -~]+" });
  const signIn = () => {
    setToken(token.value.trim());
    return show();
  };
  const fields = [el("label", {}, "API token", token), el("button", { className: "main" }, "Sign in")];
  fill(main, el("h1", {}, "Sign in"), form(signIn, ...fields));
  token.focus();
}

addEventListener("hashchange", show);
addEventListener("error", (event) => report(event.error));
addEventListener("unhandledrejection", (event) => report(event.reason));
show();
