// Playwright drives only its own build of Firefox, so these tests use Puppeteer and the system's.

import type { Recording } from "@playhead/recording";
import { type Api, type Server, withFirefox } from "@playhead/testing";
import { test as base, expect } from "@playwright/test";
import type { Browser, Page } from "puppeteer-core";
import { serverFixture } from "../fixtures";
import { coloursAt } from "./colours";
import {
  BLUE,
  CANVAS_SIZES,
  canvasRecording,
  canvasSizes,
  DRAWN_COLOURS,
  DRAWN_MS,
  drawnRecording,
  KEEPS_CANVAS,
  places,
} from "./drawn";
import { FRAMED_COLOURS, FRAMED_MS, FRAMED_PLACES, FRAMED_STATES, framedRecording, framedState } from "./framed";
import {
  CHANGED_MS,
  HEADINGS,
  hostileHeadings,
  hostileRecording,
  PLACES,
  ran,
  REFRESHED_MS,
  unguardedPlayer,
} from "./hostile";
import { listen, listenBefore } from "./listeners";
import { HIDDEN_MS, restlessRecording, restlessState, SETTLED_MS, SETTLED_STATE } from "./restless";

class Viewer {
  constructor(
    readonly page: Page,
    private readonly admin: Api,
  ) {}

  async open(recording: Recording, atMs: number, { origin = this.admin.url, policy = "" } = {}): Promise<void> {
    const projectId = await this.admin.newProject();
    if (policy) await this.admin.call("policies.set", { projectId, source: policy });
    await this.admin.upload(recording, { projectId });
    await this.page.goto(`${origin}/recordings/${recording.id}?t=${atMs}#key=${this.admin.key}`);
    await this.page.waitForSelector("[data-built]");
  }

  press(name: string): Promise<void> {
    return this.page.locator(`::-p-xpath(//button[@aria-label="${name}" or normalize-space()="${name}"])`).click();
  }

  async seek(atMs: number): Promise<void> {
    await this.page.$eval(
      "input[aria-label=Seek]",
      (slider, value) => {
        // React takes no notice of a value that is set through the element itself.
        Reflect.set(HTMLInputElement.prototype, "value", value, slider);
        slider.dispatchEvent(new Event("input", { bubbles: true }));
      },
      atMs,
    );
    await this.page.waitForSelector(".stage[aria-busy=false]");
  }

  text(): Promise<string> {
    return this.page.$eval("body", (body) => body.innerText);
  }

  /** Saves the frame, and gives the colours of the image that the thread then shows. */
  async savedColours(places: [number, number][]): Promise<number[][]> {
    await this.press("Save frame");
    const image = await this.page.waitForSelector("img[src^='blob:'], img[src*='/api/']");
    const src = await image?.evaluate((it) => it.src);
    return this.page.evaluate(coloursAt, { src: src ?? "", places });
  }
}

const test = base.extend<{ viewer: Viewer }, { firefox: Browser; server: Server }>({
  server: serverFixture,
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  firefox: [({}, use) => withFirefox(use), { scope: "worker", timeout: 120_000 }],
  viewer: async ({ firefox, server }, use) => {
    const page = await firefox.newPage();
    await page.setViewport({ width: 1440, height: 900 });
    await use(new Viewer(page, server.admin));
    await page.close();
  },
});

test("in Firefox, a moment is the same whether it is opened, sought or played to", async ({ viewer }) => {
  const expectSettled = (way: string) =>
    expect.poll(() => viewer.page.evaluate(restlessState), way).toEqual(SETTLED_STATE);
  await viewer.open(restlessRecording(), SETTLED_MS);
  await expectSettled("opened");
  await viewer.seek(HIDDEN_MS);
  expect(await viewer.page.evaluate(restlessState)).not.toHaveProperty("added");
  await viewer.seek(SETTLED_MS);
  await expectSettled("sought back, and then on");
  await viewer.seek(0);
  await viewer.press("Play");
  await expectSettled("played");
});

test("in Firefox, frames within frames are shown, and are in a saved frame", async ({ viewer }) => {
  const shown = () => expect.poll(() => viewer.page.evaluate(framedState));
  await viewer.open(framedRecording(), 0);
  await viewer.press("Play");
  await shown().toEqual(FRAMED_STATES.changed);
  await viewer.press("Pause");
  for (const moment of ["navigated", "attached", "changed"] as const) {
    await viewer.seek(FRAMED_MS[moment]);
    await shown().toMatchObject(FRAMED_STATES[moment]);
  }
  expect(await viewer.savedColours(FRAMED_PLACES)).toEqual(FRAMED_COLOURS.changed);
  expect(await viewer.text()).not.toMatch(/could not be played|assets? blocked/);
});

test("in Firefox, assets and canvases are shown, and are in a saved frame", async ({ viewer }) => {
  await viewer.open(drawnRecording(), DRAWN_MS.last);
  expect(await viewer.savedColours(places(DRAWN_COLOURS.last.length))).toEqual(DRAWN_COLOURS.last);
  await viewer.open(canvasRecording(), 700, { policy: KEEPS_CANVAS });
  await expect.poll(() => viewer.page.evaluate(canvasSizes)).toEqual(CANVAS_SIZES);
  expect(await viewer.savedColours(places(1))).toEqual([BLUE]);
});

test("in Firefox, a hostile recording runs nothing and sends nothing", async ({ viewer, server }) => {
  await using remote = await listen();
  await using hinted = await listen();
  // Without the viewer's own policy, the player's guards stand alone.
  await using own = await listenBefore(server.url, "content-security-policy");
  await viewer.open(hostileRecording({ origins: [remote.url, own.url], hinted: hinted.url }), 0, { origin: own.url });
  await viewer.press("Play");
  await expect.poll(() => viewer.text()).toContain("0:02.5 / 0:02.5");
  await viewer.seek(0);
  await viewer.seek(REFRESHED_MS);
  await expect.poll(() => viewer.page.evaluate(hostileHeadings)).toEqual(HEADINGS);
  await viewer.savedColours([]);

  expect(await viewer.text()).not.toContain("could not be played");
  expect(await viewer.page.evaluate(ran)).toEqual([]);
  expect(own.paths).toContain("/api/assets.upload");
  expect(own.paths.filter((path) => /planted|\/base$/.test(path))).toEqual([]);
  expect({ remote: remote.connections, hinted: hinted.connections }).toEqual({ remote: 0, hinted: 0 });
});

test("in Firefox without the player's guards, the same recording does both", async ({ viewer: { page } }) => {
  await using origin = await listen((_, response) => response.writeHead(200, { "content-type": "text/html" }).end());
  await page.goto(origin.url);
  await page.evaluate(unguardedPlayer(hostileRecording({ origins: [origin.url], hinted: origin.url }), CHANGED_MS));
  const fetched = PLACES.flatMap((place) => ["image", "rule", "frame"].map((way) => `/planted/${place}/${way}`));
  await expect.poll(() => origin.paths).toEqual(expect.arrayContaining(fetched));
  await expect.poll(() => page.evaluate(ran)).toEqual(expect.arrayContaining(PLACES.map((it) => `${it} handler`)));
});
