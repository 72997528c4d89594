// Watched titles, batches and knowledge, on `questline serve`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Title } from "../src/api/types";
import { button, checkPage, link, reportShows, shows } from "./support/browser";
import { Install, stop } from "./support/servers";
import { suite } from "./support/suite";

const NAME = "Liên Quân";
const install = new Install();
const test = suite(install, () => install.serve());
const title = () => install.api<Title>(`titles/${NAME}`);

/** Twenty days of a small ladder, where the lower number wins two matches in three. One newcomer beats everyone. */
function log(): string {
  const rows = ["match_id,played_at,winner,loser"];
  for (let match = 0; match < 1200; match++) {
    const time = new Date(Date.UTC(2025, 0, 1) + match * 24 * 60_000).toISOString();
    const pool = 20 + Math.floor(match / 20);
    const a = (match * 7919) % pool;
    const b = (a + 1 + ((match * 104_729) % 17)) % pool;
    const [winner, loser] = match % 3 === 0 ? [Math.max(a, b), Math.min(a, b)] : [Math.min(a, b), Math.max(a, b)];
    rows.push(`m${match},${time},${match > 900 && match % 8 === 0 ? "shark" : `p${winner}`},p${loser}`);
  }
  return rows.join("\n");
}

test("a title is added, given files and a mark, and run", async (page) => {
  await page.goto("/");
  await button(page, "Add a title").click();
  await page.getByLabel("Title's name").fill(NAME);
  await page.getByLabel("Pack").selectOption("matchmaking");
  await button(page, "Add").click();
  await page
    .getByLabel("Choose files")
    .setInputFiles([install.write("january.csv", log()), install.write("broken.csv", "x,y\n1,2\n")]);
  await shows(page, "2 files were added");
  await link(page, "Marks").click();
  await page.getByLabel("First day").fill("2025-01-11");
  await page.getByLabel("What happened").fill("Patch 2");
  await page.keyboard.press("Enter");
  await shows(page, "No run has had data on both sides");
  await button(page, "Run now").click();
  await page.getByRole("table", { name: "Before and after" }).waitFor();
  await checkPage(page, "title-marks");
  await link(page, /^Files/).click();
  await shows(page, "Refused");
  await checkPage(page, "title-files");
});

test("the portfolio leads from an alert to its plots and its report", async (page) => {
  await page.goto("/#/?q=lien+quan");
  await shows(page, "broken.csv");
  await page.locator(".sparkline").waitFor();
  await checkPage(page, "portfolio");
  await link(page, NAME).click();
  await page.locator(".chart").getByText("Patch 2").first().waitFor();
  await checkPage(page, "title");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "history.csv").click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /^2025-01-11,.*Patch 2$/m);
  await link(page, "Its report").first().click();
  assert.ok(page.url().endsWith(`#/titles/${encodeURIComponent(NAME)}/reports/${(await title()).run_id}`));
  await reportShows(page, NAME);
  await checkPage(page, "kept-report");
});

test("a flag is confirmed from an audit, and cleared on the title", async (page) => {
  const decision = async () => (await title()).flags.find((flag) => flag.account === "shark")?.decision;
  await page.goto(`/#/runs/${(await title()).run_id}?tab=flags`);
  await button(page, "Confirm: shark").click();
  await button(page, "Undo: shark").waitFor();
  assert.equal(await decision(), "confirmed");
  await checkPage(page, "run-flags");
  await link(page, "Open the title").click();
  await link(page, /^Flags/).click();
  await button(page, "Clear: shark").click();
  await button(page, "Confirm: shark").waitFor();
  assert.equal(await decision(), "cleared");
  await checkPage(page, "title-flags");
});

test("a definition is refused with its cause, and then saved whole", async (page) => {
  const before = (await title()).definition;
  await page.goto(`/#/titles/${NAME}?tab=definition`);
  await page.getByLabel("Schedule", { exact: true }).fill("often");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").waitFor();
  await checkPage(page, "title-definition");
  await page.getByLabel("Schedule", { exact: true }).fill("0 6 1 1 *");
  await page.getByLabel("Data that stops").uncheck();
  await button(page, "Save").click();
  await shows(page, "Saved.");
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.deepEqual((await title()).definition, {
    ...before,
    schedule: "0 6 1 1 *",
    alerts: { ...before.alerts, mute: ["data"] },
  });
});

test("a batch shows every job, in the order of its summary", async (page) => {
  install.write("few.csv", log().split("\n").slice(0, 200).join("\n"));
  const jobs = [
    { id: "good", matches: "few.csv" },
    { id: "lost", matches: "missing.csv" },
  ];
  install.write("jobs.jsonl", jobs.map((job) => JSON.stringify({ ...job, query: "Audit" })).join("\n"));
  await assert.rejects(install.command("batch", "jobs.jsonl", "--out", "out", "--server", install.url));
  await page.goto("/#/batches");
  await shows(page, "1 not OK");
  await checkPage(page, "batches");
  await page.locator("td a").click();
  await shows(page, "missing.csv");
  assert.deepEqual(await page.locator("td.main").allInnerTexts(), ["lost", "good"]);
  await checkPage(page, "batch");
  await button(page, "Job").click();
  await page.locator("tr:first-child td.main").getByText("good").waitFor();
});

test("knowledge is searched and added to, and the change is logged", async (page) => {
  await page.goto("/#/knowledge?q=Little");
  assert.match((await link(page, /Queuing Formula/).getAttribute("href")) ?? "", /^https:\/\/doi\.org\/10\./);
  await checkPage(page, "knowledge");
  await button(page, "Add an entry").click();
  await page.getByLabel("The work's title").fill("Little queues of zebras");
  await page.getByLabel("DOI or web address").fill("10.1000/zebra");
  await page.getByLabel("Year").fill("2020");
  await page.keyboard.press("Enter");
  await link(page, "Little queues of zebras").waitFor();
  await link(page, "Crawl").click();
  await shows(page, "The crawler has not run");
  await checkPage(page, "crawl");
  await link(page, "Admin").click();
  await shows(page, "POST /v1/knowledge");
  await checkPage(page, "admin");
  const [backup] = await Promise.all([page.waitForEvent("download"), button(page, "Download a backup").click()]);
  assert.equal(readFileSync(await backup.path()).toString("ascii", 257, 262), "ustar");
});

test("a page recovers after an outage, keeps its language, and removes a title", async (page) => {
  await page.goto("/#/nowhere");
  await shows(page, "There is no page at this address.");
  await stop(install.router);
  await link(page, "Titles").first().click();
  await shows(page, "The router does not answer.");
  await checkPage(page, "outage");
  await install.serve();
  await link(page, NAME).click();
  await page.getByLabel("Language", { exact: true }).selectOption("vi");
  await page.reload();
  await link(page, "Cấu hình").click();
  assert.equal(await page.locator("html").getAttribute("lang"), "vi");
  await button(page, "Xóa tựa game này").click();
  await button(page, "Xóa vĩnh viễn").click();
  await shows(page, "Chưa theo dõi game nào");
});
