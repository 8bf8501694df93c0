import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";

const FRAME_MS = 16;

/** Uses a page at a person's pace. */
export class Hand {
  private at = { x: 900, y: 110 };

  constructor(private readonly page: Page) {}

  /** Along a slight arc, slow at both ends. */
  async moveTo(target: Locator): Promise<void> {
    const box = await target.boundingBox();
    if (!box) throw new Error(`${target} is not visible`);
    const [from, to] = [this.at, { x: box.x + box.width * 0.6, y: box.y + box.height * 0.55 }];
    const distance = Math.hypot(to.x - from.x, to.y - from.y);
    const [began, lengthMs] = [performance.now(), 200 + distance * 0.6];
    for (let part = 0; part < 1; await sleep(FRAME_MS)) {
      part = Math.min(1, (performance.now() - began) / lengthMs);
      const eased = part * part * (3 - 2 * part);
      const arc = Math.sin(part * Math.PI) * distance * 0.06;
      await this.page.mouse.move(from.x + (to.x - from.x) * eased, from.y + (to.y - from.y) * eased - arc);
    }
    this.at = to;
  }

  /** Wherever the pointer is. */
  async press(): Promise<void> {
    await this.page.mouse.down();
    await sleep(50);
    await this.page.mouse.up();
  }

  async click(target: Locator): Promise<void> {
    await this.moveTo(target);
    await sleep(100);
    await this.press();
  }

  async type(field: Locator, text: string): Promise<void> {
    await this.click(field);
    await this.page.keyboard.type(text, { delay: 45 });
  }
}
