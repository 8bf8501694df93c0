import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { ACCOUNT, COUPON, startShop, TEST_CARD } from "@playhead/shop";
import { type Server, startServer } from "@playhead/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { capturing, dataOf, newPage, replayed, useBrowser } from "./harness";
import { logged, nested, newSession, snapshot } from "./sessions";

useBrowser();

let server: Server;
beforeAll(async () => void (server = await startServer()));
afterAll(() => server.stop());

/** Gives a way to query it. */
async function uploaded(recording) {
  const projectId = await server.admin.newProject();
  await server.admin.upload(recording, { projectId });
  return async (query) => (await server.admin.call("sql.query", { query, projectId })).rows.map(Object.values);
}

async function openShop() {
  const shop = await startShop({ bannerDelayMs: 0 });
  onTestFinished(() => shop.stop());
  return { shop, page: await newPage() };
}

async function fillCart(page, url) {
  await page.goto(url);
  await page.getByLabel("Email").fill(ACCOUNT.email);
  await page.getByLabel("Password").fill(ACCOUNT.password);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("button", { name: "Add to cart: Morning mug" }).click();
  await page.getByText("Morning mug is in your cart.").waitFor();
}

async function pay(page, cardNumber = TEST_CARD.number) {
  await page.getByLabel("Street address").fill("12 Example Street");
  await page.getByLabel("Card number").fill(cardNumber);
  await page.getByLabel("Expiry").fill(TEST_CARD.expiry);
  await page.getByLabel("Security code").fill(TEST_CARD.cvc);
  await page.getByTestId("pay").click();
}

test("without a coupon the shop takes the order, and its state shows it", async () => {
  const { shop, page } = await openShop();
  await fillCart(page, `${shop.url}/checkout`);
  await page.goto(`${shop.url}/checkout`);
  await pay(page, "4000 0000");
  await page.getByText("The card was declined.").waitFor();
  await pay(page);
  await page.getByText("Order 1001 is confirmed.").waitFor();

  const state = await (await fetch(`${shop.url}/api/state`)).json();
  expect(state).toEqual(shop.state());
  expect(state).toMatchObject({
    signIns: 1,
    failedOrders: 0,
    cart: { lines: [] },
    orders: [{ id: 1001, totalCents: 2400, lines: [{ id: "mug", quantity: 1 }] }],
  });
});

test.each([
  ["/api/sign-in", JSON.stringify({ ...ACCOUNT, password: "wrong" }), 401, "Wrong email or password."],
  ["/api/sign-in", "{", 400, "The body is not a JSON object."],
  ["/api/cart", "{}", 401, "Sign in first."],
  ["/..%2Fpackage.json", "", 404, "There is no such page."],
])("the shop refuses %s with %s", async (path, body, status, refusal) => {
  const shop = await startShop();
  onTestFinished(() => shop.stop());
  const response = await fetch(shop.url + path, { method: "POST", body });

  expect([response.status, await response.json()]).toEqual([status, { refusal }]);
});

test("a recording of the failing checkout replays, and SQL gives its error, its 500 and its vitals", async () => {
  const { shop, page } = await openShop();
  const { stop, seen } = await capturing(page, { url: shop.url, privacy: { maskInputs: false, networkBodies: true } });
  await fillCart(page, shop.url);
  const offer = new Promise((held) => page.route("**/api/offer", held));
  await page.getByTestId("cart-link").click();
  await seen("performance", { element: expect.objectContaining({ label: "Your cart" }) });
  await (await offer).continue();
  await seen("performance", { entryType: "layout-shift", value: expect.toSatisfy((score) => score > 0.05) });
  await page.getByTestId("checkout").click();
  await page.getByText("None").waitFor();
  await page.getByLabel("Coupon").fill(COUPON.code);
  await page.getByTestId("apply-coupon").click();
  await page.getByText("$21.60").waitFor();
  await pay(page);
  await seen("console", { source: "exception" });
  await seen("network", { phase: "finished", status: 500 });
  await seen("performance", { entryType: "first-input" });
  const recording = await stop();

  expect(shop.state()).toMatchObject({ orders: [], failedOrders: 1 });
  expect(JSON.stringify(recording)).not.toContain(ACCOUNT.password);
  expect(JSON.stringify(recording)).not.toContain(await page.evaluate("localStorage.token"));
  const { frame, problems } = await replayed(recording);
  expect(await frame.getByTestId("pay").textContent()).toBe("Paying…");
  expect(await frame.getByLabel("Coupon").inputValue()).toBe(COUPON.code);
  expect(problems).toEqual([]);

  const sql = await uploaded(recording);
  expect(
    await sql("SELECT message, location FROM console WHERE message LIKE '%TypeError%' AND NOT is_duplicate"),
  ).toEqual([
    [
      "Uncaught (in promise) TypeError: Cannot read properties of undefined (reading 'id')",
      expect.stringContaining(`placeOrder ${shop.url}/checkout.js:`),
    ],
  ]);
  expect(await sql("SELECT method, path, status FROM network WHERE status >= 300 ORDER BY seq")).toEqual([
    ["GET", "/", 302],
    ["GET", "/", 302],
    ["POST", "/api/orders", 500],
  ]);
  expect((await sql("SELECT DISTINCT name FROM vitals WHERE value > 0 ORDER BY name")).flat()).toEqual([
    "CLS",
    "FCP",
    "INP",
    "LCP",
    "TTFB",
  ]);
  const [shift] = dataOf(recording, "performance", { value: expect.toSatisfy((score) => score > 0.05) });
  const [[cls]] = await sql("SELECT value FROM vitals WHERE name = 'CLS' AND page_template = '/cart'");
  expect(cls).toBeGreaterThanOrEqual(shift.value);
});

test("the server accepts events at the very bounds", async () => {
  const session = newSession();
  session.add("replay", snapshot({ list: Array(499_991).fill(0) }));
  session.add("replay", snapshot({ attributes: { ["a".repeat(300)]: "\ud800" } }));
  session.add("console", logged(Array(99_995).fill(0)));
  session.add("console", logged(nested(254), { ["😀".repeat(300)]: "\0" }));
  const sql = await uploaded(session.finish());

  expect(await sql("SELECT count(*) FROM events")).toEqual([[4]]);
});

test("the demo's recording tells its story, and holds nothing of the machine that made it", async () => {
  const packed = readFileSync(new URL("../../../src/commands/demo_recording.json.gz", import.meta.url));
  const text = gunzipSync(packed).toString();
  expect(packed.length).toBeLessThan(60_000);
  expect(new Set(text.match(/\w+:\/\/[^/"\\]*/g))).toEqual(new Set(["http://127.0.0.1:7430"]));
  expect(text).not.toContain("node_modules");
  const recording = JSON.parse(text);
  expect((await replayed(recording)).problems).toEqual([]);

  const sql = await uploaded(recording);
  expect(
    await sql("SELECT label, error_click, rage_click FROM activity WHERE error_click OR rage_click ORDER BY seq"),
  ).toEqual([
    ["Pay now", true, false],
    ["Paying…", false, true],
  ]);
  expect(await sql("SELECT page_template FROM vitals WHERE name = 'CLS' AND rating <> 'good'")).toEqual([["/cart"]]);
  expect((await sql("SELECT rule FROM redactions")).flat()).toEqual(expect.arrayContaining(["email", "address"]));
  const stored = JSON.stringify(await sql("SELECT data FROM events"));
  expect([text.includes(ACCOUNT.email), stored.includes(ACCOUNT.email)]).toEqual([true, false]);
  expect(text).not.toContain(TEST_CARD.number);
});
