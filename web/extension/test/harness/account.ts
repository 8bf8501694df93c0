import type { BoxRect } from "@playhead/recording";
import type { Page } from "@playwright/test";

export const EMAIL = "maria.keller@mailbox.org";

/** Makes it a page with an address, which the server removes, and with ordinary text. */
export function showAccount(page: Page): Promise<void> {
  return page.evaluate((email) => {
    document.body.innerHTML = `<div style="padding: 40px; font-size: 24px; line-height: 3">
      <div><span id="plain">Your basket is empty</span></div>
      <div><span id="email">${email}</span></div>
      <div><span id="news">Nothing is new</span></div>
      <input id="note" aria-label="Note" style="font: inherit">
    </div>`;
  }, EMAIL);
}

/** Where the elements with these ids are, as fractions of the viewport. */
export function areasOf(page: Page, ids: string[]): Promise<BoxRect[]> {
  return page.evaluate(
    (ids) =>
      ids.map((id): BoxRect => {
        const { x, y, width, height } = (document.getElementById(id) as Element).getBoundingClientRect();
        return [x / innerWidth, y / innerHeight, width / innerWidth, height / innerHeight];
      }),
    ids,
  );
}
