// From the toolbar to the viewer, on the demo shop.

import { ACCOUNT, COUPON, startShop, TEST_CARD } from "@playhead/shop";
import type { Page } from "@playwright/test";
import { coverageOf, dataOf, expect, snapshotsOf, test } from "./harness";

async function failToPay(page: Page) {
  await page.getByLabel("Email").fill(ACCOUNT.email);
  await page.getByLabel("Password").pressSequentially(ACCOUNT.password);
  await page.getByTestId("sign-in").click();
  await page.getByTestId("add-mug").click();
  await page.getByTestId("cart-link").click();
  await page.getByTestId("offer").waitFor();
  await page.getByTestId("checkout").click();
  await page.getByText("None").waitFor();
  await page.getByLabel("Coupon").fill(COUPON.code);
  await page.getByTestId("apply-coupon").click();
  await expect(page.getByText("None")).toBeHidden();
  await page.getByLabel("Street address").fill("12 Example Street");
  await page.getByLabel("Card number").fill(TEST_CARD.number);
  await page.getByLabel("Expiry").fill(TEST_CARD.expiry);
  await page.getByLabel("Security code").fill(TEST_CARD.cvc);
  await Promise.all([page.waitForEvent("pageerror"), page.getByTestId("pay").click()]);
}

for (const mode of ["video", "session"] as const) {
  test(`a ${mode} recording of the shop reaches the viewer, without the password`, async ({
    chrome,
    tester,
    relay,
    server,
    project,
  }) => {
    const shop = await startShop({ bannerDelayMs: 1000 });
    const page = await chrome.open(shop.url);
    // The settings that let the most through.
    const options = await chrome.open("options.html");
    await options.getByLabel("Mask what is typed").uncheck();
    await options.getByLabel("Include network bodies").check();
    await options.close();
    await page.evaluate(() => console.log("before the start"));

    await tester.start(page, mode);
    await failToPay(page);
    const dock = await tester.frame(page, "dock");
    await expect(dock.getByRole("group", { name: "Counts" })).toHaveText(
      /\d\d actions · \d+ logs? · \d\d requests · [2-9] failures/,
    );
    await tester.tick(page);
    if (mode === "video") await tester.film();
    const review = await tester.stop(page);
    await shop.stop();
    await expect(page.locator("playhead-overlay")).toHaveCount(0);
    await expect(review.getByText(/pixels of the video .* are not masked/)).toHaveCount(mode === "video" ? 1 : 0);
    expect(relay.seen.map(({ path }) => path)).toEqual(["/api/auth.me", "/api/projects.list"]);

    await review.getByRole("button", { name: "Next failure" }).click();
    await review.getByRole("button", { name: "Save frame" }).click();
    await expect(review.getByRole("img", { name: /^Frame at/ })).toBeVisible();
    await review.getByLabel("Subject id").fill("customer-7");
    await review.getByLabel("Tags").fill("release=4.2, note=a=b");
    const { thread, recording } = await tester.send(review);

    const uploads = Buffer.concat(relay.seen.map(({ body }) => body)).toString();
    expect(uploads).toContain("12 Example Street");
    for (const secret of [ACCOUNT.password, TEST_CARD.number, "before the start", "playhead-overlay", "dock.html"]) {
      expect(uploads.includes(secret), secret).toBe(false);
    }
    expect(recording).toMatchObject({ mode, environment: { source: "chrome-extension", captureOrigins: [shop.url] } });
    expect(recording.coverage.map(({ channel }) => channel)).toEqual(["replay", "console", "network"]);
    expect(coverageOf(recording, "console")?.status).toBe("complete");
    expect(snapshotsOf(recording).length).toBeGreaterThanOrEqual(4);
    const clicked = dataOf(recording, "activity", { action: "click" }).map(({ testId }) => testId);
    expect(clicked).toEqual(["sign-in", "add-mug", "cart-link", "checkout", "apply-coupon", "pay"]);
    expect(dataOf(recording, "activity", { action: "loading", phase: "load" })).not.toEqual([]);
    expect(dataOf(recording, "network", { phase: "response", status: 500 })).toHaveLength(1);
    for (const entryType of ["layout-shift", "largest-contentful-paint", "navigation"]) {
      expect(dataOf(recording, "performance", { entryType }), entryType).not.toEqual([]);
    }
    const search = { projectId: project.id, subjectId: "customer-7", tags: { release: "4.2", note: "a=b" } };
    expect(await server.admin.call("recordings.search", search)).toMatchObject({ items: [{ id: recording.id }] });
    expect(thread.draft).toBe(false);

    const viewer = await chrome.open(
      `${server.url}/threads/${thread.id}?t=${recording.durationMs - 100}#key=${server.admin.key}`,
    );
    if (mode === "video") {
      const video = viewer.getByRole("region", { name: "Player" }).locator("video");
      await expect.poll(() => video.evaluate((it: HTMLVideoElement) => it.readyState)).toBeGreaterThan(1);
      const seconds = await video.evaluate((it: HTMLVideoElement) => it.duration);
      expect(seconds * 1000).toBeCloseTo(thread.assets[0]?.durationMs ?? NaN, -1);
      await viewer.getByRole("button", { name: "DOM replay" }).click();
    }
    const replay = viewer.frameLocator("[title=Replay]").frameLocator("[title='Recorded page']");
    await expect(replay.getByTestId("pay")).toHaveText("Paying…");
    await expect(
      viewer
        .getByRole("list", { name: "Events" })
        .getByText(/TypeError/)
        .first(),
    ).toBeVisible();
    await expect(viewer.getByRole("img", { name: /frame/i }).first()).toBeVisible();

    await review.reload();
    await expect(review.getByRole("alert")).toContainText("not on this computer");
  });
}
