import { recordingOf } from "@playhead/testing";
import { documentOf, element, type Event, mutation, rrweb, snapshot, text } from "./events";
import { expect, expectAccessible, test } from "./fixtures";

function inTab(windowId: string | number, ...events: Event[]): Event[] {
  return events.map((event) => ({ ...event, data: { ...(event.data as object), windowId } }));
}

test("tabs with the same node ids are kept apart, and the one in use is shown", async ({ page, player, open }) => {
  const words = text("Cart");
  const cart = documentOf(element("body", {}, element("h1", {}, words)));
  const help = JSON.parse(JSON.stringify(cart).replace("Cart", "Help"));
  const retitled = (atMs: number, value: string) => mutation(atMs, { texts: [{ id: words.id, value }] });
  const clicked = (atMs: number) => rrweb(atMs, 3, { source: 2, type: 2, id: words.id + 1, x: 9, y: 9 });
  await open(
    recordingOf([
      ...inTab(1, ...snapshot(0, cart, "https://shop.example/cart"), retitled(1500, "Cart, changed behind")),
      ...inTab("b", ...snapshot(1000, help, "https://shop.example/help"), retitled(2000, "Help, answered")),
      ...inTab(1, clicked(3000)),
      ...inTab("b", retitled(3500, "Help, timed out")),
    ]),
  );
  const heading = player.replay.getByRole("heading");
  for (const [atMs, shown, tab, path] of [
    [500, "Cart", 1, "/cart"],
    [1700, "Help", 2, "/help"],
    [2500, "Help, answered", 2, "/help"],
    [4000, "Cart, changed behind", 1, "/cart"],
    [1000, "Help", 2, "/help"],
  ] as const) {
    await player.seek(atMs);
    await expect(heading).toHaveText(shown);
    await expect(player.screen).toContainText(`Tab ${tab} of 2Page at the playhead: https://shop.example${path}`);
  }
  await expectAccessible(page);

  await player.button("Play").click();
  await expect(player.slider).toHaveValue("4500");
  await expect(heading).toHaveText("Cart, changed behind");
});
