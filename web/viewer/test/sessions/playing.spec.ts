import { injected, logged, MARKUP, requested } from "../evidence";
import { clicked } from "../player/events";
import { callsOf, CUT, expect, expectAccessible, MINUTE, pageSaying, test } from "./fixtures";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });
test.beforeEach(({ signIn }) => signIn());

test("the picture follows the tab in use or the pinned one, and a link keeps both", async ({ page, player, visit }) => {
  const { tab, flush, path } = visit("two tabs");
  const [cart, help] = [pageSaying("Cart"), pageSaying("Help", "https://shop.example/help")];
  const [first, second] = [tab("first"), tab("second")];
  await first.send([...cart.loads(0), clicked(1000, "Need help?"), cart.says(6000, "Cart, updated")]);
  await second.send([...help.loads(4000), clicked(5000, "Refunds"), logged(7000, "error", MARKUP)]);
  await first.send([cart.isPointedAt(9000), ...requested(9500, "https://shop.example/api/pay", 502)]);
  await flush();

  await page.goto(path);
  const heading = player.replay.locator("h1");
  const lanes = page.getByRole("list", { name: "Browser tabs" });
  await expect(heading).toHaveText("Cart");
  await expect(player.rows).toHaveText([/Recorded in/, /Tab 1.*Need help/, /Tab 2.*Refunds/, /Tab 2.*img/, /502/]);
  await expect(page.getByRole("group", { name: "Failures" })).toHaveText("2 failures");
  await player.seek(7000);
  await expect(heading).toHaveText("Help");
  await expect(lanes.locator("[aria-current=true]")).toHaveText("Tab 2");
  await expect(player.screen.getByText("https://shop.example/help")).toBeVisible();
  await player.seek(9000);
  await expect(heading).toHaveText("Cart, updated");

  await player.button("Pin Tab 2").click();
  await expect(heading).toHaveText("Help");
  await player.seek(1000);
  await expect(player.stage).toContainText("This tab is not open yet");
  await player.button("Pin Tab 1").click();
  await player.rows.filter({ hasText: "onerror" }).click();
  await expect(heading).toHaveText("Cart, updated");
  await expect(injected(page)).toHaveCount(0);
  await expectAccessible(page);

  await player.button("Copy link to moment").click();
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(player.details).toContainText("onerror");
  await expect(player.screen.getByText("Tab 1 of 2, pinned")).toBeVisible();
  await expect(heading).toHaveText("Cart, updated");
  expect(await player.atMs()).toBe(7000);
});

test("playing goes on into the next recording, skips idle time and states a gap", async ({ page, player, visit }) => {
  const { tab, flush, path } = visit("idle");
  const [cart, only] = [pageSaying("Cart"), tab("only")];
  await only.send([...cart.loads(0), cart.isPointedAt(300)]);
  await flush();
  await only.send([cart.says(900, "Second recording")]);
  await flush();
  await only.send([clicked(4 * MINUTE, "Pay"), cart.says(4 * MINUTE, "Back again")]);
  await flush();
  only.lose();
  await only.send([...pageSaying("After the gap").loads(4 * MINUTE + 2000)]);
  await flush();

  await page.goto(path);
  const heading = player.replay.locator("h1");
  await expect(player.rows, "a carried snapshot is no event of the visitor's").toHaveText([/Recorded in/, /Pay/]);
  const built = await heading.elementHandle();
  await player.button("Play").click();
  await expect(heading).toHaveText("Second recording");
  expect(await built?.textContent(), "the page is not built again").toBe("Second recording");
  await player.button("Pause").click();

  await player.seek(MINUTE);
  await expect(heading, "between recordings the page stays as it was left").toHaveText("Second recording");
  await player.button("Idle: skip to 3:59.0").click();
  expect(await player.atMs()).toBe(4 * MINUTE - 1000);
  await player.seek(MINUTE);
  await player.button("Skip idle").click();
  await player.button("Play").click();
  await expect(heading).toHaveText("After the gap");
  await player.button("Pause").click();

  const gap = "1 segment of Tab 1 never arrived, between 4:00.0 and 4:02.0.";
  await expect(player.screen.getByText(gap)).toBeVisible();
  await player.seek(4 * MINUTE + 1000);
  await expect(player.stage).toContainText(gap);
  await expectAccessible(page);
});

test("a long session is read only near the playhead", async ({ page, player, server, projectId, visit }) => {
  const { tab, flush, path, sessionId } = visit("long", 120 * MINUTE);
  const [orders, only] = [pageSaying("Orders"), tab("only")];
  for (let minute = 0; minute < 120; minute += 10) {
    const changes = [
      orders.says(minute * MINUTE + 1, `Minute ${minute}`),
      logged(minute * MINUTE + 9, "log", `m${minute}`),
    ];
    await only.send([...(minute ? [] : orders.loads(0)), ...changes], CUT);
  }
  await flush();
  const { recordings } = await server.admin.call("sessions.get", { projectId, sessionId });
  const reads = callsOf<{ recordingId: string }>(page, "recordings.get");
  const placesRead = () => reads.map(({ recordingId }) => recordings.findIndex(({ id }) => id === recordingId));

  await page.goto(`${path}?t=${110 * MINUTE + 9}`);
  await expect(player.replay.locator("h1")).toHaveText("Minute 110");
  await expect(player.rows).toHaveText([/Recorded in/, /m110/]);
  expect(placesRead()).toEqual([11]);

  await player.search.fill("m");
  await player.seek(31 * MINUTE);
  await expect(player.replay.locator("h1")).toHaveText("Minute 30");
  await expect(player.rows.filter({ hasText: /m\d+/ })).toHaveText([/m30/, /m40/]);
  await expect(player.search, "the feed keeps its settings").toHaveValue("m");
  await expect(player.inspector).toContainText("cover 20:00.0 to 50:00.0");
  await expect(page.getByRole("group", { name: "Failures" })).toContainText("Nearby:");
  expect(placesRead()).toEqual([11, 3, 4]);

  const json = { ok: false, error: { code: "UNAVAILABLE", message: "The lake does not answer." } };
  await page.route("**/api/recordings.get", (route) => route.fulfill({ status: 503, json }));
  await player.seek(70 * MINUTE);
  await expect(player.stage).toContainText("The lake does not answer.");
  await expect(player.inspector).toContainText("No events near the playhead have been read.");
});

test("a large first recording shows its first frame before the rest comes", async ({
  page,
  player,
  server,
  projectId,
  visit,
}) => {
  const { tab, flush, path, sessionId } = visit("large");
  const cart = pageSaying("Cart");
  const logs = Array.from({ length: 5000 }, (_, index) => logged(400 + index, "log", `line ${index}`));
  await tab("only").send([...cart.loads(0), cart.says(3000, "Paying"), ...logs]);
  await flush();
  const { recordings } = await server.admin.call("sessions.get", { projectId, sessionId });
  await server.admin.call("recordings.status", { recordingId: recordings[0].id, waitMs: 30_000 });
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/recordings.get", (route) => released.then(() => route.continue()));

  await page.goto(path);
  await expect(player.replay.locator("h1")).toHaveText("Cart");
  await player.slider.fill("3000");
  await expect(player.stage).toHaveAttribute("aria-busy", "true");
  release();
  await expect(player.replay.locator("h1")).toHaveText("Paying");
  await expect(player.tab("Console")).toHaveText("Console 5,000");
});

test("a running session is followed live, and flushed only for a reader at its end", async ({
  page,
  player,
  visit,
}) => {
  const { tab, path } = visit("live");
  const [cart, only] = [pageSaying("Cart"), tab("only")];
  await only.send([...cart.loads(0), cart.says(2 * MINUTE, "Two minutes in")]);
  const polls = callsOf<{ flush: boolean }>(page, "sessions.get");

  await page.goto(path);
  const heading = player.replay.locator("h1");
  await expect(heading).toHaveText("Cart");
  await only.send([cart.says(2 * MINUTE + 500, "Just now")]);
  polls.length = 0;
  await expect.poll(() => polls).not.toEqual([]);
  expect(polls.filter(({ flush }) => flush)).toEqual([]);

  await player.button("Live").click();
  await expect(heading).toHaveText("Just now");
  await expect(player.button("Pause"), "it waits at the end for more").toBeVisible();
  await expect(player.button("Live")).toHaveAttribute("aria-pressed", "true");
});
