// An agent on CDP, which has the web-vitals package measure the cart beside the harness.

import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import process from "node:process";
import { chromium } from "playwright-core";

const [email, password] = process.argv.slice(2);
const browser = await chromium.connectOverCDP(process.env.PLAYHEAD_AGENT_CDP_URL);
const [page] = browser.contexts()[0].pages();
await page.getByLabel("Email").fill(email);
await page.getByLabel("Password").fill(password);
await page.getByTestId("sign-in").click();
await page.getByTestId("add-mug").click();
await page.getByText("is in your cart").waitFor();
await page.getByTestId("cart-link").click();
await page.getByTestId("offer").waitFor();
await page.getByTestId("gift").click();
await page.addScriptTag({
  path: join(dirname(createRequire(import.meta.url).resolve("web-vitals")), "web-vitals.iife.js"),
});
await page.evaluate("webVitals.onCLS(({ value }) => (window.cls = value), { reportAllChanges: true })");
await page.waitForFunction("window.cls > 0");
await page.waitForTimeout(500);
process.stdout.write(`${JSON.stringify({ type: "message", text: `CLS ${await page.evaluate("window.cls")}` })}\n`);
await browser.close();
