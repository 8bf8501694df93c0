import type { Page } from "@playwright/test";
import { brokenCheckout, rowsOf, withServer } from "./evidence";
import { expect, expectAccessible, test } from "./fixtures";
import { GROUPS_HEADER, IDENTITY_HEADER, signOnProxy, withSite } from "./loopback";
import { listenBefore } from "./player/listeners";

const PAGE_URL = "https://shop.example/cart";

async function enterKey(page: Page, key: string) {
  await page.getByLabel("Key", { exact: true }).fill(key);
  await page.keyboard.press("Enter");
}

test("a key is exchanged for a cookie that no script reads, at the address that was opened", async ({
  page,
  context,
  server,
  projectId,
}) => {
  const { key } = await server.admin.newKey(projectId, "viewer", "Support desk");
  await page.goto("/recordings?text=declined");
  await enterKey(page, "not-a-key");
  await expect(page.getByRole("alert")).toContainText("key");
  expect(await context.cookies()).toEqual([]);
  await expectAccessible(page);

  await enterKey(page, ` ${key} `);
  await expect(page.getByLabel("Search recordings")).toHaveValue("declined");
  await expect(page.getByRole("banner")).toContainText("Signed in as Support desk");
  expect(await context.cookies()).toMatchObject([{ name: "feedbacks_session", httpOnly: true, sameSite: "Strict" }]);
  expect(JSON.stringify(await context.storageState())).not.toContain(key);
  expect(await page.evaluate(() => JSON.stringify([sessionStorage, history.state, location.href]))).not.toContain(key);

  await page.reload();
  await expect(page.getByRole("heading", { name: "Recordings", exact: true })).toBeVisible();
});

test("signing out ends the session, and the next person sees nothing of it", async ({
  page,
  context,
  server,
  projectId,
  signIn,
}) => {
  await server.admin.newThread(projectId, PAGE_URL, { body: "Only for the first key" });
  const other = await server.admin.newKey(await server.admin.newProject(), "viewer");
  await signIn();
  await page.goto("/");
  await expect(rowsOf(page, "Threads")).toHaveCount(1);
  const [{ name, value }] = await context.cookies();

  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  expect((await fetch(`${server.url}/api/session`, { headers: { cookie: `${name}=${value}` } })).status).toBe(401);

  // While the answers are held back, only a cache could fill the page.
  await page.route("**/api/*.list", () => {});
  await enterKey(page, other.key);
  await expect(page.getByRole("button", { name: "Sign out" })).toBeVisible();
  await expect(page.getByRole("main")).toHaveText("Loading…");
  await expect(page.getByLabel("Project")).toHaveCount(0);
});

test("a revoked key brings the form back, and the page returns after it", async ({
  page,
  server,
  projectId,
  signIn,
}) => {
  const viewer = await server.admin.newKey(projectId, "viewer");
  await signIn(viewer);
  await page.goto("/");
  await expect(page.getByText("No threads in this project yet")).toBeVisible();
  await server.admin.call("keys.revoke", { keyId: (await viewer.call("auth.me")).id });

  await page.getByRole("link", { name: "Recordings" }).click();
  await expect(page.getByRole("alert")).toContainText("Your session has ended");
  await enterKey(page, server.admin.key);
  await expect(page.getByRole("heading", { name: "Recordings", exact: true })).toBeVisible();
});

test("a link with a key signs in, and leaves the key nowhere", async ({ page, server, projectId }) => {
  const first = await server.admin.newKey(projectId, "analyst", "First key");
  const second = await server.admin.newKey(projectId, "analyst", "Second key");
  await page.goto(`/threads?text=cart#key=${first.key}`);
  await expect(page.getByRole("banner")).toContainText("First key");
  await expect(page).toHaveURL(`/threads?text=cart&project=${projectId}`);

  await page.goto(`/threads?text=cart#key=${second.key}`);
  await expect(page.getByRole("banner")).toContainText("Second key");
  const entries = await page.evaluate(() => navigation.entries().map(({ url }) => url));
  expect(entries.join()).toContain("/threads?text=cart");
  expect(entries.join()).not.toContain("key=");
});

test("a link with a wrong key says so", async ({ page }) => {
  await page.goto("/sql#key=wrong");
  await expect(page.getByRole("alert")).toContainText("key");
  await expect(page).toHaveURL("/sql");
});

test("a page goes on after another tab has signed in again", async ({ page, server, projectId, signIn }) => {
  await signIn();
  await page.goto("/recordings");
  await expect(page.getByText("No recordings in this project yet")).toBeVisible();
  await server.admin.newThread(projectId, PAGE_URL);
  await signIn();

  const refusal = page.waitForResponse((response) => response.status() === 403);
  await page.getByRole("link", { name: "Threads" }).click();
  expect((await (await refusal).json()).error.code).toBe("CSRF");
  await expect(rowsOf(page, "Threads")).toHaveCount(1);
});

test("a write is not done in the name of whoever signed in since", async ({ page, server, projectId, signIn }) => {
  await server.admin.newThread(projectId, "https://shop.example/");
  await signIn();
  await page.goto("/settings/holds");
  await expect(page.getByText("Nothing is held")).toBeVisible();
  await page.getByRole("button", { name: "Place a hold" }).click();
  await page.getByLabel("Reason").fill("Case 17");
  await page.getByRole("button", { name: "Check what it covers" }).click();
  await expect(page.getByText("It covers 1 thread now")).toBeVisible();
  await signIn(await server.admin.newKey(projectId, "admin", "Legal team"));

  let sent = 0;
  page.on("request", (request) => request.url().endsWith("holds.create") && sent++);
  await page.getByRole("button", { name: "Place hold" }).click();
  await expect(page.getByRole("banner")).toContainText("Legal team");
  await expect(page.getByText("Nothing is held")).toBeVisible();
  expect(sent).toBe(1);
});

test("the cookie writes nothing without the token, nor from another site's page", async ({
  page,
  server,
  projectId,
  signIn,
}) => {
  let url = `${server.url}/api/holds.create`;
  const post = (reason: string, init: RequestInit) =>
    page.evaluate(
      async ({ url, init }) => (await fetch(url, { method: "POST", credentials: "include", ...init })).status,
      { url, init: { body: JSON.stringify({ projectId, reason, confirmEmpty: true }), ...init } },
    );
  await signIn();
  await page.goto("/");
  const { data } = await page.evaluate(async () => (await fetch("/api/session")).json());
  expect(await post("No token", {})).toBe(403);
  expect(await post("A wrong token", { headers: { "X-CSRF-Token": "0".repeat(data.csrfToken.length) } })).toBe(403);
  expect(await post("The right token", { headers: { "X-CSRF-Token": data.csrfToken } })).toBe(200);

  // Another port is the same site to a cookie, so the browser sends it along.
  await using before = await listenBefore(server.url);
  await withSite(
    (_, answer) => answer.writeHead(200, { "content-type": "text/html" }).end("<title>Elsewhere</title>"),
    async (elsewhere) => {
      await page.goto(elsewhere);
      url = `${before.url}/api/holds.create`;
      await post("From elsewhere", { mode: "no-cors" });
      expect(before.cookies).toEqual([expect.stringContaining("feedbacks_session=")]);
    },
  );
  expect(await server.admin.call("holds.list", { projectId })).toMatchObject({
    items: [{ reason: "The right token" }],
  });
});

test("behind a proxy, its person has the group's role, and is named in comments and the audit", async ({ page }) => {
  const options = [
    ["--trusted-proxy", "127.0.0.1"],
    ["--proxy-identity-header", IDENTITY_HEADER],
    ["--proxy-groups-header", GROUPS_HEADER],
    ["--proxy-role", "lead@example.com=admin"],
    ["--proxy-role", "group:support=reviewer"],
  ];
  await withServer(options.flat(), async ({ admin, url }, projectId) => {
    const { threadId } = await admin.upload(brokenCheckout(), { projectId });
    const sections = page.getByRole("navigation", { name: "Main" }).getByRole("link");
    await withSite(signOnProxy(url), async (proxy) => {
      await page.goto(`${proxy}/login?email=desk@example.com&groups=staff,support`);
      await expect(page.getByRole("banner")).toContainText("Signed in as desk@example.com");
      await expect(sections).toHaveText(["Threads", "Sessions", "Recordings", "Errors", "Runs", "Extension"]);
      await expect(page.getByRole("button", { name: "Sign out" })).toHaveCount(0);
      await page.getByRole("link", { name: "Checkout fails" }).click();
      await expect(page.getByText("Payment was declined").first()).toBeAttached();
      await page.getByRole("textbox", { name: "Reply" }).fill("Seen twice today");
      await page.keyboard.press("Control+Enter");
      await expect(page.getByRole("listitem").filter({ hasText: "Seen twice" })).toContainText("desk@example.com");
      expect(await admin.call("threads.get", { threadId })).toMatchObject({
        replies: [{ author: { name: "desk@example.com" } }],
      });

      await page.goto(`${proxy}/login?email=lead@example.com`);
      await sections.getByText("Settings").click();
      await page.getByRole("link", { name: "Audit trail" }).click();
      await expect(rowsOf(page, "Audit trail").filter({ hasText: "desk@example.com" }).first()).toContainText("read");

      await page.goto(`${proxy}/login?email=guest@example.com&groups=staff`);
      await expect(page.getByRole("alert")).toContainText("gives guest@example.com a role");
      await enterKey(page, (await admin.newKey(projectId, "viewer", "Guest key")).key);
      await expect(rowsOf(page, "Threads")).toHaveCount(1);
    });
  });
});

test("an identity header counts only from the trusted proxy's address", async ({ page }) => {
  const options = ["--trusted-proxy", "127.0.0.2", "--proxy-identity-header", IDENTITY_HEADER];
  await withServer([...options, "--proxy-role", "*=admin"], ({ url }) =>
    withSite(signOnProxy(url), async (proxy) => {
      await page.goto(`${proxy}/login?email=lead@example.com`);
      await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
    }),
  );
});

test("a server that is away, or a proxy's error page, is named as the cause", async ({ page }) => {
  await page.route("**/api/session", (route) => route.abort());
  await page.goto("/");
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");

  await page.route("**/api/session", (route) => route.fulfill({ status: 502, body: "<h1>Bad gateway</h1>" }));
  await page.getByRole("button", { name: "Reload" }).click();
  await expect(page.getByRole("alert")).toContainText("The answer (HTTP 502) is not from Playhead");
});
