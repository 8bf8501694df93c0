import type { Box } from "@playhead/recording";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { checkedBoxes, vouchedBy } from "../src";
import { digestOf } from "../src/boxes/digest";
import { recordingPage, useBrowser } from "./harness";

useBrowser();

// Whatever must be filled is red, and whatever must stay is blue.
const STYLE = `<style>
  body { font: 16px sans-serif; color: blue } input, select, textarea { color: blue; border: 0; background: none }
  ::placeholder { color: blue } .red, .red * { color: red; fill: red }
</style>`;
const SECRET = "ada@example.com";
const RED = `<span class="red">${SECRET}</span>`;

/** Counts the red and the blue pixels of a picture, before and after the boxes that the server would fill. */
async function inkOf(page: Page, png: Buffer, boxes: Box[]) {
  const filled = boxes.filter(({ digest }) => digest === undefined || digest === digestOf(SECRET));
  return page.evaluate(
    async ([base64, rects]) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))]));
      const { width, height } = image;
      const context = new OffscreenCanvas(width, height).getContext("2d");
      const count = () => {
        const [{ data }, ink] = [context.getImageData(0, 0, width, height), { red: 0, blue: 0 }];
        for (let at = 0; at < data.length; at += 4) {
          if (data[at] - data[at + 2] > 120) ink.red++;
          if (data[at + 2] - data[at] > 120) ink.blue++;
        }
        return ink;
      };
      context.drawImage(image, 0, 0);
      const before = count();
      for (const [x, y, w, h] of rects) context.fillRect(x * width - 2, y * height - 2, w * width + 4, h * height + 4);
      return { before, after: count() };
    },
    [png.toString("base64"), filled.flatMap(({ rects }) => rects)] as const,
  );
}

async function shot(html: string, options = {}, prepare?: (page: Page) => Promise<unknown>) {
  const capture = await recordingPage(STYLE + html, options);
  const cdp = await capture.page.context().newCDPSession(capture.page);
  await prepare?.(capture.page);
  const { picture, boxes } = await capture.withBoxes(() => cdp.send("Page.captureScreenshot"));
  const vouched = vouchedBy((await capture.stop()).events)(boxes);
  return { boxes: vouched, ...(await inkOf(capture.page, Buffer.from(picture.data, "base64"), vouched)) };
}

async function expectOnlyRedFilled(...input: Parameters<typeof shot>) {
  const { before, after } = await shot(...input);
  expect(Math.min(before.red, before.blue)).toBeGreaterThan(20);
  expect(after).toEqual({ red: 0, blue: before.blue });
}

test("a digest is FNV-1a over code units", () => {
  expect(["", "a", "foobar"].map(digestOf)).toEqual([0x811c9dc5, 0xe40c292c, 0xbf9cf968]);
});

test.each(
  Object.entries({
    "wrapped text": `<div style="width: 60px; word-break: break-all">${RED}</div>`,
    "turned text": `<div style="rotate: 20deg; width: 200px; margin: 60px">${RED}</div>`,
    "text that escapes a clipping ancestor": `<div style="overflow: hidden; height: 0">
      <div style="position: absolute; top: 200px">${RED}</div><div style="position: fixed; top: 300px">${RED}</div></div>`,
    "a popover in a transparent box": `<div style="opacity: 0"><div popover id="p">${RED}</div></div>
      <script>p.showPopover()</script>`,
    "an open shadow root and its slot": `<div class="red"><template shadowrootmode="open"><p>${SECRET}</p><slot></slot>
      </template>${SECRET}</div>`,
    "a closed shadow root": `<x-y class="red"></x-y><script>customElements.define("x-y", class extends HTMLElement {
      constructor() { super(); this.attachShadow({ mode: "closed" }).append("hidden away") } })</script>`,
    "nodes that were made in a frame": `<iframe id="f" hidden></iframe><script>const d = f.contentDocument.createElement("div");
      d.attachShadow({ mode: "open" }).append("${SECRET}"); d.className = "red"; document.body.append(d)</script>`,
    "a frame": `<iframe srcdoc="<p style='color: red'>in a frame"></iframe>`,
    "SVG text": `<svg class="red"><defs><text id="t" y="70">used</text></defs><text y="20">${SECRET}</text><use href="#t"/></svg>`,
    "a canvas": `<canvas id="c"></canvas><script>const x = c.getContext("2d"); x.fillStyle = "red"; x.fillRect(0, 0, 99, 99)</script>`,
    "masked fields": `<p class="red"><input value="typed"><textarea>typed</textarea><select><option>chosen</select></p>
      <p><input placeholder="Your name"><input type="submit" value="Send"></p><div class="red" contenteditable>typed</div>`,
    "generated content": `<style>b::after { content: attr(title) } i { position: relative }
      i::before { content: attr(title); position: absolute; top: 90px; left: 300px; transform: translateX(-50%) }</style>
      <p class="red"><b title="${SECRET}"></b><i title="${SECRET}"></i></p>`,
    "the alt of a broken image": `<img class="red" src="/missing" alt="${SECRET}">`,
    "a token that capture masks": `<p class="red">Bearer 9f8Zk2LmQ7xT4vB1nR6sW3yH</p>`,
  }),
)("the boxes cover %s, and spare other text", (_, html) => expectOnlyRedFilled(`<p>Ordinary text</p>${html}`));

test("text that is not seen blackens nothing", () =>
  expectOnlyRedFilled(`<p>${RED}</p><div style="overflow: hidden; height: 0">${RED}</div><p>Under a clip</p>
    <div style="position: absolute; visibility: hidden">${RED}</div><p>Under hidden text</p>
    <div style="position: absolute; opacity: 0">${RED}</div><p>Under transparent text</p>
    <details><summary>More</summary>${RED}<p>${RED}</p></details><p>Under closed details</p>`));

test("unmasked fields are told by their texts, and a password never is", async () => {
  const html = `<p><input value="plain"><select><option value="1">Plain</select></p><p class="red"><input value="${SECRET}">
    <select><option value="2">${SECRET}</select><input type="password" value="hunter2hunter2"></p>`;
  await expectOnlyRedFilled(html, { privacy: { maskInputs: false } });
  const capture = await recordingPage(html, { privacy: { maskInputs: false } });
  const { boxes } = await capture.withBoxes(async () => {});
  expect(boxes.map(({ digest }) => digest)).not.toContain(digestOf("hunter2hunter2"));
});

test("the browser's complaint about a field is filled, since it quotes the value", async () => {
  const { page, withBoxes } = await recordingPage(`<input id="f" type="email" value="ada" style="margin-top: 200px">`);
  await page.evaluate("f.reportValidity()");
  const rects = (await withBoxes(async () => {})).boxes.flatMap(({ digest, rects }) => (digest ? [] : rects));
  expect(rects.some(([x, y, width, height]) => x === 0 && width > 0.45 && y + height > 0.55)).toBe(true);
});

test("a masked region is filled, with what overflows it", () =>
  expectOnlyRedFilled(`<p>Ordinary</p><div class="red" style="width: 20px; white-space: nowrap">far too long</div>`, {
    masked: ".red",
  }));

test.each([
  ["a pinch", "Emulation.setPageScaleFactor", { pageScaleFactor: 2.5 }],
  ["a phone", "Emulation.setDeviceMetricsOverride", { width: 400, height: 700, deviceScaleFactor: 3, mobile: true }],
] as const)("the boxes fit the picture after a scroll and %s", (_, method, input) =>
  expectOnlyRedFilled(
    `<style>::-webkit-scrollbar { width: 30px }</style>
    <div style="margin: 900px 0 3000px 600px; font-size: 30px"><p>Ordinary</p><p id="s">${RED}</p></div>`,
    {},
    async (page) => {
      await (await page.context().newCDPSession(page)).send(method, input);
      await page.evaluate(`s.scrollIntoView({ block: "center", inline: "center" })`);
      await page.evaluate(() => new Promise((done) => setTimeout(done, 300)));
    },
  ),
);

test("text that comes and goes around the picture has a box", async () => {
  const { page, withBoxes } = await recordingPage("<p id=p>Ordinary</p>");
  const { boxes } = await withBoxes(async () => {
    await page.evaluate(`p.textContent = "${SECRET}"`);
    await page.evaluate(`p.textContent = "Ordinary"`);
  });
  expect(boxes.map(({ digest }) => digest)).toContain(digestOf(SECRET));
});

test.each(
  Object.entries({
    scrolls: "scrollTo(0, 500), new Promise((done) => addEventListener('scroll', () => done()))",
    "moves its text": "p.animate({ translate: '300px' }, 60000), 0",
    "breaks what measures it": "Range.prototype.getClientRects = null",
    "is left": "location.reload()",
  }),
)("a picture has no boxes if the page %s", async (_, change) => {
  const { page, withBoxes } = await recordingPage("<p id=p style='height: 3000px'>Ordinary</p>");
  const loaded = () => change.includes("reload") && page.waitForEvent("load");
  expect((await withBoxes(() => Promise.all([loaded(), page.evaluate(change)]))).boxes).toBeUndefined();
});

test("a page that waits for a script has its boxes once replay has it, and none before", async () => {
  let release: () => void;
  const held = (_, response) =>
    void (release = () => response.writeHead(200, { "content-type": "text/javascript" }).end());
  const routes = { "/next": "<p>Ordinary</p><script defer src='/held.js'></script>", "/held.js": held };
  const { page, url, withBoxes } = await recordingPage("", {}, routes);
  await page.goto(`${url}/next`, { waitUntil: "commit" });
  expect((await withBoxes(async () => {})).boxes).toBeUndefined();
  const later = withBoxes(async () => {});
  release();
  expect((await later).boxes).toMatchObject([{ digest: digestOf("Ordinary") }]);
});

test("the time to measure grows no faster than the page", async () => {
  const timeFor = async (count: number) => {
    const { page, withBoxes } = await recordingPage("<span>word </span>".repeat(count) + "<p>row</p>".repeat(count));
    // The page's time on a processor, which other work on the machine does not lengthen.
    const cdp = await page.context().newCDPSession(page);
    await cdp.send("Performance.enable");
    const spent = async () =>
      (await cdp.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
    const times = [];
    for (let round = 0; round < 3; round++) {
      const before = await spent();
      expect((await withBoxes(async () => {})).boxes.length).toBeGreaterThan(100);
      times.push((await spent()) - before);
    }
    return Math.min(...times);
  };
  expect(await timeFor(16_000)).toBeLessThan(12 * (await timeFor(2000)));
});

test("boxes that the server would refuse are none", () => {
  const rect = [0, 0, 1, 1];
  expect(checkedBoxes([{ nodeId: -1, digest: 5, rects: [rect], more: 1 }])).toEqual([{ rects: [rect] }]);
  for (const answer of [null, [null], [{ rects: [[0, 0, 1]] }], [{ rects: Array(20_001).fill(rect) }]])
    expect(checkedBoxes(answer)).toBeUndefined();
});
