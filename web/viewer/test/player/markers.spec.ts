import { pageEvents, recordingOf } from "@playhead/testing";
import { logged, requested } from "../evidence";
import { clicked, event } from "./events";
import { expect, expectAccessible, test } from "./fixtures";

test("markers have a colour for each kind, a label, and the playhead's scale", async ({ page, player, open }) => {
  const events = [
    ...pageEvents("Cart", [[4000, "Declined"]]),
    clicked(1000, "Pay"),
    logged(2000, "log", "paying"),
    ...requested(3000, "https://shop.example/api/pay", 200),
    logged(4000, "error", "Payment was declined"),
    event("performance", 5000, { entryType: "longtask", name: "self", durationMs: 180 }),
  ];
  await open(recordingOf(events));
  await expect(player.markers).toHaveCount(5);
  const colours = await player.markers
    .locator("span")
    .evaluateAll((spans) => spans.map((span) => getComputedStyle(span).backgroundColor));
  expect(new Set(colours).size).toBe(5);
  const lanes = await player.markers
    .locator("span")
    .evaluateAll((spans) => spans.map((span) => span.getBoundingClientRect().y));
  expect(new Set(lanes).size).toBe(5);
  const labels = [
    "Action: Click “Pay”, at 0:01.0",
    "Console: log paying, at 0:02.0",
    "Network: GET https://shop.example/api/pay, at 0:03.0",
    "Failure: error Payment was declined, at 0:04.0",
    "Performance: Long task, at 0:05.0",
  ];
  for (const [index, label] of labels.entries()) {
    await player.markers.nth(index).hover();
    await expect(page.getByRole("tooltip")).toHaveText(label);
  }

  const failure = player.markers.nth(3);
  await failure.click();
  await expect(player.slider).toHaveValue("4000");
  await expect(player.replay.getByRole("heading")).toHaveText("Declined");
  await expect(player.openRow).toContainText("Payment was declined");
  await expectAccessible(page);

  const [marker, bar] = [await player.markers.first().boundingBox(), await player.slider.boundingBox()];
  if (!marker || !bar) throw new Error("the seek bar is not shown");
  await page.mouse.click(marker.x + marker.width / 2, bar.y + bar.height / 2);
  expect(Math.abs((await player.atMs()) - 1000)).toBeLessThan(10);
  await page.mouse.move(bar.x + (bar.width * 3550) / 6000, bar.y + bar.height / 2);
  await expect(player.screen.locator(".seek-pointed")).toHaveText("0:03.5");
});

test("a group opens its exact event, at an equal time and on a later page", async ({ page, player, open }) => {
  const lines = Array.from({ length: 260 }, (_, index) => logged(5000, "log", `line ${index}`));
  const failures = ["first", "second"].map((name) => logged(5000, "error", `${name} failure`));
  const recording = recordingOf([...pageEvents("Cart"), clicked(100, "Pay"), ...lines, ...failures]);
  await open(recording);
  const group = page.getByRole("dialog", { name: "262 events from 0:05.0: 2 failures, 260 console" });
  await expect(player.markers).toHaveCount(2);

  await player.tab("Activity").click();
  await player.search.fill("Pay");
  await player.markers.last().click();
  await expectAccessible(page);
  for (let turn = 0; turn < 2; turn++) await group.getByRole("button", { name: "Later" }).click();
  await group.getByRole("button", { name: "line 137" }).click();
  await expect(player.details).toContainText("Event 140, at 0:05.0");
  await expect(player.details).toContainText("line 137");
  await expect(player.openRow).toContainText("line 137");
  await expect(player.openRow).toBeInViewport();
  await expect(player.inspector).toContainText("101–200 of 262");

  await player.markers.last().click();
  await group.getByRole("button", { name: "Failure 2" }).click();
  await expect(group.getByRole("listitem")).toHaveCount(2);
  await group.getByRole("button", { name: "first failure" }).click();
  await expect(player.openRow).toContainText("first failure");
  await player.button("Next failure").click();
  await expect(player.openRow).toContainText("second failure");
  await expect(player.button("Next failure")).toBeDisabled();

  await page.goto(`/recordings/${recording.id}?t=5000&seq=203`);
  await expect(player.openRow).toContainText("line 200");
  await expect(player.openRow).toBeInViewport();
});
