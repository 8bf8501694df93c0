import { expect, test } from "@playhead/playwright";
import type { Page } from "@playwright/test";

test("passes", async ({ page }) => {
  await page.goto("/");
});

test("has three pages", async ({ page, browser }) => {
  await page.goto("/");
  await page.getByLabel("Password").fill("Tr0ub4dor-in-the-kiln");
  const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByText("Help").click()]);
  // Capture joins a popup a moment after it has opened.
  await popup.waitForFunction(() =>
    Object.getOwnPropertyNames(window).some((it) => it.startsWith("__playheadCommand")),
  );
  const other = await browser.newContext();
  await (await other.newPage()).goto("/admin");
  expect(await page.title()).toBe("Cart");
});

test("times out in a page that is stuck", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("heading").click();
  const stuck = page.waitForEvent("console");
  const endless = page.evaluate("console.log('stuck'); for (;;);");
  await stuck;
  test.setTimeout(1);
  await endless;
});

test.describe(() => {
  let shared: Page;
  test.beforeAll(async ({ browser }) => {
    shared = await browser.newPage();
    await shared.goto("/admin");
  });

  test("uses a page from beforeAll", async () => {
    expect(await shared.title()).toBe("Cart");
  });
});

test.describe(() => {
  test.use({ playhead: { mask: "h1" } as object });

  test("has a misspelt option", async ({ page }) => {
    await page.goto("/");
    expect(await page.title()).toBe("Cart");
  });
});
