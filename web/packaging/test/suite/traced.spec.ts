import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => void (await page.goto("/")));

test("passes", async ({ page }) => {
  await expect(page).toHaveTitle("Shop");
});

test("fails as expected", async ({ page }) => {
  test.fail();
  expect(await page.title()).toBe("Cart");
});

test.describe("cart", () => {
  test("fails", async ({ page }) => {
    expect(await page.title()).toBe("Cart");
  });

  test("is flaky", () => {
    expect(test.info().retry).toBe(1);
  });
});
