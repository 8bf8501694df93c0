// An agent on CDP, which thinks for a moment before it accepts a dialog. It leaves a second one open.

import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const browser = await chromium.connectOverCDP(process.env.PLAYHEAD_AGENT_CDP_URL);
const [page] = browser.contexts()[0].pages();
page.once("dialog", (dialog) => sleep(300).then(() => dialog.accept()));
await page.getByRole("button").click();
await Promise.race([page.waitForEvent("dialog"), page.evaluate("alert(1)")]);
process.exit();
