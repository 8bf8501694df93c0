import { pageEvents, recordingOf } from "@playhead/testing";
import { injected, logged, MARKUP, requested } from "../evidence";
import { clicked, event } from "./events";
import { expect, expectAccessible, test } from "./fixtures";

function payment(url: string) {
  const phase = (atMs: number, fields: object) => event("network", atMs, { requestId: "pay", url, ...fields });
  return [
    phase(1000, { phase: "request", method: "POST", requestHeaders: { "x-shop": "north" }, requestBody: '{"mugs":2}' }),
    phase(2000, { phase: "response", status: 502, responseHeaders: { "x-upstream": "bank" } }),
    phase(3000, { phase: "finished", status: 502, durationMs: 2000, responseBody: '{"reason":"out of stock"}' }),
  ];
}

test("Everything tags each channel, and each has a tab with its details", async ({ page, player, open }) => {
  const stackTrace = { callFrames: [{ functionName: "sum", url: "cart.js", lineNumber: 11, columnNumber: 2 }] };
  const events = [
    ...pageEvents("Cart"),
    clicked(100, "Pay"),
    event("activity", 150, { action: "input", tag: "INPUT", label: "Gift note", valueMasked: true }),
    event("console", 200, { level: "error", source: "exception", args: ["No total"], stackTrace }),
    ...requested(300, "https://shop.example/api/cart", 200),
    event("performance", 400, { entryType: "longtask", name: "self", durationMs: 180 }),
  ];
  await open(recordingOf(events, { environment: { userAgent: "Chrome 140", viewport: { width: 1280, height: 720 } } }));
  await expect(player.tab("Everything")).toHaveAttribute("aria-selected", "true");
  await expect(player.rows).toHaveText([
    "0:00.0 Environment Recorded in 1280 × 720 · Chrome 140",
    "0:00.1 Activity Click “Pay”",
    "0:00.1 Activity Input “Gift note” → (masked)",
    "0:00.2 Console error No total",
    "0:00.3 Network GET /api/cart 200 9 ms",
    "0:00.4 Performance Long task 180 ms",
  ]);

  for (const [tab, count, atMs, detail] of [
    ["Activity", 2, 100, "Position40, 80"],
    ["Console", 1, 200, "sum cart.js:12:3"],
    ["Network", 1, 300, "Status200"],
    ["Performance", 1, 400, "Duration180 ms"],
  ] as const) {
    await player.tab(`${tab} ${count}`).click();
    await expect(player.rows).toHaveCount(count);
    await player.rows.first().click();
    await expect(player.slider).toHaveValue(String(atMs));
    await expect(player.details).toContainText(detail);
  }
  await player.details.getByText("Raw JSON").click();
  await expect(player.details).toContainText('"entryType": "longtask"');
  await player.tab("Environment").click();
  await expect(player.inspector).toContainText("BrowserChrome 140");
  await expectAccessible(page);
});

test("follows the playhead in its own panel and tab, pages and searches", async ({ page, player, open }) => {
  const lines = Array.from({ length: 250 }, (_, index) => logged(index * 100, "log", `line ${index}.`));
  await open(recordingOf([...pageEvents("Cart"), ...lines, clicked(19_950, "Pay")], { durationMs: 300_000 }));
  const line = (index: number) => player.rows.filter({ hasText: `line ${index}.` });
  await player.tab("Console").click();
  await player.seek(8000);
  await expect(line(80)).toBeInViewport();
  await expect(line(0)).not.toBeInViewport();

  await player.seek(19_800);
  await player.button("Play").click();
  await expect(player.inspector).toContainText("201–250 of 250");
  await expect(player.tab("Console")).toHaveAttribute("aria-selected", "true");
  expect(await page.evaluate(() => scrollY)).toBe(0);
  await player.list.hover();
  await page.mouse.wheel(0, -100);
  await expect(player.button("Follow")).toHaveAttribute("aria-pressed", "false");
  await player.button("Pause").click();

  await expect(player.button("Later")).toBeDisabled();
  await player.button("Earlier").click();
  await expect(line(199)).toBeInViewport();
  await player.seek(500);
  await expect(player.inspector).toContainText("101–200 of 250");
  await player.button("Later").click();
  await expect(line(200)).toBeInViewport();
  await player.button("Follow").click();
  await expect(line(5)).toBeInViewport();
  await expect(player.button("Earlier")).toBeDisabled();

  await player.search.fill("LINE 24");
  await expect(player.rows).toHaveCount(11);
  await expect(player.tab("Activity 0")).toBeVisible();
  await player.search.fill("line 2.4");
  await expect(player.inspector).toContainText("No captured console event matches the search.");
});

test("at the playhead nothing of the future shows, and with all events it does", async ({ player, open }) => {
  await open(recordingOf([...pageEvents("Cart"), ...payment("https://shop.example/pay"), logged(4000, "log", "late")]));
  await player.button("At playhead").click();
  await expect(player.rows).toHaveCount(1);
  await player.seek(1000);
  await player.rows.last().click();
  await expect(player.openRow).toContainText("pending");
  await expect(player.details).toContainText("x-shopnorth");
  await expect(player.inspector).not.toContainText(/502|bank|stock|late|2\.00 s/);
  await expect(player.tab("Console 0")).toBeVisible();

  await player.seek(2000);
  await expect(player.openRow).toContainText("502");
  await expect(player.details).toContainText("x-upstreambank");
  await expect(player.inspector).not.toContainText("stock");
  await player.search.fill("stock");
  await expect(player.inspector).toContainText("No captured event up to the playhead matches the search.");
  await player.button("Go to its last event").click();
  await expect(player.slider).toHaveValue("3000");
  await expect(player.details).toContainText("out of stock");

  await player.search.clear();
  await player.seek(0);
  await expect(player.details).toBeHidden();
  await player.button("All events").click();
  await expect(player.rows).toHaveText([/Environment/, /502 2\.00 s/, /late/]);
  await expect(player.details).toContainText("out of stock");
});

test("Network has a waterfall, headers and bodies, and sends nothing again", async ({ page, player, open, server }) => {
  const url = `${server.url}/recorded/pay`;
  const sent: string[] = [];
  page.on("request", (request) => sent.push(request.url()));
  const lost = [
    event("network", 3000, { phase: "request", requestId: "lost", method: "GET", url }),
    event("network", 5000, { phase: "failed", requestId: "lost", error: "net::ERR_FAILED", bodyOmitted: "No answer" }),
  ];
  await open(recordingOf([...pageEvents("Cart"), ...payment(url), ...lost]));
  await player.tab("Network").click();
  const percents = await player.list.locator(".waterfall > *").evaluateAll((bars) =>
    bars.map((bar) => {
      const [{ left, width }, lane] = [bar, bar.parentElement ?? bar].map((it) => it.getBoundingClientRect());
      return [left - lane.left, width].map((pixels) => Math.round((pixels / lane.width) * 20) * 5);
    }),
  );
  expect(percents.slice(0, 3)).toEqual([
    [0, 50],
    [25, 25],
    [50, 50],
  ]);

  await player.rows.first().click();
  const part = (name: string) => player.details.getByRole("group", { name });
  await expect(part("Request headers")).toContainText("x-shopnorth");
  await expect(part("Response headers")).toContainText("x-upstreambank");
  await expect(part("Request body")).toContainText('"mugs": 2');
  await expect(part("Response body")).toContainText('"reason": "out of stock"');
  await expectAccessible(page);
  await player.rows.last().click();
  await expect(player.details).toContainText("net::ERR_FAILED");
  await expect(part("Response body")).toContainText("Not recorded: No answer");
  await expect(player.inspector.getByRole("link")).toHaveCount(0);
  expect(sent).toContain(`${server.url}/api/recordings.get`);
  expect(sent).not.toContain(url);
});

test("a connection is one row, and its details list its messages as text", async ({ page, player, open }) => {
  const phase = (atMs: number, fields: object) =>
    event("network", atMs, { requestId: "live", url: "wss://shop.example/live", ...fields });
  const events = [
    ...pageEvents("Cart"),
    phase(100, { phase: "request", method: "GET", resourceType: "WebSocket" }),
    phase(200, { phase: "response", status: 101 }),
    phase(1000, { phase: "message", direction: "sent", requestBody: MARKUP, bytes: 40 }),
    phase(2000, { phase: "message", direction: "received", responseBody: "mugs are sold out", bytes: 17 }),
    phase(3000, { phase: "message", direction: "received", bodyOmitted: "binary", bytes: 512 }),
  ];
  await open(recordingOf(events));
  const messages = player.details.getByRole("group", { name: "Messages" }).getByRole("listitem");
  await player.tab("Network 1").click();
  await player.button("All events").click();
  await player.search.fill("sold out");
  await expect(player.rows).toHaveText([/^0:00.1 +GET .*\/live 101 *$/]);
  await player.rows.click();
  await expect(messages).toHaveText([
    `0:01.0 · Sent · 40 B ${MARKUP}`,
    "0:02.0 · Received · 17 B mugs are sold out",
    "0:03.0 · Received · 512 B Not recorded: binary",
  ]);
  await expect(injected(page)).toHaveCount(0);
  await expectAccessible(page);

  await player.search.clear();
  await player.button("At playhead").click();
  await expect(player.details).toContainText("None by the playhead.");
  await player.details.getByRole("button", { name: "Go to its last event" }).click();
  await expect(messages).toHaveCount(3);
});
