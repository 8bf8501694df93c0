import { writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { ACCOUNT, COUPON, startShop, TEST_CARD } from "@playhead/shop";
import { launchChromium } from "@playhead/testing";
import type { Page } from "playwright-core";
import { startCapture } from "../src/playwright";
import { Hand } from "./hand";

const PORT = 7430;
const OUT = new URL("../../../src/commands/demo_recording.json.gz", import.meta.url);

async function signIn(page: Page, hand: Hand): Promise<void> {
  await sleep(500);
  await hand.type(page.getByLabel("Email"), ACCOUNT.email);
  await hand.type(page.getByLabel("Password"), ACCOUNT.password);
  await hand.click(page.getByTestId("sign-in"));
}

async function fillCart(page: Page, hand: Hand): Promise<void> {
  await page.getByTestId("add-mug").waitFor();
  await sleep(600);
  await hand.click(page.getByTestId("add-mug"));
  await sleep(300);
  await hand.click(page.getByTestId("add-teapot"));
  await sleep(400);
  await hand.click(page.getByTestId("cart-link"));
}

async function missTheButton(page: Page, hand: Hand): Promise<void> {
  await page.getByText("Round teapot", { exact: true }).and(page.locator(".line strong")).waitFor();
  await sleep(400);
  await hand.moveTo(page.getByTestId("checkout"));
  if (await page.getByTestId("offer").isVisible()) throw new Error("the banner came first; try on a quieter machine");
  await page.waitForFunction("!document.querySelector('.offer').hidden");
  await sleep(150);
  await hand.press();
  // The shopper reads the banner.
  await sleep(4500);
  await hand.click(page.getByTestId("checkout"));
}

async function failToPay(page: Page, hand: Hand): Promise<void> {
  await page.getByText("None").waitFor();
  await sleep(400);
  await hand.type(page.getByLabel("Coupon"), COUPON.code);
  await hand.click(page.getByTestId("apply-coupon"));
  await hand.type(page.getByLabel("Street address"), "12 Example Street");
  await hand.type(page.getByLabel("Card number"), TEST_CARD.number);
  await hand.type(page.getByLabel("Expiry"), TEST_CARD.expiry);
  await hand.type(page.getByLabel("Security code"), TEST_CARD.cvc);
  await Promise.all([page.waitForEvent("pageerror"), hand.click(page.getByTestId("pay"))]);
  await sleep(1800);
  for (let clicks = 0; clicks < 5; clicks++) {
    await hand.press();
    await sleep(110);
  }
  await sleep(1300);
}

const shop = await startShop({ port: PORT, bannerDelayMs: 1300 });
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(shop.url);
  await page.locator(".shelf svg").first().waitFor();
  const capture = await startCapture(page, { privacy: { maskInputs: false, networkBodies: true } });
  const hand = new Hand(page);
  for (const step of [signIn, fillCart, missTheButton, failToPay]) await step(page, hand);
  const recording = await capture.stop();
  const packed = gzipSync(JSON.stringify(recording), { level: 9 });
  await writeFile(OUT, packed);
  console.log(`Recorded ${recording.events.length} events in ${recording.durationMs} ms: ${packed.length} bytes`);
} finally {
  await browser.close();
  await shop.stop();
}
