import type { Locator, Page } from "@playwright/test";
import { expect } from "../fixtures";
import { button } from "./page";
import type { Spot } from "./pixels";

export function editorOf(page: Page): Locator {
  return page.getByRole("dialog", { name: "Annotate" });
}

/** With one spot it is a click. */
export async function draw(page: Page, tool: string, ...spots: Spot[]) {
  await button(editorOf(page), tool).click();
  const box = await page.getByRole("application").evaluate((board) => board.getBoundingClientRect().toJSON());
  for (const [index, [x, y]] of spots.entries()) {
    await page.mouse.move(box.x + x * box.width, box.y + y * box.height);
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

export async function save(page: Page) {
  await button(editorOf(page), "Save").click();
  await expect(editorOf(page)).toHaveCount(0);
}
