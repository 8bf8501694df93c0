import type { Box, BoxRect } from "@playhead/recording";
import type { Page } from "@playwright/test";
import { coloursOf, expect, imagesTickOf, shadesOf, test } from "./harness";
import { areasOf, EMAIL, showAccount } from "./harness/account";
import type { Relay } from "./harness/relay";

/** Smoothed letters have many more colours than this. */
const FEWEST_SHADES_OF_TEXT = 10;

async function looksOf(page: Page, image: Buffer, areas: BoxRect[]): Promise<string[]> {
  const shades = await shadesOf(page, image, areas);
  return shades.map((count) => (count === 1 ? "solid" : count >= FEWEST_SHADES_OF_TEXT ? "text" : `${count} colours`));
}

function uploadsOf({ seen }: Relay): { boxes?: Box[]; imageBase64: string }[] {
  return seen.filter(({ path }) => path === "/api/assets.upload").map(({ body }) => JSON.parse(body.toString()));
}

for (const mode of ["session", "video"] as const) {
  test(`the server covers an address and a masked field in both versions of a ${mode}'s screenshot`, async ({
    chrome,
    tester,
    relay,
    site,
  }) => {
    const page = await chrome.open(`${await site()}/white`);
    await showAccount(page);
    await tester.start(page, mode);
    await page.getByLabel("Note").fill("Leave it at the door");
    await (mode === "video" ? tester.film() : tester.tick(page));
    await tester.comment(page, "The basket is not empty");
    const areas = await areasOf(page, ["plain", "email", "note"]);
    await (mode === "video" ? tester.film() : tester.tick(page));
    const review = await tester.stop(page);
    await expect(review.getByText("The server redacts it")).toBeVisible();
    const { thread } = await tester.send(review);

    const sent = Buffer.from(uploadsOf(relay)[0]?.imageBase64.split(",")[1] ?? "", "base64");
    expect(await looksOf(review, sent, areas)).toEqual(["text", "text", "text"]);
    const images = (await tester.assetsOf(thread)).filter(({ rendition }) => rendition !== "tabVideo");
    expect(images).toMatchObject([
      { rendition: "screenshot", redaction: "sanitized" },
      { rendition: "annotated", redaction: "sanitized" },
    ]);
    const points = [];
    for (const image of images) {
      const served = await tester.download(image);
      expect(await looksOf(review, served, areas), image.rendition).toEqual(["text", "solid", "solid"]);
      points.push(...(await coloursOf(review, served, [[0.75, 0.25]])));
    }
    expect(points).toEqual(["white", "rgb(220,38,54)"]);
    expect(await tester.sharedStatuses(thread, images)).toEqual([404, 200]);
  });
}

test("boxes fit the replay after a navigation, a pause, a scroll and a zoom", async ({ chrome, tester, site }) => {
  const home = await site();
  const page = await chrome.open(`${home}/red`);
  await tester.start(page, "session");
  await page.goto(`${home}/white`);
  await tester.tick(page);
  await showAccount(page);
  await tester.comment(page, "Before the pause");
  const before = await areasOf(page, ["plain", "email", "news"]);

  await tester.press(page, "Pause");
  await chrome.inExtension(
    `chrome.tabs.query({ url: "${home}/*" }).then(([tab]) => chrome.tabs.setZoom(tab.id, 1.25))`,
  );
  await page.bringToFront();
  await expect.poll(() => page.evaluate(() => devicePixelRatio)).toBe(1.25);
  await page.evaluate(() => {
    document.body.style.height = "200vh";
    scrollTo(0, 30);
  });
  await page.locator("#news").evaluate((it) => (it.textContent = "Two mugs have arrived"));
  await tester.comment(page, "In the pause");
  const after = await areasOf(page, ["plain", "email", "news"]);
  await tester.press(page, "Resume");
  const review = await tester.stop(page);
  const { thread } = await tester.send(review);

  await tester.assetsOf(thread);
  for (const [index, areas] of [before, after].entries()) {
    const served = await tester.download(thread.assets[index]);
    expect(await looksOf(review, served, areas), `comment ${index + 1}`).toEqual(["text", "solid", "text"]);
  }
});

test("an echo of a password is covered, and no digest of it is sent", async ({ chrome, tester, relay, site }) => {
  const page = await chrome.open(`${await site()}/white`);
  await showAccount(page);
  await page.getByLabel("Note").evaluate((field: HTMLInputElement) => (field.type = "password"));
  await tester.start(page, "session");
  await page.getByLabel("Note").fill("Summer2024!");
  await page.locator("#news").evaluate((it) => (it.textContent = "Summer2024!"));
  await tester.comment(page, "It shows what I typed");
  const areas = await areasOf(page, ["plain", "news"]);
  const review = await tester.stop(page);
  const { thread } = await tester.send(review);

  const [x = NaN, y = NaN] = areas[1] ?? [];
  const isOfEcho = ({ rects }: Box) => rects.some(([left, top]) => Math.hypot(left - x, top - y) < 0.02);
  const echoes = uploadsOf(relay).flatMap(({ boxes }) => boxes?.filter(isOfEcho) ?? []);
  expect(echoes.map((box) => Object.keys(box))).toEqual([["rects"], ["rects"]]);
  expect(await looksOf(review, await tester.download(thread.assets[0]), areas)).toEqual(["text", "solid"]);
});

test("a screenshot of moving text, and a saved frame, have no boxes and wait for a reviewer", async ({
  chrome,
  tester,
  relay,
  site,
}) => {
  const page = await chrome.open(`${await site()}/white`);
  await showAccount(page);
  await page.getByText(EMAIL).evaluate((it) => {
    it.parentElement?.animate({ translate: ["0", "400px"] }, { duration: 700, iterations: Infinity });
  });
  await tester.start(page, "session");
  await tester.comment(page, "It will not keep still");
  const review = await tester.stop(page);
  await review.getByRole("button", { name: "Save frame" }).click();
  await expect(review.getByText("The server does not redact this image")).toHaveCount(2);
  await expect(imagesTickOf(review)).not.toBeChecked();
  const { thread } = await tester.send(review);

  expect(uploadsOf(relay).map(({ boxes }) => boxes)).toEqual([undefined, undefined, undefined]);
  const assets = await tester.assetsOf(thread);
  expect(assets.map(({ redaction }) => redaction)).toEqual(["pending", "pending", "pending"]);
  expect(await tester.sharedStatuses(thread, assets)).not.toContain(200);
});

test("the tick of the images does not keep the server from redacting", async ({ chrome, tester, site }) => {
  const page = await chrome.open(`${await site()}/white`);
  await showAccount(page);
  await tester.start(page, "session");
  await tester.comment(page, "The basket is not empty");
  const areas = await areasOf(page, ["plain", "email"]);
  const review = await tester.stop(page);
  await imagesTickOf(review).check();
  const { thread } = await tester.send(review);

  expect(await looksOf(review, await tester.download(thread.assets[0]), areas)).toEqual(["text", "solid"]);
});

test("under a policy that asks for approval, a screenshot is redacted and still waits", async ({
  chrome,
  tester,
  server,
  project,
  site,
}) => {
  await server.admin.call("policies.set", {
    projectId: project.id,
    baseVersion: 0,
    source: "[media]\napproval = true",
  });
  const page = await chrome.open(`${await site()}/white`);
  await showAccount(page);
  await tester.start(page, "session");
  await tester.comment(page, "The basket is not empty");
  const areas = await areasOf(page, ["plain", "email"]);
  const review = await tester.stop(page);
  const { thread } = await tester.send(review);

  const assets = await tester.assetsOf(thread);
  expect(assets.map(({ redaction }) => redaction)).toEqual(["pending", "pending"]);
  expect(await tester.sharedStatuses(thread, assets)).not.toContain(200);
  expect(await looksOf(review, await tester.download(assets[1]), areas)).toEqual(["text", "solid"]);
});

test("an edit takes the tick of the images, since the server can no longer redact them", async ({
  chrome,
  tester,
  relay,
  site,
}) => {
  const page = await chrome.open(`${await site()}/white`);
  await showAccount(page);
  await tester.start(page, "video");
  await tester.film();
  await tester.comment(page, "The basket is not empty");
  await tester.film();
  const review = await tester.stop(page);
  await imagesTickOf(review).check();
  for (const name of ["Edit video", "Add box", "Apply edits"]) await review.getByRole("button", { name }).click();
  await expect(review.getByText("1 area blacked out")).toBeVisible();
  await expect(imagesTickOf(review)).not.toBeChecked();
  await expect(review.getByText("The server does not redact this image")).toBeVisible();
  const { thread } = await tester.send(review);

  expect(uploadsOf(relay).map(({ boxes }) => boxes)).toEqual([undefined, undefined]);
  const assets = await tester.assetsOf(thread);
  expect(assets.map(({ redaction }) => redaction)).toEqual(["pending", "pending", "pending"]);
  expect(await tester.sharedStatuses(thread, assets)).not.toContain(200);
});
