// Saves the pictures in docs, from the titles that `questline demo` adds.

import { launch, openTab } from "./support/browser";
import { Install, inRepository } from "./support/servers";

const install = new Install();
const browser = await launch();
try {
  await install.command("demo", "--out", "demo");
  await install.serve();
  const { page } = await openTab(browser, install.url, { viewport: { width: 1280, height: 680 }, timezoneId: "UTC" });
  await page.goto("/");
  await page.getByText("Live", { exact: true }).waitFor();
  await page.locator(".sparkline").first().waitFor();
  await page.screenshot({ path: inRepository("docs/console.png") });
  await page.setViewportSize({ width: 1280, height: 860 });
  await page.locator("td.main a").first().click();
  await page.locator(".chart").first().waitFor();
  await page.screenshot({ path: inRepository("docs/console-title.png") });
} finally {
  await Promise.all([browser.close(), install.close()]);
}
