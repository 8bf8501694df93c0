import type { Asset, Thread } from "@playhead/client";
import type { Recording } from "@playhead/recording";
import type { Api } from "@playhead/testing";
import { expect, type Frame, type Page } from "@playwright/test";
import { type Chrome, PROMPTLY } from "./browser";
import { awaitShots, type Shot } from "./camera";

export type { Thread };

/** Does what a user of the extension does. */
export class Tester {
  constructor(
    readonly chrome: Chrome,
    private readonly admin: Api,
  ) {}

  /** The overlay's shadow root is closed, so its frames are found by address. */
  async frame(page: Page, name: "dock" | "comment"): Promise<Frame> {
    const find = () => page.frames().find((frame) => frame.url() === `${this.chrome.origin}/${name}.html`);
    await expect.poll(() => find() !== undefined, { message: `the ${name} frame is there`, ...PROMPTLY }).toBe(true);
    return find() as Frame;
  }

  async start(page: Page, mode: "video" | "session"): Promise<void> {
    const popup = await this.chrome.openPopup(page);
    if (mode === "session") await popup.getByText("Options", { exact: true }).click();
    await popup
      .getByRole("button", { name: mode === "video" ? "Record video + session" : "Record session only" })
      .click();
    await expect((await this.frame(page, "dock")).getByRole("timer")).toBeVisible();
  }

  async press(page: Page, name: "Pause" | "Resume"): Promise<void> {
    const dock = await this.frame(page, "dock");
    await dock.getByRole("button", { name }).click();
    await expect(dock.getByRole("button", { name: name === "Pause" ? "Resume" : "Pause" })).toBeVisible();
  }

  /** Waits until the video has a new frame, or frames of that colour over `spanMs`. Gives the frames since the first wait. */
  async film(colour?: string, spanMs?: number): Promise<Shot[]> {
    return awaitShots(await this.chrome.pageAt("film.html"), "filmed", colour, spanMs);
  }

  /** Waits until Chrome gives the camera a frame of that colour, whether or not it is filming. */
  async showCamera(colour: string): Promise<void> {
    await awaitShots(await this.chrome.pageAt("film.html"), "seen", colour);
  }

  /** Waits until the dock's clock goes on, which shows that the page is being recorded. */
  async tick(page: Page): Promise<void> {
    const timer = (await this.frame(page, "dock")).getByRole("timer");
    const read = async () => {
      const text = await timer.innerText();
      return 60 * parseInt(text) + Number(/:(\d+)/.exec(text)?.[1]);
    };
    const from = await read();
    await expect.poll(read, { intervals: [100] }).toBeGreaterThan(from);
  }

  /** Right-clicks near the upper right corner. */
  async openEditor(page: Page): Promise<Frame> {
    const [width, height] = await page.evaluate(() => [innerWidth, innerHeight] as const);
    await page.mouse.click(width * 0.75, height * 0.25, { button: "right" });
    const editor = await this.frame(page, "comment");
    await expect(editor.getByRole("img", { name: "The page, with your point" })).toBeVisible();
    return editor;
  }

  async comment(page: Page, body: string, choice: "Save" | "Cancel" = "Save"): Promise<void> {
    const editor = await this.openEditor(page);
    await editor.getByLabel("Comment", { exact: true }).fill(body);
    await this.clickAway(editor, choice);
  }

  async stop(page: Page): Promise<Page> {
    const before = this.chrome.context.pages();
    await this.clickAway(await this.frame(page, "dock"), "Stop & review");
    return this.review(before);
  }

  /** For a button whose frame then goes, and may never acknowledge the click. */
  async clickAway(frame: Frame, name: string): Promise<void> {
    const { mouse } = frame.page();
    await frame.getByRole("button", { name }).hover();
    await mouse.down();
    mouse.up().catch(() => {});
    await expect.poll(() => frame.isDetached(), { message: `${name} closes its frame`, ...PROMPTLY }).toBe(true);
  }

  async review(except: Page[] = []): Promise<Page> {
    const review = await this.chrome.pageAt("review.html", except);
    await expect(review.getByRole("tab", { name: "Everything" })).toBeVisible();
    return review;
  }

  async send(review: Page, body = "The checkout fails") {
    await review.getByLabel("What went wrong?").fill(body);
    await review.getByRole("button", { name: "Send", exact: true }).click();
    return this.sent(review);
  }

  /** What the server has, once the review page says so. */
  async sent(review: Page): Promise<{ thread: Thread; recording: Recording }> {
    const link = review.getByRole("link", { name: "Open the thread" });
    await expect(link.or(review.getByRole("alert"))).toBeVisible();
    expect(await review.getByRole("alert").allInnerTexts()).toEqual([]);
    const threadId = (await link.getAttribute("href"))?.split("/").at(-1);
    const recordingId = new URL(review.url()).searchParams.get("id");
    const { recording } = await this.admin.call("recordings.get", { recordingId });
    return { thread: await this.admin.call("threads.get", { threadId }), recording };
  }

  /** Every version, once the server has finished with them. */
  async assetsOf({ id: threadId }: Thread): Promise<Asset[]> {
    const list = async () => (await this.admin.call("assets.list", { threadId })).items;
    await expect.poll(async () => (await list()).map(({ redaction }) => redaction)).not.toContain("sanitizing");
    return list();
  }

  /** The HTTP status that a new share link gets for each asset. */
  async sharedStatuses({ id: threadId }: Thread, assets: Asset[]): Promise<number[]> {
    const { token } = await this.admin.call("shares.create", { threadId });
    const headers = { authorization: `Bearer ${token}` };
    return Promise.all(assets.map(async ({ url }) => (await fetch(this.admin.url + url, { headers })).status));
  }

  download(asset: Asset | undefined): Promise<Buffer> {
    return this.admin.download(`${asset?.url}`);
  }
}

export const videoTickOf = (review: Page) => review.getByRole("checkbox", { name: "I have watched the whole video" });
export const imagesTickOf = (review: Page) => review.getByRole("checkbox", { name: "I have looked at every image" });

export function dataOf(recording: Recording, type: string, fields: object = {}): Record<string, unknown>[] {
  const all = recording.events
    .filter((event) => event.type === type)
    .map(({ data }) => data as Record<string, unknown>);
  return all.filter((data) => Object.entries(fields).every(([name, value]) => data[name] === value));
}

export const snapshotsOf = (recording: Recording) => dataOf(recording, "replay", { type: 2 });
export const coverageOf = (recording: Recording, name: string) =>
  recording.coverage.find(({ channel }) => channel === name);
export const logsOf = (recording: Recording) => dataOf(recording, "console").map(({ args }) => (args as unknown[])[0]);
