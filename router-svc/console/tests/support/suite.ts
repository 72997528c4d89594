// Gives a file's tests one install and one browser, and each test a tab of its own.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { launch, openTab } from "./browser";
import type { Install } from "./servers";

export function suite(install: Install, prepare: () => Promise<unknown>) {
  let browser: Browser;
  before(async () => {
    [browser] = await Promise.all([launch(), prepare()]);
  });
  after(() => Promise.all([browser?.close(), install.close()]));
  return (name: string, body: (page: Page) => Promise<void>) =>
    test(name, async () => {
      const { page, faults } = await openTab(browser, install.url);
      try {
        await body(page);
        assert.deepEqual(faults, []);
      } catch (error) {
        if (process.env.SCREENSHOTS)
          await page.screenshot({ path: join(process.env.SCREENSHOTS, `failed ${name}.png`), fullPage: true });
        console.error(`The page said: ${(await page.locator("main").innerText()).replace(/\s+/g, " ")}`);
        throw error;
      } finally {
        await page.context().close();
      }
    });
}
