import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { createRequire } from "node:module";
import type { Recording } from "@playhead/recording";
import { expect, test } from "vitest";
import { assetIn } from "../src/assets/events";
import type { CaptureOptions } from "../src/playwright";
import { answer, capturing, coverageOf, dataOf, newPage, recordingPage, redirect, serve, useBrowser } from "./harness";

useBrowser();

const FONT = readFileSync(
  createRequire(import.meta.url).resolve("@fontsource-variable/inter/files/inter-latin-wght-normal.woff2"),
);
const svg = (note: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><desc>${note}</desc></svg>`;
const image =
  (headers = {}): RequestListener =>
  (request, response) =>
    response.writeHead(200, { "content-type": "image/svg+xml", ...headers }).end(svg(request.url.split("?")[0]));
const font: RequestListener = (_, response) =>
  response.writeHead(200, { "access-control-allow-origin": "*" }).end(FONT);
const images = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, image()]));

const assetsOf = ({ events }: Recording) => events.flatMap((event) => assetIn(event) ?? []);
const pathsOf = (assets: { url: string }[]) =>
  assets.map(({ url }) => url.replace(/^(blob:)?http:..[^/]*/, "$1")).sort();
const withContent = (recording: Recording) => assetsOf(recording).filter((it) => it._dataUrl || it._cssText);

/** A signed-in visitor loads the page twice. */
async function visit(routes, options: CaptureOptions = {}) {
  const [url, page] = await Promise.all([serve(routes), newPage()]);
  await page.context().addCookies([{ name: "visitor", value: "7", url }]);
  const capture = await capturing(page, { url, ...options });
  for (let loads = 0; loads < 2; loads++) await page.goto(url, { waitUntil: "networkidle" });
  return capture.stop();
}

test("the fonts, images and foreign stylesheets that a page uses are recorded, each once", async () => {
  const other = await serve({
    "/css/site.css": answer("text/css", `@import "more.css"; p { font-family: Shop; background: url(../tile.svg) }`),
    "/css/more.css": answer(
      "text/css",
      `@font-face { font-family: Shop; src: url(shop.woff2) } b { background: url(unused.svg) }`,
    ),
    "/css/shop.woff2": font,
    ...images("/tile.svg"),
  });
  const recording = await visit({
    "/": `<link rel="stylesheet" href="${other.replace("127.0.0.1", "localhost")}/css/site.css"><link rel="stylesheet" href="own.css">
      <p>Text</p><img src="logo.svg"><img src="img/small.svg" srcset="img/one.svg 1x, img/two.svg 2x">
      <picture><source srcset="img/wide.svg"><img src="img/narrow.svg"></picture><video poster="img/poster.svg"></video>
      <svg><use href="img/sprite.svg#cart" /></svg><iframe src="framed"></iframe>`,
    "/framed": `<img src="img/framed.svg">`,
    "/own.css": answer("text/css", "p { margin: 0 }"),
    ...images(
      "/logo.svg",
      ..."small one two wide narrow poster sprite framed".split(" ").map((it) => `/img/${it}.svg`),
    ),
  });
  const assets = withContent(recording);
  expect(pathsOf(assets)).toEqual([
    ...["/css/more.css", "/css/shop.woff2", "/css/site.css", "/img/framed.svg", "/img/one.svg", "/img/poster.svg"],
    ...["/img/sprite.svg", "/img/wide.svg", "/logo.svg", "/tile.svg"],
  ]);
  const contentOf = (name: string) => assets.find(({ url }) => url.endsWith(name))._dataUrl.split(",")[1];
  expect(contentOf("shop.woff2")).toBe(FONT.toString("base64"));
  expect(atob(contentOf("logo.svg"))).toBe(svg("/logo.svg"));
  expect(coverageOf(recording).assets).toBeUndefined();
});

const PERSONAL = {
  "/": `<img src="img/signed-in.svg"><img src="img/greeting.svg"><img src="img/private.svg"><img src="img/varies.svg">
    <img src="uploads/scan.svg"><img src="img/jo.svg" class="avatar"><img src="img/signed.svg?expires=1&key=2">
    <img src="img/moved.svg"><img src="img/public.svg"><img id="chosen">
    <div class="secret"><img src="img/masked.svg"><p style="background: url(img/behind.svg)">Text</p></div>
    <picture><source srcset="img/source.svg"><img class="secret"></picture><a href="img/masked.svg">Open</a>
    <script>chosen.src = URL.createObjectURL(new Blob(['${svg("chosen")}'], { type: "image/svg+xml" }))</script>`,
  "/img/signed-in.svg": (request, response) =>
    (request.headers.cookie ? image() : answer("text/plain", "", 401))(request, response),
  "/img/greeting.svg": (request, response) =>
    answer("image/svg+xml", svg(request.headers.cookie ?? "anybody=0"))(request, response),
  "/img/private.svg": image({ "cache-control": "private, max-age=60" }),
  "/img/varies.svg": image({ vary: "Accept, Cookie" }),
  "/img/moved.svg": redirect("/uploads/scan.svg"),
  ...images("/uploads/scan.svg", ..."jo signed public masked behind source".split(" ").map((it) => `/img/${it}.svg`)),
};
const WITHHELD = ["greeting", "jo", "moved", "private", "signed-in", "signed", "varies"].map((it) => `/img/${it}.svg`);
const plain = (paths: string[]) => [...new Set(paths.map((path) => path.replace(/\?.*|(?<=^blob:).*/, "")))];

test("of an image that may be personal only the size is recorded, and nothing of one in a masked region", async () => {
  const recording = await visit(PERSONAL, { masked: ".secret" });
  expect(pathsOf(withContent(recording))).toEqual(["/img/public.svg"]);
  const sized = assetsOf(recording).filter(({ width, height }) => width === 40 && height === 30);
  expect(plain(pathsOf(sized)).sort()).toEqual([...WITHHELD, "/img/public.svg", "/uploads/scan.svg", "blob:"].sort());
  // Asking again without credentials leaves no trace in the page.
  expect(dataOf(recording, "network", { status: 401 })).toEqual([]);
});

test("personal images are sent on request and marked, but never with masked text", async () => {
  const options = { masked: ".secret", pictures: { personalImages: true } };
  const assets = withContent(await visit(PERSONAL, options));
  expect(plain(pathsOf(assets.filter((it) => it.isPersonal)))).toEqual([...WITHHELD, "/uploads/scan.svg", "blob:"]);
  expect(pathsOf(assets.filter((it) => !it.isPersonal))).toEqual(["/img/public.svg"]);
  const masked = await visit(PERSONAL, { ...options, privacy: { maskText: true } });
  expect(pathsOf(withContent(masked))).toEqual(["/img/public.svg"]);
});

test("what was loaded before the start is recorded, if anybody can load it", async () => {
  const style = `<style>@font-face { font-family: Shop; src: url(shop.woff2) } p { font-family: Shop }</style><p>Text</p>`;
  const [url, page] = await Promise.all([
    serve({ ...PERSONAL, "/": style + PERSONAL["/"], "/shop.woff2": font }),
    newPage(),
  ]);
  await page.context().addCookies([{ name: "visitor", value: "7", url }]);
  await page.goto(url, { waitUntil: "networkidle" });
  const recording = await (await capturing(page, { masked: ".secret" })).stop();
  const assets = withContent(recording);
  expect(pathsOf(assets)).toEqual(["/img/greeting.svg", "/img/public.svg", "/shop.woff2"]);
  // Only the lengths can be compared, so it is what anybody gets that is kept.
  expect(assets.find(({ url }) => url.includes("greeting"))._dataUrl).toContain(btoa(svg("anybody=0")));
});

test("a server whose answer a test has mocked is not asked", async () => {
  const asked: string[] = [];
  const [url, page] = await Promise.all([
    serve({
      "/": `<img src="logo.svg">`,
      "/logo.svg": (request, response) => (asked.push(request.url), response.end()),
    }),
    newPage(),
  ]);
  await page.route("**/logo.svg", (route) => route.fulfill({ contentType: "image/svg+xml", body: svg("mock") }));
  const capture = await capturing(page, { url });
  await page.goto(url, { waitUntil: "networkidle" });
  expect(assetsOf(await capture.stop())).toEqual([{ url: `${url}/logo.svg`, width: 40, height: 30 }]);
  expect(asked).toEqual([]);
});

test("another server is not asked for what a service worker answered", async () => {
  const asked: string[] = [];
  const other = await serve({ "/logo.svg": (request, response) => (asked.push(request.url), response.end()) });
  const worker = `addEventListener("fetch", (event) => event.request.url.endsWith(".svg") &&
    event.respondWith(new Response('${svg("worker")}', { headers: { "content-type": "image/svg+xml" } })))`;
  const routes = {
    "/": "",
    "/shown": `<img src="${other}/logo.svg">`,
    "/worker.js": answer("text/javascript", worker),
  };
  const [url, page] = await Promise.all([serve(routes), newPage()]);
  await page.goto(url);
  await page.evaluate(`navigator.serviceWorker.register("worker.js"); navigator.serviceWorker.ready.then(() => {})`);
  const capture = await capturing(page);
  await page.goto(`${url}/shown`);
  expect(assetsOf(await capture.stop())).toEqual([{ url: `${other}/logo.svg`, width: 40, height: 30 }]);
  expect(asked).toEqual([]);
});

test.each([false, true])(
  "an inline image that may be personal leaves the markup (sent: %s)",
  async (personalImages) => {
    const inline = (note: string) => `data:image/svg+xml;base64,${btoa(svg(note))}`;
    const [icon, ...personal] = ["icon", "x".repeat(10_000), "face", "chosen"].map(inline);
    const html = `<img src="${icon}"><img src="${personal[0]}"><img src="${personal[1]}" class="avatar">
    <input type="file"><img id="shown"><p id="behind"></p>
    <script>onchange = ({ target }) => Object.assign(new FileReader(), { onload() {
      shown.src = this.result;
      behind.style.backgroundImage = "url(" + this.result + ")";
      document.body.append(document.images[0].cloneNode());
    } }).readAsDataURL(target.files[0])</script>`;
    const { page, stop, seen } = await recordingPage(html, { pictures: { personalImages } });
    const buffer = Buffer.from(svg("chosen"));
    await page.locator("input").setInputFiles({ name: "scan.svg", mimeType: "image/svg+xml", buffer });
    await seen("replay", { type: 5 }, personalImages ? 6 : 3);
    const recording = await stop();

    const markup = JSON.stringify(dataOf(recording, "replay").filter(({ type }) => type !== 5));
    expect(markup.match(/data:image[^"\\)]*/g)).toEqual([icon, icon]);
    const sized = assetsOf(recording).filter(({ width, height }) => width === 40 && height === 30);
    expect(sized.filter(({ url }) => markup.includes(`"src":"${url}"`))).toHaveLength(3);
    const sent = personal.map((_dataUrl, index) => ({ url: sized[index].url, _dataUrl, isPersonal: true }));
    expect(withContent(recording)).toEqual(personalImages ? sent : []);
  },
);

test("assets that do not fit are left out and said to be, and end nothing", async () => {
  const routes = {
    "/": `<img src="logo.svg"><img src="img/large.svg">`,
    "/img/large.svg": answer("image/svg+xml", svg("x".repeat(9000))),
  };
  const recording = await visit({ ...routes, ...images("/logo.svg") }, { limits: { maxAssetBytes: 5000 } });
  expect(pathsOf(withContent(recording))).toEqual(["/logo.svg"]);
  expect(coverageOf(recording).assets).toBe("partial: Some images, fonts or stylesheets did not fit in 5000 bytes.");
  expect(dataOf(recording, "replay", { type: 2 })).toHaveLength(2);
});

test("a canvas is recorded only on request, when it changes, and not in a masked region", async () => {
  const picturesWith = async (options: CaptureOptions, count: number) => {
    const html = `<canvas></canvas><div class="secret"><canvas></canvas></div><canvas class="secret"></canvas>`;
    const [url, page] = await Promise.all([serve({ "/": html }), newPage()]);
    await page.goto(url);
    const capture = await capturing(page, { masked: ".secret", ...options });
    for (const side of [1, 2]) {
      await page.evaluate(
        `document.querySelectorAll("canvas").forEach((it) => it.getContext("2d").fillRect(0, 0, ${side * 50}, 50))`,
      );
      await (count ? capture.seen("replay", { type: 3 }, side) : page.waitForTimeout(600));
    }
    return dataOf(await capture.stop(), "replay", { type: 3 }).flatMap(({ data }) => data.attributes);
  };
  expect(await picturesWith({}, 0)).toEqual([]);
  const pictures = await picturesWith({ pictures: { canvas: true } }, 2);
  const first = { id: pictures[0].id, attributes: { _canvas: expect.stringMatching(/^data:image\/webp;base64,/) } };
  expect(pictures).toEqual([first, first]);
  expect(pictures[0]).not.toEqual(pictures[1]);
});
