// The knowledge base, and how the crawl is going.

import { get } from "./api.js";
import { el, fill, form, keepFresh, table, time } from "./dom.js";

/**
 * @typedef {{title: string, doi_or_url: string, pack: string, tier: number, year: number, found?: {source: string, at: string}}} Entry
 * @typedef {{name: string, kind: string, last_success: ?number, error: ?string, added: number, left_out: number}} Source
 */

const SHOWN = 25;

/** @param {Entry[]} entries */
function entriesTable(entries) {
  const rows = entries.map(({ title, doi_or_url, pack, tier, year, found }) => [
    /^https?:\/\//.test(doi_or_url) ? el("a", { href: doi_or_url, target: "_blank" }, title) : title,
    pack,
    tier,
    year,
    found ? `${found.source}, ${found.at.slice(0, 10)}` : "built in",
  ]);
  return table(["Entry", "Pack", "Tier", "Year", "Found"], rows, "No entry matches.");
}

/** @type {import("./dom.js").Page} */
export async function knowledgePage(page, left) {
  /** @type {{version: string, entries: Entry[]}} */
  const { version, entries } = await get("knowledge");
  const [crawl, results] = [el("div"), el("div", { ariaLive: "polite" })];
  const keywords = el("input", { type: "search", name: "keywords" });
  const search = async () => {
    if (!keywords.value.trim())
      return fill(results, el("p", { className: "note" }, "Latest:"), entriesTable(entries.slice(-SHOWN).reverse()));
    /** @type {{citations: Entry[], coverage: string}} */
    const found = await get(`knowledge/search?${new URLSearchParams({ keywords: keywords.value })}`);
    fill(results, el("p", { className: "note" }, `Coverage: ${found.coverage}.`), entriesTable(found.citations));
  };
  fill(
    page,
    el("h1", {}, "Knowledge"),
    el("p", {}, `${entries.length} entries, at version ${version}.`),
    el("h2", {}, "Crawl"),
    crawl,
    el("h2", {}, "Entries"),
    form(search, el("div", { className: "row" }, el("label", {}, "Keywords", keywords), el("button", {}, "Search"))),
    results,
  );
  await search();
  await keepFresh(left, async () => {
    /** @type {{sources: Source[], gaps: {topic: string}[]}} */
    const { sources, gaps } = await get("crawl");
    const rows = sources.map(({ name, kind, last_success, error, added, left_out }) => [
      name,
      kind,
      time(last_success),
      error ? `Failed: ${error}` : `${added} added, ${left_out} left out`,
    ]);
    const open = gaps.length > 0 && el("p", {}, `Open gaps: ${gaps.map((gap) => gap.topic).join(", ")}.`);
    fill(crawl, table(["Source", "Kind", "Last success", "Last crawl"], rows, "The crawler has not run."), open);
  });
}
