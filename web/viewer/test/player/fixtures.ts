import type { Recording } from "@playhead/recording";
import type { FrameLocator, Locator, Page } from "@playwright/test";
import { test as base, expect } from "../fixtures";
import { coloursAt } from "./colours";
import type { ColourVideo } from "./video";

export { expect, expectAccessible } from "../fixtures";

/** The parts of the player, as a reader finds them. */
export class Player {
  readonly screen: Locator;
  readonly inspector: Locator;
  readonly stage: Locator;
  readonly replay: FrameLocator;
  readonly slider: Locator;
  readonly markers: Locator;
  readonly list: Locator;
  readonly rows: Locator;
  readonly openRow: Locator;
  readonly details: Locator;
  readonly search: Locator;

  constructor(private readonly page: Page) {
    this.screen = page.getByRole("region", { name: "Player" });
    this.inspector = page.getByRole("region", { name: "Inspector" });
    this.stage = this.screen.locator(".stage");
    this.replay = page.frameLocator("[title=Replay]").frameLocator("[title='Recorded page']");
    this.slider = page.getByRole("slider", { name: "Seek" });
    this.markers = page.getByRole("toolbar", { name: "Markers" }).getByRole("button");
    this.list = page.getByRole("list", { name: "Events" });
    this.rows = this.list.getByRole("button");
    this.openRow = this.list.locator("[aria-current=true]");
    this.details = page.getByRole("region", { name: "Event details" });
    this.search = page.getByRole("searchbox", { name: "Search events" });
  }

  button(name: string | RegExp): Locator {
    return this.screen.or(this.inspector).getByRole("button", { name, exact: true });
  }

  tab(name: string): Locator {
    return this.inspector.getByRole("tab", { name });
  }

  /** Waits until the stage is there. */
  async seek(atMs: number): Promise<void> {
    await this.slider.fill(String(atMs));
    await expect(this.stage).toHaveAttribute("aria-busy", "false");
  }

  async atMs(): Promise<number> {
    return Number(await this.slider.inputValue());
  }

  /** Saves the frame, and gives the red, green and blue at these places of the image that was sent. */
  async savedColours(...places: [x: number, y: number][]): Promise<number[][]> {
    const upload = this.page.waitForRequest("**/api/assets.upload");
    await this.button("Save frame").click();
    await expect(this.screen.getByText(/^Saved the frame/)).toBeVisible();
    const { imageBase64 } = (await upload).postDataJSON();
    return this.page.evaluate(coloursAt, { src: imageBase64, places });
  }
}

interface Fixtures {
  player: Player;
  /** Uploads the recording, and opens its page. */
  open(recording: Recording, options?: { query?: string; video?: ColourVideo }): Promise<void>;
}

export const test = base.extend<Fixtures>({
  player: ({ page }, use) => use(new Player(page)),
  open: ({ page, player, server, projectId, signIn }, use) =>
    use(async (recording, { query = "", video } = {}) => {
      await signIn();
      await server.admin.upload(recording, { projectId, video: video && { ...video, redaction: "reviewed" } });
      await page.goto(`/recordings/${recording.id}?${query}`);
      await expect(player.tab("Everything")).toBeVisible();
    }),
});
