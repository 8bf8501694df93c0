import { pageEvents, recordingOf } from "@playhead/testing";
import type { Locator } from "@playwright/test";
import { brokenCheckout } from "../evidence";
import { added, clicked, documentOf, element, mutation, rrweb, snapshot, text } from "./events";
import { expect, expectAccessible, test } from "./fixtures";

const FIVE_MINUTES = { durationMs: 300_000 };
const RED_DOT =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'%3E%3Cpath d='M0 0h1v1H0' fill='red'/%3E%3C/svg%3E";

async function boxOf(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not shown`);
  return { ...box, right: box.x + box.width, bottom: box.y + box.height };
}

test("plays and pauses by click, Enter and Space, but not while typing", async ({ page, player, open }) => {
  await open(recordingOf(pageEvents("Cart", [[300, "Paying"]]), FIVE_MINUTES));
  await expect(player.replay.getByRole("heading")).toHaveText("Cart");
  expect(await page.evaluate(() => performance.getEntriesByName("playhead:first-frame").length)).toBe(1);
  const togglesBy = async (action: () => Promise<void>) => {
    await action();
    await expect(player.button("Pause")).toBeVisible();
    await action();
    await expect(player.button("Play")).toBeVisible();
  };

  await player.button("Play").click();
  await expect(player.replay.getByRole("heading")).toHaveText("Paying");
  await player.button("Pause").click();
  await togglesBy(() => player.stage.click());
  await togglesBy(() => player.button("Play or pause").press("Enter"));
  await togglesBy(() => player.button("Play or pause").press("Space"));
  await togglesBy(() => player.slider.press("Space"));
  await player.rows.first().click();
  await togglesBy(() => page.keyboard.press("Space"));
  await page.getByRole("heading", { level: 1 }).click();
  await togglesBy(() => page.keyboard.press("Space"));
  expect(await page.evaluate(() => scrollY)).toBe(0);

  await player.search.pressSequentially("a b");
  await expect(player.search).toHaveValue("a b");
  await expect(player.button("Play")).toBeVisible();
});

test("goes at the chosen speed, skips idle time, and stops at the end", async ({ page, player, open }) => {
  await page.clock.install();
  await open(recordingOf([...pageEvents("Cart"), clicked(290_000, "Pay")], FIVE_MINUTES));
  await page.clock.pauseAt(Date.now() + 3_600_000);
  const playedIn = async (ms: number): Promise<number> => {
    const from = await player.atMs();
    await player.button("Play").press("Enter");
    await page.clock.runFor(ms);
    await player.button("Pause").press("Enter");
    return (await player.atMs()) - from;
  };

  expect((await playedIn(500)) / 500).toBeCloseTo(1, 0);
  await page.getByRole("combobox", { name: "Speed" }).selectOption("4×");
  expect((await playedIn(1000)) / 1000).toBeCloseTo(4, 0);

  await player.button("Skip idle").press("Enter");
  await playedIn(100);
  expect(await player.atMs()).toBeGreaterThanOrEqual(289_000);
  expect(await player.atMs()).toBeLessThan(290_000);
  await player.button("Play").press("Enter");
  await page.clock.runFor(2000);
  await expect(page.getByRole("timer")).toHaveText("5:00.0 / 5:00.0");
  await expect(player.button("Play")).toBeVisible();
});

test("shows and saves the page as it was at any moment, forwards and back", async ({ page, player, open }) => {
  const [title, field] = [text("Cart"), element("input")];
  const block = (colour: string) => element("div", { style: `height: 600px; background: ${colour}` });
  const chart = element("canvas", { width: "80", height: "80", rr_dataURL: RED_DOT, class: "pinned" });
  const link = element("a", {
    href: "/help",
    class: "pinned",
    style: "top: 90px; padding: 9px; background: currentcolor",
  });
  const body = element("body", {}, block("#0f0"), block("#00f"), element("h1", {}, title), field, chart, link);
  const styles = element("style", { _cssText: "body { margin: 0 } .pinned { position: fixed; top: 0; left: 0 }" });
  const root = documentOf(body, element("head", {}, styles));
  const events = [
    ...snapshot(0, root),
    mutation(1000, { texts: [{ id: title.id, value: "Paying" }], adds: added(body, [element("p", {}, "Wait")]) }),
    rrweb(1500, 3, { source: 5, id: field.id, text: "blue mug", isChecked: false }),
    rrweb(2000, 3, { source: 3, id: root.id, x: 0, y: 300 }),
    rrweb(2500, 3, { source: 4, width: 400, height: 700 }),
    ...snapshot(3000, documentOf(element("body", {}, element("h1", {}, "Thanks"))), "https://shop.example/done"),
  ];
  await open(recordingOf(events), { query: "t=2000" });
  const heading = player.replay.getByRole("heading");
  const viewport = () => player.replay.locator("html").evaluate(() => [innerWidth, innerHeight, scrollY]);

  await expect(heading).toHaveText("Paying");
  await expect(player.replay.getByRole("textbox")).toHaveValue("blue mug");
  expect(await viewport()).toEqual([800, 600, 300]);
  expect(await player.savedColours([70, 70], [90, 70], [400, 290], [400, 310], [9, 99])).toEqual([
    [255, 0, 0],
    [0, 255, 0],
    [0, 255, 0],
    [0, 0, 255],
    [0, 0, 238],
  ]);

  await player.seek(2500);
  await expect.poll(viewport).toEqual([400, 700, 300]);
  await player.seek(3000);
  await expect(heading).toHaveText("Thanks");
  await expect(player.screen).toContainText("https://shop.example/done");
  await page.keyboard.press("ArrowLeft");
  await expect(player.replay.getByText("Wait")).toHaveCount(1);
  await player.seek(999);
  await expect(heading).toHaveText("Cart");
  await expect(player.replay.getByText("Wait")).toHaveCount(0);
  await expect(player.replay.getByRole("textbox")).toHaveValue("");
  expect(await viewport()).toEqual([800, 600, 0]);
});

test("has three layouts, remembers the choice, and fits a narrow window", async ({ page, player, open }) => {
  await open(brokenCheckout());
  const boxes = async () => {
    const [stage, screen, inspector] = [player.stage, player.screen, player.inspector];
    return { stage: await boxOf(stage), screen: await boxOf(screen), inspector: await boxOf(inspector) };
  };
  await expect(player.button("Compact")).toHaveAttribute("aria-pressed", "true");
  const compact = await boxes();
  expect((await boxOf(player.slider)).y).toBeGreaterThanOrEqual(compact.stage.bottom);
  expect(compact.inspector.y).toBeGreaterThanOrEqual(compact.screen.bottom);
  await expectAccessible(page);

  await player.button("Larger").click();
  expect((await boxes()).stage.height).toBeGreaterThan(compact.stage.height * 1.5);

  await player.button("Beside").click();
  await page.reload();
  await expect(player.rows.first()).toBeVisible();
  const beside = await boxes();
  expect(beside.inspector.y).toBe(beside.screen.y);
  expect(beside.inspector.x).toBeGreaterThanOrEqual(beside.screen.right);
  expect(beside.stage.height).toBeGreaterThan(compact.stage.height);
  expect((await boxOf(page.getByRole("heading", { name: "Discussion" }))).y).toBeGreaterThan(beside.inspector.bottom);

  await page.setViewportSize({ width: 380, height: 800 });
  const narrow = await boxes();
  expect(narrow.inspector.y).toBeGreaterThanOrEqual(narrow.screen.bottom);
  for (const name of ["Beside", "Save frame", "Copy link to moment", "Follow", "Later"]) {
    const { x, right } = await boxOf(player.button(name));
    expect([x >= narrow.screen.x, right <= narrow.screen.right], name).toEqual([true, true]);
  }
  await expectAccessible(page);
});

test("is worked by the keyboard alone", async ({ page, player, open }) => {
  await open(brokenCheckout({ durationMs: 15_000 }));
  const tabTo = async (target: Locator): Promise<void> => {
    const hasFocus = () => target.evaluate((it) => it === document.activeElement);
    for (let presses = 0; presses < 40 && !(await hasFocus()); presses++) await page.keyboard.press("Tab");
    await expect(target).toBeFocused();
  };
  const press = async (...keys: string[]): Promise<void> => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await tabTo(player.button("Beside"));
  await tabTo(player.markers.first());
  await press("ArrowRight");
  await expect(page.getByRole("tooltip")).toHaveText("3 events from 0:00.4: 2 failures, 1 network");
  await press("Enter");
  await expect(page.getByRole("dialog")).toBeFocused();
  await press("Escape");
  await expect(player.markers.nth(1)).toBeFocused();
  await press("Enter");
  await tabTo(page.getByRole("dialog").getByRole("listitem").first().getByRole("button"));
  await press("End", "Enter");
  await expect(player.details).toContainText("Payment was declined");

  await press("Tab", "Shift+ArrowRight", "ArrowLeft");
  await expect(player.slider).toHaveValue("9500");
  await tabTo(player.button("Previous failure"));
  await press("Enter");
  await expect(player.details).toContainText("The total is undefined");
  await tabTo(player.button("Save frame"));

  await tabTo(player.tab("Everything"));
  await press("ArrowRight", "ArrowRight");
  await expect(player.tab("Console")).toHaveAttribute("aria-selected", "true");
  await tabTo(player.rows.last());
  await press("ArrowUp", "Enter");
  await expect(player.details).toContainText("Payment was declined");
  await tabTo(player.button("Close details"));
  await press("Escape");
  await expect(player.details).toBeHidden();
  await expect(player.rows.first()).toBeFocused();
});

test("draws the first frame before it reads the other channels", async ({ page, player, open }) => {
  await page.addInitScript(() => {
    const look = (): void => {
      const hasFrame = performance.getEntriesByName("playhead:first-frame").length > 0;
      const hasFeed = document.querySelector("[role=tablist][aria-label=Channels]") !== null;
      if (hasFrame || hasFeed) Object.assign(window, { firstDrawn: { hasFrame, hasFeed } });
      else requestAnimationFrame(look);
    };
    if (window === top) look();
  });
  await open(brokenCheckout());
  await expect(player.replay.getByRole("heading")).toHaveText("Checkout");
  expect(await page.evaluate("firstDrawn")).toEqual({ hasFrame: true, hasFeed: false });
});
