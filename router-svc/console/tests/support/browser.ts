// Chromium, and the checks that every page must pass.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { inRepository } from "./servers";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 740 };

/** Chromium would draw its own address bar for each test, and call its maker's services. */
const UNUSED_FEATURES = [
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxFullPopup",
  "WebUIReloadButton",
  "InitialWebUI",
  "PreloadTopChromeWebUI",
  "SpareRendererForSitePerProcess",
  "OptimizationHints",
  "Translate",
  "MediaRouter",
  "HttpsUpgrades",
  "PaintHolding",
  "AutofillServerCommunication",
  "NetworkTimeServiceQuerying",
  "AimEnabled",
  "PreconnectToSearch",
];

export function launch(): Promise<Browser> {
  const places = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = places.find((place) => existsSync(place));
  assert(executablePath, "put chromium on PATH");
  const args = [
    "--no-proxy-server",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    `--disable-features=${UNUSED_FEATURES.join()}`,
  ];
  return chromium.launch({ executablePath, args });
}

/** Serves the files in dist in place of those in the program, so that a change needs no Rust build. */
async function serveDist(page: Page, url: string) {
  const files = {
    "/": "dist/index.html",
    "/console/app.js": "dist/app.js",
    "/console/app.css": "dist/app.css",
    "/console/chart.css": inRepository("shared/report/src/chart/chart.css"),
  };
  const policy = (await fetch(url)).headers.get("content-security-policy") ?? "";
  for (const [at, path] of Object.entries(files)) {
    await page
      .context()
      .route(url + at, (route) => route.fulfill({ path, headers: { "content-security-policy": policy } }));
  }
}

/** A tab, with what went wrong in it: uncaught errors, breaches of the page's policy, and requests to other hosts. */
export async function openTab(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({
    baseURL: url,
    viewport: DESKTOP,
    locale: "en-GB",
    reducedMotion: "reduce",
    ...options,
  });
  const page = await context.newPage();
  const faults: string[] = [];
  context.setDefaultTimeout(Number(process.env.CONSOLE_PATIENCE_MS ?? 60_000));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /Content Security Policy|TypeError/.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => request.url().includes(url) || faults.push(request.url()));
  if (process.env.CONSOLE_FROM_DIST) await serveDist(page, url);
  return { page, faults };
}

export function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

export function link(page: Page, name: string | RegExp) {
  return page.getByRole("link", { name, exact: true });
}

export async function shows(page: Page, text: string | RegExp) {
  await page.getByText(text).filter({ visible: true }).first().waitFor();
}

export async function reportShows(page: Page, text: string | RegExp) {
  await page.frameLocator("iframe").getByText(text).filter({ visible: true }).first().waitFor();
}

/** Saves the page as it looks in each width and scheme, in the folder that SCREENSHOTS names. */
async function savePictures(page: Page, name: string) {
  if (!process.env.SCREENSHOTS) return;
  const looks = [
    ["desktop-light-en", DESKTOP, "light", "en"],
    ["desktop-dark-vi", DESKTOP, "dark", "vi"],
    ["phone-light-vi", PHONE, "light", "vi"],
    ["phone-dark-en", PHONE, "dark", "en"],
  ] as const;
  for (const [look, size, colorScheme, language] of looks) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await page.evaluate((chosen) => {
      localStorage.setItem("questline-language", chosen);
      dispatchEvent(new Event("storage"));
    }, language);
    await page.waitForTimeout(300);
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${look}.png`), fullPage: true });
  }
}

async function violations(page: Page, options: axe.RunOptions): Promise<string[]> {
  // Reports have checks of their own, and no script runs in their frame.
  const found = await page.evaluate<axe.Result[]>(
    `axe.run(${JSON.stringify({ ...options, iframes: false, resultTypes: ["violations"] })}).then((results) => results.violations)`,
  );
  return found.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
}

/** All pages share their colours, so only these, which use the most, are checked in the dark too. */
const COLOURFUL = ["portfolio", "title", "cluster", "explore", "failed-run", "run-flags"];

/** Checks the page with axe-core, and that it fits a phone. */
export async function checkPage(page: Page, name: string) {
  await page.locator(".loading").first().waitFor({ state: "detached" });
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const faults = await violations(page, {});
  if (COLOURFUL.includes(name)) {
    await page.emulateMedia({ colorScheme: "dark" });
    faults.push(...(await violations(page, { runOnly: ["color-contrast"] })));
  }
  await page.setViewportSize(PHONE);
  if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) faults.push("wider than a phone");
  await savePictures(page, name);
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize(DESKTOP);
  assert.deepEqual(faults, [], name);
}
