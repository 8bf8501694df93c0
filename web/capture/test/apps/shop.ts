import { ACCOUNT, COUPON, startShop, TEST_CARD } from "@playhead/shop";
import { onTestFinished } from "vitest";
import { type App, typeInto } from "./app";

const STREET = "12 Example Street";

export const shop: App = {
  async start() {
    const started = await startShop({ bannerDelayMs: 0 });
    onTestFinished(() => started.stop());
    return started.url;
  },
  async visit(page, url) {
    await page.goto(url);
    await typeInto(page, { "#email": ACCOUNT.email, "#password": ACCOUNT.password });
    await page.getByTestId("sign-in").click();
    await page.getByTestId("add-mug").click();
    await page.getByText("Morning mug is in your cart.").waitFor();
    await page.goto(`${url}/checkout`);
    await page.getByText("None").waitFor();
    await page.fill("#coupon", COUPON.code);
    await page.getByTestId("apply-coupon").click();
    await page.getByText("$21.60").waitFor();
    await typeInto(page, { "#address": STREET, "#card-number": TEST_CARD.number });
    await typeInto(page, { "#expiry": TEST_CARD.expiry, "#cvc": TEST_CARD.cvc });
    await Promise.all([page.waitForEvent("pageerror"), page.getByTestId("pay").click()]);
  },
  secrets: [ACCOUNT.email, ACCOUNT.password, STREET, TEST_CARD.number, TEST_CARD.expiry],
  evidence: [`(${COUPON.code})`, "Morning mug", "Cannot read properties of undefined", "Signed in as"],
};
