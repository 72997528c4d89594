// From an empty install to reports, data sets and a watched title, on `questline serve`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import type { Dataset, Paged, RunPage, RunRequest, Title } from "../src/api/types";
import { button, checkPage, link, PHONE, reportShows, shows } from "./support/browser";
import { eventually, Install, inRepository } from "./support/servers";
import { suite } from "./support/suite";

const HOSTILE = "<img src=x onerror=document.title=1> #1?";
const install = new Install();
const test = suite(install, () => install.serve());
const ladder = readFileSync(inRepository("examples/ladder.csv"), "utf8").split("\n");
const shortLog = `${ladder.slice(0, 601).join("\n")}\n`;

function choose(page: Page, ...paths: string[]) {
  return page.getByLabel("Choose files").setInputFiles(paths);
}

/** Drags a file or a folder in from outside the browser. */
async function drop(page: Page, path: string) {
  const { x = 0, y = 0 } = (await page.locator(".drop p").boundingBox()) ?? {};
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await devtools.send("Input.dispatchDragEvent", { type, x, y, data });
}

async function requestShown(page: Page): Promise<RunRequest> {
  await page.waitForURL(/#\/runs\/./);
  return install.api(`runs/${page.url().split(/runs\/|\?/)[1]}/request`);
}

test("an empty install runs a sample with one click, and a finished run asks for nothing more", async (page) => {
  await page.goto("/");
  await shows(page, "The bundled mystery");
  await checkPage(page, "welcome");
  await button(page, "Run this sample: The bundled mystery").dblclick();
  await reportShows(page, "Who put out the lamp?");
  assert.equal((await install.api<RunPage>("runs/search")).total, 1);
  await checkPage(page, "dossier");
  const report = page.frameLocator("iframe");
  await report.locator('a[href="#sources"]').first().click();
  await eventually("the page has scrolled to the sources", () => page.evaluate(() => scrollY > innerHeight));
  await page.context().route(/^https:/, (route) => route.fulfill({ body: "The paper" }));
  const [source] = await Promise.all([
    page.context().waitForEvent("page"),
    report.locator('a[href^="https:"]').first().click(),
  ]);
  await shows(source, "The paper");
  await source.close();
  assert.doesNotMatch((await page.locator("iframe").getAttribute("sandbox")) ?? "allow-scripts", /allow-scripts/);

  await page.clock.install();
  await page.reload();
  await reportShows(page, "Who put out the lamp?");
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.clock.runFor(30_000);
  assert.deepEqual(asked, []);

  await link(page, /^Downloads/).click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "report.json").click()]);
  assert.equal(JSON.parse(readFileSync(await download.path(), "utf8")).pack, "lore");
});

test("a corpus is searched, read in place and checked against a draft", async (page) => {
  await page.goto("/#/data");
  await link(page, "The bundled mystery").waitFor();
  await checkPage(page, "data");
  await link(page, "The bundled mystery").click();
  await link(page, "Explore").click();
  await page.getByLabel("Text", { exact: true }).fill("lamp");
  await page.keyboard.press("Enter");
  await page.locator("mark").first().waitFor();
  await checkPage(page, "explore");
  await page.locator('a[href*="input=passage"]').first().click();
  await page.getByRole("heading", { level: 2, name: /\.(md|csv|txt|json), / }).waitFor();
  await page.locator('a[href*="input=entity"]').first().click();
  await page.locator('a[href*="input=passage"]').first().waitFor();
  assert.equal(await page.getByLabel("Kind").inputValue(), "entity");

  await link(page, "Check a draft").click();
  await checkPage(page, "draft");
  await choose(page, inRepository("examples/mystery/draft.md"));
  assert.equal((await requestShown(page)).files?.at(-1)?.role, "draft");
  await reportShows(page, /draft/i);

  await page.goto("/#/data");
  await link(page, "Decode").click();
  await page.getByLabel("Text", { exact: true }).fill(Buffer.from("the keeper put out the lamp").toString("base64"));
  await page.keyboard.press("Enter");
  await shows(page, "the keeper put out the lamp");
});

test("a folder's tiers follow its names, and can be changed", async (page) => {
  await page.goto("/#/new");
  await drop(page, inRepository("examples/mystery"));
  await shows(page, "The first passages");
  const roleOf = (name: string) => page.getByLabel(`Role of mystery/${name}`);
  for (const tier of ["canon", "community", "datamined"]) assert.equal(await roleOf(`${tier}/`).inputValue(), tier);
  assert.equal(await roleOf("draft.md").inputValue(), "draft");
  await checkPage(page, "folder");
  await roleOf("datamined/").selectOption("developer");
  await page.getByLabel("Semantic").selectOption("Off");
  await page.getByLabel("Question or theory").fill("Who put out the lamp?");
  await page.keyboard.press("Enter");
  const { files, settings } = await requestShown(page);
  assert.deepEqual(
    files?.map((file) => file.role),
    ["canon", "community", "developer"],
  );
  assert.deepEqual(settings, { semantic: false });
  await reportShows(page, /chronicle\.md|letters\.md|inquest\.csv/);
});

test("roles are judged by content, and a repaired file is read again", async (page) => {
  await page.goto("/#/new");
  await choose(
    page,
    install.write("export.csv", readFileSync(inRepository("examples/mystery/canon/inquest.csv"), "utf8")),
  );
  await shows(page, "Chosen by its content.");
  assert.equal(await page.getByLabel("Role of export.csv").inputValue(), "canon");
  await button(page, "Remove export.csv").click();
  await page.getByLabel("Choose a folder").setInputFiles(inRepository("examples/words"));
  await button(page, "Remove words/").click();

  await choose(page, install.write("a.csv", "x,y\n1,2\n"));
  await shows(page, "This cannot be read yet");
  const tickets = "ticket_id,enqueued_at,wait_seconds,outcome\n1,2025-01-01T00:00:00Z,12,matched\n";
  await choose(page, install.write("a.csv", shortLog), install.write("b.csv", tickets));
  await shows(page, "rating_before");
  assert.equal(await page.getByLabel("Role of a.csv").inputValue(), "matches");
  assert.equal(await page.getByLabel("Role of b.csv").inputValue(), "tickets");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("an error leads to its control, and a run waits for its uploads and starts once", async (page) => {
  await page.goto("/#/new");
  await choose(page, install.write("odd.csv", shortLog.replace("player", "zzz")));
  await shows(page, "This cannot be read yet");
  assert.doesNotMatch(await page.getByRole("alert").innerText(), /--/);
  await checkPage(page, "unreadable");
  await page.getByLabel("Game", { exact: true }).fill(HOSTILE);
  await page.getByLabel("Question or theory").fill("Is it fair?");
  await page.keyboard.press("Enter");
  await shows(page, "This run failed");
  assert.equal(await button(page, "Retry").count(), 0);
  await link(page, "Replace the file or change settings").waitFor();
  await checkPage(page, "failed-run");

  await link(page, "Columns › player").first().press("Enter");
  await page.locator('[name="map.player"]:focus').waitFor();
  await page.keyboard.type("zzz");
  await shows(page, "player = zzz");
  assert.equal(await page.getByRole("alert").count(), 0);
  await checkPage(page, "columns");

  let release = () => {};
  const released = new Promise<void>((done) => {
    release = done;
  });
  await page.route("**/v1/inputs", (route) => released.then(() => route.continue()));
  const more = [ladder[0]?.replace("player", "zzz"), ...ladder.slice(601, 801)].join("\n");
  await choose(page, install.write("more.csv", more));
  await button(page, "Run").dblclick();
  await shows(page, "Waiting for the files");
  release();
  assert.deepEqual(
    (await requestShown(page)).files?.map((file) => `${file.role} ${file.name}`),
    ["matches odd.csv", "matches more.csv"],
  );
  await reportShows(page, "Is it fair?");
  assert.equal((await install.api<RunPage>("runs/search?q=fair")).total, 2);
  assert.equal(await page.locator("h1").innerText(), HOSTILE);
  assert.equal(await page.locator("img").count(), 0);

  const first = page.url();
  await button(page, "Ask again").click();
  await page.getByLabel("Where").fill("region=region-1");
  await page.getByLabel("From", { exact: true }).fill("2025-01-01");
  await checkPage(page, "ask-again");
  await button(page, "Run").click();
  await page.waitForURL((url) => url.href !== first);
  const again = await requestShown(page);
  assert.deepEqual([again.inputs, again.map], [{ from: "2025-01-01", where: ["region=region-1"] }, { player: "zzz" }]);
  await reportShows(page, "region-1");

  await button(page, "Watch this").click();
  await button(page, "Watch").click();
  await shows(page, "The title is up to date.");
  assert.equal(await page.locator("h1").innerText(), HOSTILE);
  const { definition, files } = await install.api<Title>(`titles/${encodeURIComponent(HOSTILE)}`);
  assert.deepEqual([definition.inputs, definition.map], [{}, { player: "zzz" }]);
  assert.deepEqual(
    files.map((file) => file.status),
    ["read", "read"],
  );
});

test("a data set is deleted after a warning, by keyboard on a narrow screen", async (page) => {
  const count = async () => (await install.api<Paged<Dataset>>("datasets?q=bundled")).total;
  await page.setViewportSize(PHONE);
  await page.goto("/#/runs");
  await button(page, "Menu").press("Enter");
  await link(page, "Data").press("Enter");
  await page.locator("main:focus").waitFor();
  await link(page, "The bundled mystery").press("Enter");
  await button(page, "Delete").press("Enter");
  await page.locator("dialog :focus").waitFor();
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  assert.equal(await count(), 1);
  await page.keyboard.press("Enter");
  await button(page, "Delete for good").press("Enter");
  await eventually("it is gone", async () => (await count()) === 0);
});
