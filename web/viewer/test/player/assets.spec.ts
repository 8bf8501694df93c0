import { recordingOf } from "@playhead/testing";
import {
  asData,
  BLUE,
  CANVAS_SIZES,
  canvasRecording,
  canvasSizes,
  CDN,
  DRAWN_COLOURS,
  DRAWN_MS,
  drawnRecording,
  KEEPS_CANVAS,
  places,
  RED,
  ROW,
  square,
} from "./drawn";
import { asset, documentOf, element, snapshot } from "./events";
import { expect, test } from "./fixtures";

test("each way to name an image shows it, from wherever it lies in the recording", async ({ player, open }) => {
  await open(drawnRecording());
  const { first, last } = DRAWN_COLOURS;
  expect(await player.savedColours(...places(7))).toEqual(first);
  await player.button("Play").click();
  await expect(player.replay.locator("picture")).toBeVisible();
  expect(await player.savedColours(...places(8))).toEqual(last);
  await player.seek(DRAWN_MS.first);
  expect(await player.savedColours(...places(7))).toEqual(first);
  await player.seek(DRAWN_MS.last);
  expect(await player.savedColours(...places(8))).toEqual(last);
  await expect(player.screen).not.toContainText("could not be played");
  await expect(player.button(/assets? blocked/)).toBeHidden();
});

test("a release gives what a recording lacks, and the rest is a box of its size", async ({
  page,
  player,
  open,
  server,
  projectId,
}) => {
  const files = {
    "site.css": `${ROW} p { background: url(tile.svg) }`,
    "tile.svg": square("blue"),
    "logo.svg": square("red"),
  };
  for (const [name, text] of Object.entries(files))
    await server.admin.call("releases.uploadAsset", {
      projectId,
      release: "1.0",
      url: `${CDN}/${name}`,
      fileBase64: btoa(text),
    });
  const personal = element("img", { src: `${CDN}/jo.svg`, alt: "Personal" });
  const missing = element("img", { src: `${CDN}/missing.svg`, alt: "Missing", width: "120", height: "70" });
  const row = [element("img", { src: `${CDN}/logo.svg` }), element("p"), element("div", {}, personal, missing)];
  const head = element("head", {}, element("link", { rel: "stylesheet", href: `${CDN}/site.css` }));
  const events = [
    ...snapshot(0, documentOf(element("body", {}, ...row), head)),
    asset(0, { url: `${CDN}/jo.svg`, width: 90, height: 60 }),
    asset(0, { url: `${CDN}/jo.svg`, _dataUrl: asData(square("lime")), isPersonal: true }),
  ];
  await open(recordingOf(events));
  expect(await player.savedColours(...places(2))).toEqual([RED, BLUE]);
  const sizes = await player.replay
    .locator("div img")
    .evaluateAll((all) => all.map((it) => [it.clientWidth, it.clientHeight]));
  expect(sizes).toEqual([
    [90, 60],
    [120, 70],
  ]);
  await player.button("2 assets blocked").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([
    `image ${CDN}/jo.svg`,
    `image ${CDN}/missing.svg`,
  ]);
});

test("a canvas shows its last picture if the policy keeps it, and else a box", async ({
  page,
  player,
  open,
  server,
  projectId,
}) => {
  await open(canvasRecording());
  await expect(player.button("3 assets blocked")).toBeVisible();
  expect(await page.evaluate(canvasSizes)).toEqual(CANVAS_SIZES);
  expect(await player.savedColours(...places(1))).not.toEqual([RED]);

  await server.admin.call("policies.set", { projectId, source: KEEPS_CANVAS });
  await open(canvasRecording());
  expect(await player.savedColours(...places(1))).toEqual([RED]);
  for (const atMs of [400, 700]) {
    await player.seek(atMs);
    expect(await player.savedColours(...places(1))).toEqual([BLUE]);
  }
  expect(await page.evaluate(canvasSizes)).toEqual(CANVAS_SIZES);
  await expect(player.button("2 assets blocked")).toBeVisible();
});

test("stylesheets that import each other without end do not stop the replay", async ({ player, open }) => {
  const sheets = Array.from({ length: 12 }, (_, index) => `${CDN}/${index}.css`);
  const _cssText = `${sheets.map((url) => `@import "${url}";`).join("")} h1 { color: rgb(0, 0, 255) }`;
  const head = element("head", {}, element("link", { rel: "stylesheet", href: sheets[0] }));
  const page = snapshot(0, documentOf(element("body", {}, element("h1", {}, "Cart")), head));
  await open(recordingOf([...page, ...sheets.map((url) => asset(0, { url, _cssText }))]));
  await expect(player.replay.getByRole("heading")).toHaveCSS("color", "rgb(0, 0, 255)");
});

test("a masked list shows no option as the chosen one", async ({ player, open }) => {
  const list = (attributes: object) => element("select", attributes, element("option", {}, "Red"));
  await open(recordingOf(snapshot(0, documentOf(element("body", {}, list({ value: "****" }), list({}))))));
  await expect(player.replay.locator("select").first()).toHaveCSS("color", "rgba(0, 0, 0, 0)");
  await expect(player.replay.locator("select").last()).toHaveCSS("color", "rgb(0, 0, 0)");
});
