// Tokens, queues and dead letters, on a router with real NATS and Redis and at first no worker.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Page } from "playwright-core";
import type { RunPage } from "../src/api/types";
import { button, checkPage, link, reportShows, shows } from "./support/browser";
import { eventually, Install, stop } from "./support/servers";
import { suite } from "./support/suite";

const DEAD_LETTERS = 60;
const install = new Install({ ROUTER_TRACE_URL: "http://localhost:16686/trace/{trace_id}" });
const counts = async () => (await install.api<RunPage>("runs/search")).counts;
let stores: Awaited<ReturnType<Install["startStores"]>>;
let readersToken = "";

const test = suite(install, async () => {
  install.set({ TOKENS_FILE: join(install.folder, "tokens.yaml") });
  install.token = await install.command("tokens", "add", "olga", "--role", "admin");
  readersToken = await install.command("tokens", "add", "rita", "--role", "read");
  stores = await install.startStores();
  // Runs that pass their deadline with no worker are dead letters.
  install.set({ ROUTER_RUN_DEADLINE_SECONDS: "1", ROUTER_SWEEP_SECONDS: "1" });
  await install.serve("router");
  for (let number = 0; number < DEAD_LETTERS; number++)
    await install.submit({ query: "Review our queue", title: `Starfall Arena ${number}` });
  await eventually("all are dead letters", async () => (await counts()).dead === DEAD_LETTERS);
  await stop(install.router);
  install.set({ ROUTER_RUN_DEADLINE_SECONDS: "3600" });
  await install.serve("router");
});

async function signIn(page: Page, address: string, token = install.token) {
  await page.goto(address);
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

test("one sign-in serves every tab, a reader gets no controls, and signing out ends it everywhere", async (page) => {
  await signIn(page, "/#/runs?state=dead", "wrong");
  await shows(page, "That token was refused.");
  await checkPage(page, "sign-in");
  await signIn(page, "/#/runs?state=dead", readersToken);
  await shows(page, `1–50 of ${DEAD_LETTERS}`);
  assert.equal(await page.getByText(/^(New run|Admin|Retry all.*)$/).count(), 0);
  const other = await page.context().newPage();
  await other.goto("/#/new");
  await shows(other, "Your token's role does not allow this.");
  await button(other, "Sign out").click();
  await button(page, "Sign in").waitFor();
});

test("going back keeps the search, the order and the scroll", async (page) => {
  await signIn(page, "/#/runs");
  await page.getByLabel("Order").selectOption("oldest");
  await page.getByRole("searchbox").fill(" arena starfall");
  await page.waitForURL(/q=/);
  await page.locator('[aria-busy="false"]').waitFor();
  await link(page, "Starfall Arena 40").scrollIntoViewIfNeeded();
  await link(page, "Starfall Arena 40").hover();
  const top = await page.evaluate(() => scrollY);
  assert.ok(top > 500);
  await link(page, "Starfall Arena 40").click();
  await shows(page, "This run failed");
  await page.goBack();
  await eventually("the scroll is back", async () => (await page.evaluate(() => scrollY)) === top);
  assert.equal(await page.getByRole("searchbox").inputValue(), " arena starfall");
  await button(page, "Next").click();
  await link(page, "Starfall Arena 59").waitFor();
  await checkPage(page, "runs");
});

test("a second click on Cancel retries nothing, and a run goes on when a worker comes", async (page) => {
  await signIn(page, "/#/runs");
  await link(page, "Starfall Arena 59").waitFor();
  await page.evaluate(() => getSelection()?.selectAllChildren(document.querySelector("td a") as Node));
  await install.submit({ query: "Review our queue", title: "Night shift" });
  await link(page, "Night shift").waitFor();
  assert.equal(await page.evaluate(() => String(getSelection())), "Starfall Arena 59");

  await link(page, "Cluster").click();
  await shows(page, "1 step waits, and no worker can take it");
  await checkPage(page, "cluster");
  await page.goBack();
  await link(page, "Night shift").click();
  await shows(page, "Queued");
  await checkPage(page, "queued-run");
  await button(page, "Cancel").click();
  await shows(page, "This run was cancelled.");
  await page.mouse.down();
  await page.mouse.up();
  assert.equal((await counts()).cancelled, 1);
  await button(page, "Retry").click();
  await shows(page, "Queued");
  const worker = install.start(["worker"]);
  await reportShows(page, "Night shift");
  await stop(worker);
  await link(page, "Steps").click();
  assert.match(
    (await page.locator("a[target]").getAttribute("href")) ?? "",
    /^http:\/\/localhost:16686\/trace\/\w{32}$/,
  );
});

test("dead letters are retried by choice, and all at once", async (page) => {
  await signIn(page, "/#/runs?state=dead&sort=oldest&offset=50");
  await page.getByLabel("Select Starfall Arena 57").check();
  await checkPage(page, "dead-letters");
  await button(page, "Retry 1 selected").click();
  await shows(page, "1 run was started again.");
  await button(page, `Retry all ${DEAD_LETTERS - 1}`).click();
  await shows(page, "No dead letters");
  assert.equal((await counts()).running, DEAD_LETTERS);
});

test("the cluster's page names a store that is away, and recovers", async (page) => {
  await stores.stopRedis();
  await signIn(page, "/#/cluster");
  await page.getByRole("alert").getByText(/redis/i).first().waitFor();
  stores.startRedis();
  await page.getByText("Ready", { exact: true }).waitFor();
  await page.getByRole("table", { name: "Queues" }).waitFor();
});
