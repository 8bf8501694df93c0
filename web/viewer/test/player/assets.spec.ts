import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { recordingOf } from "@playhead/testing";
import { added, asset, documentOf, element, mutation, snapshot, svg } from "./events";
import { expect, test } from "./fixtures";

const CDN = "https://cdn.example";
const [RED, LIME, BLUE] = [[255, 0, 0], [0, 255, 0], [0, 0, 255]];
const FONT = readFileSync(
  createRequire(import.meta.url).resolve("@fontsource-variable/inter/files/inter-latin-wght-normal.woff2"),
);
const ROW = "body { margin: 0; display: flex; align-items: start } body > * { width: 40px; height: 40px; margin: 0 }";

const drawing = (content: string): string => `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">${content}</svg>`;
const square = (colour: string): string => drawing(`<rect width="40" height="40" fill="${colour}"/>`);
const asData = (file: string): string => `data:image/svg+xml;base64,${btoa(file)}`;
/** The middles of the first squares of the row. */
const places = (count: number) => Array.from({ length: count }, (_, index): [number, number] => [20 + 40 * index, 20]);

test("each way to name an image shows it, from wherever it lies in the recording", async ({ player, open }) => {
  const red = `${CDN}/red.svg`;
  const [changed, restyled] = [element("img", { src: red }), element("p", { style: `background: url(${red})` })];
  const row = [
    element("img", { src: `${CDN}/unused.svg`, srcset: `${red} 1x, ${CDN}/large.svg 2x` }),
    element("video", { poster: red }),
    svg("svg", {}, svg("image", { "xlink:href": red })),
    svg("svg", {}, svg("use", { href: `${CDN}/sprite.svg#cart` })),
    element("p", { class: "imported" }),
    changed,
    restyled,
  ];
  const body = element("body", {}, ...row);
  const head = element("head", {}, element("link", { rel: "stylesheet", href: `${CDN}/css/site.css` }));
  const picture = element("picture", {}, element("source", { srcset: red }), element("img", { src: `${CDN}/unused.svg` }));
  const attributes = [
    // As rrweb reports a change to a script that it left out.
    { id: -2, attributes: { type: "text/html" } },
    { id: changed.id, attributes: { src: `${CDN}/blue.svg` } },
    { id: restyled.id, attributes: { style: { "background-image": `url("${CDN}/blue.svg")` } } },
  ];
  const sprite = `<linearGradient id="paint"><stop stop-color="lime"/></linearGradient>
    <symbol id="cart"><rect width="40" height="40" fill="url(#paint)"/></symbol>`;
  const events = [
    ...snapshot(0, documentOf(body, head)),
    mutation(500, { attributes, adds: added(body, [picture]) }),
    asset(900, { url: `${CDN}/css/site.css`, _cssText: `@import "more.css" screen; @import url(print.css) print; ${ROW}` }),
    asset(900, { url: `${CDN}/css/more.css`, _cssText: `.imported { background: url(../blue.svg); font-family: Shop }
      .imported::after { content: "." } @font-face { font-family: Shop; src: url('shop.woff2') }` }),
    asset(900, { url: `${CDN}/css/print.css`, _cssText: ".imported { background: black }" }),
    asset(900, { url: `${CDN}/css/shop.woff2`, _dataUrl: `data:font/woff2;base64,${FONT.toString("base64")}` }),
    asset(900, { url: red, _dataUrl: asData(square("red")) }),
    asset(900, { url: `${CDN}/blue.svg`, _dataUrl: asData(square("blue")) }),
    asset(900, { url: `${CDN}/sprite.svg`, _dataUrl: asData(drawing(sprite)) }),
  ];
  await open(recordingOf(events));
  const first = [RED, RED, RED, LIME, BLUE, RED, RED];
  const last = [RED, RED, RED, LIME, BLUE, BLUE, BLUE, RED];
  expect(await player.savedColours(...places(7))).toEqual(first);
  await player.button("Play").click();
  await expect(player.replay.locator("picture")).toBeVisible();
  expect(await player.savedColours(...places(8))).toEqual(last);
  await player.seek(100);
  expect(await player.savedColours(...places(7))).toEqual(first);
  await player.seek(600);
  expect(await player.savedColours(...places(8))).toEqual(last);
  await expect(player.screen).not.toContainText("could not be played");
  await expect(player.button(/assets? blocked/)).toBeHidden();
});

test("a release gives what a recording lacks, and the rest is a box of its size", async ({ page, player, open, server, projectId }) => {
  const files = { "site.css": `${ROW} p { background: url(tile.svg) }`, "tile.svg": square("blue"), "logo.svg": square("red") };
  for (const [name, text] of Object.entries(files))
    await server.admin.call("releases.uploadAsset", { projectId, release: "1.0", url: `${CDN}/${name}`, fileBase64: btoa(text) });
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
  const sizes = await player.replay.locator("div img").evaluateAll((all) => all.map((it) => [it.clientWidth, it.clientHeight]));
  expect(sizes).toEqual([[90, 60], [120, 70]]);
  await player.button("2 assets blocked").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([`image ${CDN}/jo.svg`, `image ${CDN}/missing.svg`]);
});

test("a canvas shows its last picture if the policy keeps it, and else a box", async ({ player, open, server, projectId }) => {
  const painted = () => {
    const canvas = element("canvas", { width: "40", height: "40", _canvas: asData(square("red")) });
    const change = (atMs: number, attributes: object) => mutation(atMs, { attributes: [{ id: canvas.id, attributes }] });
    const page = snapshot(0, documentOf(element("body", { style: "margin: 0" }, canvas)));
    return recordingOf([...page, change(300, { _canvas: asData(square("blue")) }), change(600, { style: "border: 0" })]);
  };
  await open(painted());
  await expect(player.button("1 asset blocked")).toBeVisible();
  expect(await player.savedColours(...places(1))).not.toEqual([RED]);

  await server.admin.call("policies.set", { projectId, source: "[media]\ncanvas = true" });
  await open(painted());
  expect(await player.savedColours(...places(1))).toEqual([RED]);
  for (const atMs of [400, 700]) {
    await player.seek(atMs);
    expect(await player.savedColours(...places(1))).toEqual([BLUE]);
  }
  await expect(player.button(/assets? blocked/)).toBeHidden();
});

test("stylesheets that import each other without end do not stop the replay", async ({ player, open }) => {
  const sheets = Array.from({ length: 12 }, (_, index) => `${CDN}/${index}.css`);
  const _cssText = `${sheets.map((url) => `@import "${url}";`).join("")} h1 { color: rgb(0, 0, 255) }`;
  const head = element("head", {}, element("link", { rel: "stylesheet", href: sheets[0] }));
  const page = snapshot(0, documentOf(element("body", {}, element("h1", {}, "Cart")), head));
  await open(recordingOf([...page, ...sheets.map((url) => asset(0, { url, _cssText }))]));
  await expect(player.replay.getByRole("heading")).toHaveCSS("color", "rgb(0, 0, 255)");
});
