import { pageEvents, recordingOf } from "@playhead/testing";
import { logged } from "../evidence";
import { added, documentOf, element, event, mutation, rrweb, snapshot, text } from "./events";
import { expect, expectAccessible, test } from "./fixtures";

test("each panel says its coverage, and empty does not read as fine", async ({ page, player, open }) => {
  const coverage = [
    { channel: "replay", status: "unavailable", detail: "The page forbade it." },
    { channel: "console", status: "complete" },
    { channel: "network", status: "partial", detail: "The debugger was not attached." },
    { channel: "capture", status: "partial", detail: "Stopped at the size limit." },
  ];
  await open(recordingOf([], { coverage }));
  await expect(player.stage).toContainText("The page was not recorded. The page forbade it.");
  await expect(player.screen).toContainText("No failure captured");
  const line = player.inspector.locator("summary").filter({ hasText: "Coverage" });
  for (const [tab, stated] of [
    ["Activity", "activity: not stated"],
    ["Console", "console: complete"],
    ["Performance", "performance: not stated"],
    ["Network", "network: partial"],
  ]) {
    await player.tab(tab).click();
    await expect(line).toContainText(`${stated} capture: partial`);
    await expect(player.inspector).toContainText(`No ${tab.toLowerCase()} event was captured. That is no proof`);
  }
  await line.click();
  await expect(player.inspector.getByRole("listitem")).toHaveText([
    "network: partial The debugger was not attached.",
    "capture: partial Stopped at the size limit.",
  ]);
  await expectAccessible(page);

  await player.button("Beside").click();
  await player.tab("Everything").click();
  await expect(line.getByText("capture: partial")).toBeInViewport({ ratio: 1 });
});

test("a recording that could not show a failure does not say that it has none", async ({ player, open }) => {
  const coverage = [
    { channel: "console", status: "unavailable" },
    { channel: "network", status: "complete" },
  ];
  await open(recordingOf(pageEvents("Cart"), { coverage }));
  await expect(player.screen.getByRole("group", { name: "Failures" })).toHaveText(
    "Failures unknown: no console coverage",
  );
  await expect(player.screen, "one tab needs no label").not.toContainText("Tab 1");
});

test("where the page was not recorded, a label takes the place of a stale frame", async ({ page, player, open }) => {
  const showing = (heading: string) => documentOf(element("body", {}, element("h1", {}, heading)));
  const events = [
    ...snapshot(500, showing("Cart")),
    event("activity", 1000, { action: "document-unload" }),
    ...snapshot(4000, showing("Back from the bank")),
    logged(6000, "error", "After the cutoff"),
  ];
  await open(recordingOf(events, { environment: { replayStoppedAtMs: 5000 } }));
  const frame = page.getByTitle("Replay", { exact: true });
  await expect(player.replay.getByRole("heading")).toHaveText("Cart");
  await expect(player.screen.getByRole("img", { name: /recorded|replay starts/ })).toHaveCount(3);

  for (const [atMs, label] of [
    [499, "The replay starts at 0:00.5."],
    [2000, "No page was recorded from 0:01.0 to 0:04.0."],
    [5001, "The page was not recorded after 0:05.0."],
  ] as const) {
    await player.seek(atMs);
    await expect(player.stage).toContainText(label);
    await expect(frame).toBeHidden();
    await expect(player.button("Save frame")).toBeDisabled();
  }
  await player.rows.last().click();
  await expect(player.details).toContainText("After the cutoff");
  await expect(player.stage).toContainText("DOM replay stopped");
  await expectAccessible(page);

  await player.seek(5000);
  await expect(frame).toBeVisible();
  await expect(player.replay.getByRole("heading")).toHaveText("Back from the bank");
});

test("blocked assets are counted and named, and recorded ones are not", async ({ page, player, open }) => {
  const css = `@font-face { font-family: Shop; src: url(https://cdn.example/shop.woff2) }
    h1 { font-family: Shop; background: url(https://cdn.example/tile.png) }`;
  const head = element(
    "head",
    {},
    element("link", { rel: "stylesheet", href: "https://cdn.example/recorded.css", _cssText: css }),
    element("link", { rel: "stylesheet", href: "https://cdn.example/missing.css" }),
  );
  const body = element("body", {}, element("h1", {}, "Cart"), element("canvas", { width: "200", height: "90" }));
  const later = added(body, [element("img", { src: "https://cdn.example/mug.png" })]);
  await open(recordingOf([...snapshot(0, documentOf(body, head)), mutation(1000, { adds: later })]));
  await expect(player.button("4 assets blocked")).toBeVisible();
  await expect(player.replay.locator("canvas")).toHaveCSS("height", "90px");
  await player.seek(1000);
  await player.button("5 assets blocked").click();
  const listed = await page.getByRole("dialog", { name: "Blocked assets" }).getByRole("listitem").allTextContents();
  expect(listed.sort()).toEqual([
    "canvas No address was recorded",
    "font https://cdn.example/shop.woff2",
    "image https://cdn.example/mug.png",
    "image https://cdn.example/tile.png",
    "stylesheet https://cdn.example/missing.css",
  ]);
  await expectAccessible(page);
});

test("redaction markers stand out, and lead to the recording's report", async ({ page, player, open }) => {
  const request = { phase: "request", requestId: "1", url: "https://shop.example/find?q=buyer@example.com" };
  const events = [logged(100, "log", "Receipt for buyer@example.com"), event("network", 200, request)];
  await open(recordingOf([...pageEvents("Cart"), ...events]));
  await expect(player.rows.locator("mark")).toHaveText(["[email#1]", "[email%231]"]);
  await expect(player.inspector).not.toContainText("buyer@");
  await expectAccessible(page);

  await player.button("2 redactions").click();
  const report = player.inspector.getByRole("group", { name: "Redaction report" });
  await expect(report).toContainText("2 redactions under the built-in policy");
  await expect(report.locator("tbody tr")).toHaveText(["emailconsole1", "emailnetwork1"]);
});

test("a broken replay event gives a notice, and the rest goes on", async ({ page, player, open }) => {
  const title = text("Cart");
  const events = [
    ...snapshot(0, documentOf(element("body", {}, element("h1", {}, title)))),
    mutation(1000, { adds: "none" }),
    mutation(1100, { texts: [{ id: 999_999, value: "of no node" }] }),
    rrweb(1200, 3, { source: 1, positions: null }),
    mutation(2000, { texts: [{ id: title.id, value: "Paying" }] }),
    rrweb(3000, 2, { node: { type: 0, id: 1, childNodes: [{ type: 2, id: 2 }] } }),
    logged(3500, "error", "Still readable"),
    ...snapshot(4000, documentOf(element("body", {}, element("h1", {}, "Thanks")))),
  ];
  await open(recordingOf(events));
  const notice = player.screen.getByText("could not be played");
  await expect(player.replay.getByRole("heading")).toHaveText("Cart");
  await expect(notice).toBeHidden();
  await player.seek(2000);
  await expect(notice).toHaveText(/^3 replay events .* Event 2, at 0:01\.0: its adds are not a list of changes$/);
  await expect(player.replay.getByRole("heading")).toHaveText("Paying");

  await player.rows.last().click();
  await expect(player.details).toContainText("Still readable");
  await expect(player.stage).toContainText("Broken snapshot");
  await expectAccessible(page);
  await player.button("Play").click();
  await expect(player.replay.getByRole("heading")).toHaveText("Thanks");
  await expect(player.stage).not.toContainText("Broken snapshot");
});
