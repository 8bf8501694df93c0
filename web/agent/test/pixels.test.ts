import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { RunDetail } from "@playhead/client";
import { launchChromium } from "@playhead/testing";
import { expect, onTestFinished, test } from "vitest";
import { newSite, scripted, useServer } from "./harness";

const server = useServer();
const EMAIL = "ilse.vandermolen@mailbox.org";
const LEAN = ["--without", "profile"];
/** The rows of a QR code with 25 modules a side. */
const QR_ROWS = [
  0x1fd7b7f, 0x1058541, 0x175a45d, 0x1759c5d, 0x1740e5d, 0x1054941, 0x1fd557f, 0xd700, 0x19c402f, 0x12b4f32, 0x1b7fa7c,
  0xd0c476, 0x1af02e7, 0x1608ab2, 0x7f6b14, 0x100395, 0x1cfd1fe, 0x10f18, 0x1fce554, 0x1054516, 0x17531fd, 0x17488c8,
  0x174f5ce, 0x1057046, 0x1fde6a7,
];
const MODULES = QR_ROWS.flatMap((row, y) =>
  [...row.toString(2).padStart(25, "0")].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")),
);
const QR = `<svg style="position: absolute; left: 800px; top: 300px" width="200" height="200" viewBox="0 0 25 25">
  <path d="${MODULES.join("")}"/></svg>`;
const STYLE = `<style>body { margin: 0 } p { position: absolute; left: 40px; margin: 0; font: 40px monospace }</style>`;
const ORDINARY = `${STYLE}<p style="top: 40px">Your order has left the pottery</p>`;
const line = (text: string) => `<p id="line" style="top: 160px">${text}</p>`;
/** Each lies well within its text or code. */
const PLACES = { ordinary: [48, 48, 600, 30], line: [48, 168, 600, 30], qr: [808, 308, 184, 184] };

/** Tells of each place in each picture whether it is `blank`, `filled` with one colour, or `drawn` on. */
async function read(pictures: string[]) {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  return (await browser.newPage()).evaluate(
    async ([sources, places]) => {
      const all = [];
      for (const src of sources) {
        const image = Object.assign(new Image(), { src });
        await image.decode();
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        const states = Object.entries(places).map(([name, [x, y, width, height]]) => {
          const greens = context.getImageData(x, y, width, height).data.filter((_, at) => at % 4 === 1);
          const [darkest, lightest] = [greens.sort()[0], greens.at(-1)];
          return [name, lightest - darkest > 12 ? "drawn" : darkest > 240 ? "blank" : "filled"];
        });
        all.push(Object.fromEntries(states));
      }
      return all;
    },
    [pictures, PLACES] as const,
  );
}

const ofKind = ({ manifest }: RunDetail, kind: string) => manifest.artifacts.filter((it) => it.kind === kind);
const statesOf = (run: RunDetail, kind: string) => [...new Set(ofKind(run, kind).map(({ redaction }) => redaction))];

/** The screenshots that the server has cleared, as it serves them. */
function served(run: RunDetail): Promise<string[]> {
  const cleared = ofKind(run, "screenshot").filter(({ redaction }) => redaction === "sanitized");
  const download = async ({ url, contentType }) =>
    `data:${contentType};base64,${(await server.admin.download(url)).toString("base64")}`;
  return Promise.all(cleared.map(download));
}

async function reported(folder: string): Promise<string[]> {
  return (await readFile(join(folder, "report.html"), "utf8")).match(/data:image\/(jpeg|png|webp);base64,[^"]+/g) ?? [];
}

test("an address that the events lost and a QR code are filled, in the screenshots and in the report", async () => {
  const [site, { once, folder }] = [await newSite(ORDINARY + line(EMAIL) + QR), await server.runner()];
  const run = await once({ url: site.url }, [...LEAN, "--report", "report.html", "--", "true"]);

  expect(JSON.stringify(run.recording)).not.toContain(EMAIL);
  expect([statesOf(run, "screenshot"), statesOf(run, "video")]).toEqual([["sanitized"], ["pending"]]);
  const [screenshots, inReport] = [await served(run), await reported(folder)];
  expect(inReport).toHaveLength(1);
  for (const places of await read([...screenshots, ...inReport]))
    expect(places).toEqual({ ordinary: "drawn", line: "filled", qr: "filled" });
});

test("a page with nothing to remove keeps its pixels, and its video is cleared", async () => {
  const [site, { once }] = [
    await newSite(ORDINARY + line("It will arrive in a few days, by post")),
    await server.runner(),
  ];
  const run = await once({ url: site.url }, [...LEAN, "--", "true"]);

  expect([statesOf(run, "screenshot"), statesOf(run, "video")]).toEqual([["sanitized"], ["sanitized"]]);
  for (const places of await read(await served(run)))
    expect(places).toEqual({ ordinary: "drawn", line: "drawn", qr: "blank" });
});

test("an echo that only capture knew of is filled, and keeps the video waiting", async () => {
  const field = `<input type="password" oninput="line.textContent = this.value" style="margin-top: 600px">`;
  const [site, { once }] = [await newSite(ORDINARY + line("") + field), await server.runner()];
  const code = `await call("browser_fill", { selector: "input", text: "wet-clay-4-ever-and-a-day-or-2" })`;
  const run = await once({ url: site.url }, [...LEAN, ...scripted(code)]);

  expect((await read(await served(run))).at(-1)).toEqual({ ordinary: "drawn", line: "filled", qr: "blank" });
  expect(statesOf(run, "video")).toEqual(["pending"]);
});

test("text that the replay cannot see is filled, and keeps the video waiting", async () => {
  const closed = `<script>line.attachShadow({ mode: "closed" }).append("${EMAIL}")</script>`;
  const [site, { once }] = [await newSite(ORDINARY + line("") + closed), await server.runner()];
  const run = await once({ url: site.url }, [...LEAN, "--", "true"]);

  expect((await read(await served(run))).at(-1)).toEqual({ ordinary: "drawn", line: "filled", qr: "blank" });
  expect(statesOf(run, "video")).toEqual(["pending"]);
});

test("an address that comes and goes is in no cleared screenshot", async () => {
  const blink = `<script>setInterval(() => (line.textContent = line.textContent ? "" : "${EMAIL}"), 45)</script>`;
  const [site, { once }] = [await newSite(ORDINARY + line("") + blink), await server.runner()];
  const code = `for (let step = 0; step < 12; step++) await call("browser_wait", { timeMs: 300 })`;
  const run = await once({ url: site.url }, [...LEAN, ...scripted(code)]);

  const all = await read(await served(run));
  expect(all.length).toBeGreaterThan(5);
  for (const places of all)
    expect(places).toMatchObject({ ordinary: "drawn", line: expect.stringMatching(/filled|blank/) });
});

test("text that never keeps still leaves the screenshots waiting", async () => {
  const slide = `<script>line.animate({ translate: "0 400px" }, { duration: 900, iterations: Infinity })</script>`;
  const [site, { once, folder }] = [await newSite(ORDINARY + line(EMAIL) + slide), await server.runner()];
  const run = await once({ url: site.url }, [...LEAN, "--report", "report.html", "--", "true"]);

  expect([statesOf(run, "screenshot"), await reported(folder)]).toEqual([["pending"], []]);
});

test("with `approval`, every picture waits, and the report shows none", async () => {
  const [site, { once, folder, projectId }] = [await newSite(ORDINARY), await server.runner()];
  await server.admin.call("policies.set", { projectId, source: "[media]\napproval = true", baseVersion: 0 });
  const run = await once({ url: site.url }, [...LEAN, "--report", "report.html", "--", "true"]);

  expect([statesOf(run, "screenshot"), statesOf(run, "video")]).toEqual([["pending"], ["pending"]]);
  expect(await reported(folder)).toEqual([]);
});
