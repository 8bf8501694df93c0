// The main path, in two browsers, against the real server and the script that it serves.

import { launchChromium, type Server, startServer } from "@playhead/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { sessionOf } from "./harness/browser";
import { launchFirefox } from "./harness/firefox";
import { answer, serve } from "./harness/http";

const EMAIL = "ada.quill@example.com";
const PASSWORD = "Tr0ub4dor-in-the-kiln";
/** The page logs this one without anybody typing it, so it is the server's to find. */
const TOKEN = "zR8kq2Lm9Xv4Tb7Nc1Wd5Yh3";
const TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736";

const APP = `async function signIn(event) {
  event.preventDefault();
  console.log("signing in", email.value, password.value);
  const { token } = await (await fetch("/api/sign-in?as=" + encodeURIComponent(email.value), { method: "POST" })).json();
  console.debug("Authorization: Bearer " + token);
  playhead.identify("customer-17");
  location.assign("/account");
}
function pay() {
  const request = new XMLHttpRequest();
  request.open("PUT", "/api/orders");
  request.setRequestHeader("traceparent", "00-${TRACE_ID}-00f067aa0ba902b7-01");
  request.onload = function showReceipt() { document.body.id = "failed"; JSON.parse(request.response).order.id; };
  request.send();
}`;

let server: Server;
beforeAll(async () => void (server = await startServer()));
afterAll(() => server.stop());

async function newProject() {
  const projectId = await server.admin.newProject();
  return { projectId, key: (await server.admin.newKey(projectId, "recorder")).key };
}

async function launchOwnChromium() {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  return browser.newContext();
}

async function rowsOf(projectId: string, query: string) {
  const { rows } = await server.admin.call("sql.query", { projectId, query });
  return rows.map((row) => Object.values(row));
}

// Playwright's pages and Puppeteer's have the same few methods that this needs.
test.each([
  ["Chromium", launchOwnChromium],
  ["Firefox", launchFirefox],
])("a visit in two tabs of %s, with a sign-in midway, is one session that SQL can read", async (name, launch) => {
  const { projectId, key } = await newProject();
  const head = `<script src="${server.url}/sdk/v1/playhead.js" data-key="${key}" async></script><script src="/app.js"></script>`;
  const url = await serve({
    "/app.js": answer("text/javascript", APP),
    "/": `${head}<h1>Sign in</h1><form onsubmit="signIn(event)">
      <input id="email" type="email"><input id="password" type="password"><button>Sign in</button></form>`,
    "/account": `${head}<h1>Your account</h1><img src="/photo?token=${TOKEN}">`,
    "/photo": answer("image/svg+xml", '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>'),
    "/checkout": `${head}<h1>Checkout</h1><button onclick="pay()">Pay</button>`,
    "/plain": "No script here",
    "/api/sign-in": answer("application/json", JSON.stringify({ token: TOKEN })),
    "/api/orders": answer("application/json", "{}", 500, { "x-request-id": "req_8Fk2Lq9ZxV4mT7" }),
  });
  const browser = await launch();

  const first = await browser.newPage();
  await first.goto(url);
  const sessionId = await sessionOf(first);
  await first.type("#email", EMAIL);
  await first.type("#password", PASSWORD);
  await Promise.all([first.waitForNavigation(), first.click("button")]);
  expect(await sessionOf(first)).toBe(sessionId);

  const second = await browser.newPage();
  await second.goto(`${url}/checkout`);
  expect(await sessionOf(second)).toBe(sessionId);
  await second.click("button");
  await second.waitForSelector("#failed");
  // Nothing is flushed: leaving must be enough. The tabs are not closed, since Firefox may then cut their scripts short.
  await second.goto(`${url}/plain`);
  await first.goto(`${url}/plain`);

  const query = (sql: string) => rowsOf(projectId, sql);
  const unloads = async () => {
    await server.admin.call("sessions.flush", { projectId, sessionId });
    return (await query("SELECT seq FROM activity WHERE action = 'document-unload'")).length;
  };
  await expect.poll(unloads).toBe(3);

  const { session, tabs, recordings } = await server.admin.call("sessions.get", { projectId, sessionId });
  expect(session).toMatchObject({ tabCount: 2, hasSubject: true, url: `${url}/` });
  expect(session.userAgent).toContain(name.slice(0, 5));
  expect(tabs.flatMap(({ gaps }) => gaps)).toEqual([]);
  expect(recordings.filter(({ isReadable, hasPage }) => !isReadable || !hasPage)).toEqual([]);
  const { items } = await server.admin.call("sessions.list", { projectId, subjectId: "customer-17" });
  expect(items.map((item) => item.sessionId)).toEqual([sessionId]);

  expect(await query("SELECT label, error_click FROM activity WHERE action = 'click' ORDER BY ts")).toEqual([
    ["Sign in", false],
    ["Pay", true],
  ]);
  expect(
    await query("SELECT method, path, status, duration_ms > 0, trace_id, server_request_id FROM network ORDER BY ts"),
  ).toEqual([
    ["POST", "/api/sign-in", 200, true, null, null],
    ["PUT", "/api/orders", 500, true, TRACE_ID, "req_8Fk2Lq9ZxV4mT7"],
  ]);
  expect(await query("SELECT message, location FROM console WHERE error_group IS NOT NULL")).toEqual([
    [expect.stringContaining("Uncaught TypeError"), expect.stringMatching(`showReceipt ${url}/app.js:13$`)],
  ]);
  expect((await query("SELECT DISTINCT name FROM vitals")).flat()).toEqual(expect.arrayContaining(["FCP", "TTFB"]));

  const stored = JSON.stringify(await query("SELECT data FROM events"));
  for (const kept of ["signing in", "Authorization", "Your account", "Checkout", "playhead/asset"])
    expect(stored).toContain(kept);
  for (const secret of ["ada.quill", PASSWORD, TOKEN]) expect(stored).not.toContain(secret);
});

test("the demo page records its visitor within its policy, and links to their session", async () => {
  const { projectId, key } = await newProject();
  const page = await (await launchOwnChromium()).newPage();
  const complaints: string[] = [];
  page.on(
    "console",
    (message) => /Content Security Policy|Playhead:/.test(message.text()) && complaints.push(message.text()),
  );
  await page.goto(`${server.url}/sdk/v1/demo.html?${new URLSearchParams({ key, project: projectId })}`);
  const sessionId = await sessionOf(page);
  for (const name of ["Add a mug", "Throw an error", "Send a request"])
    await page.getByRole("button", { name }).click();
  await page.getByText("The request got a 4").waitFor();
  await page.getByRole("link", { name: "Open your replay" }).click();
  await page.waitForURL((address) => address.pathname === `/sessions/${projectId}/${sessionId}`);

  const counts = `SELECT (SELECT count(*) FROM activity WHERE action = 'click') AS clicks,
    (SELECT count(*) FROM console WHERE level = 'error') AS errors,
    (SELECT count(*) FROM network WHERE status >= 400) AS failures`;
  const flushed = () => server.admin.call("sessions.flush", { projectId, sessionId });
  await expect.poll(() => flushed().then(() => rowsOf(projectId, counts))).toEqual([[4, 1, 1]]);
  expect(complaints).toEqual([]);
});
