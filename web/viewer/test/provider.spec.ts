import type { Page } from "@playwright/test";
import { brokenCheckout } from "./evidence";
import { expect, expectAccessible, test } from "./fixtures";
import { withCompany } from "./provider";

const CONTINUE = "Continue with single sign-on";
const ANOTHER = "Use another account";

async function signInAs(page: Page, account: string, button = CONTINUE) {
  await page.getByRole("button", { name: button }).click();
  await page.locator("[name=login]").fill(account);
  await page.locator("[name=password]").fill("any");
  await page.getByRole("button", { name: "Sign-in" }).click();
  await page.getByRole("button", { name: "Continue", exact: true }).click();
}

const sections = (page: Page) => page.getByRole("navigation", { name: "Main" }).getByRole("link");

test("a person signs in at the provider, comes back to their page with their group's role, and signs out", ({
  page,
  context,
}) =>
  withCompany(async ({ url, server, projectId }) => {
    const { threadId } = await server.admin.upload(brokenCheckout(), { projectId });
    const asked: string[] = [];
    page.on("request", (request) => asked.push(request.url()));
    await page.goto(`${url}/threads/${threadId}?from=chat`);
    await expect(page.getByRole("button", { name: CONTINUE })).toBeVisible();
    expect(asked.filter((it) => it.endsWith("/api/session"))).toHaveLength(1);
    await expectAccessible(page);
    await signInAs(page, "desk");

    await expect(page.getByRole("banner")).toContainText("Signed in as Desk@example.com");
    expect(page.url()).toContain(`/threads/${threadId}?from=chat`);
    await expect(sections(page)).toHaveText(["Threads", "Sessions", "Recordings", "Errors", "Runs", "Extension"]);
    await page.getByRole("textbox", { name: "Reply" }).fill("Seen twice today");
    await page.keyboard.press("Control+Enter");
    await expect(page.getByRole("listitem").filter({ hasText: "Seen twice" })).toContainText("Desk@example.com");
    const cookies = (await context.cookies()).filter(({ domain }) => domain === "127.0.0.1");
    expect(cookies).toMatchObject([{ name: "feedbacks_session", httpOnly: true, sameSite: "Strict" }]);

    await page.getByRole("button", { name: "Sign out" }).click();
    await expect(page.getByRole("button", { name: CONTINUE })).toBeVisible();
    const headers = { cookie: `feedbacks_session=${cookies[0].value}` };
    expect((await fetch(`${url}/api/session`, { headers })).status).toBe(401);
  }));

test("each refusal is named, and another account can be chosen after it", ({ page }) =>
  withCompany(async ({ url }) => {
    await page.goto(`${url}/sql`);
    await page.getByRole("button", { name: CONTINUE }).click();
    await page.getByRole("link", { name: "Cancel" }).click();
    await expect(page.getByRole("alert")).toContainText("was cancelled");
    await signInAs(page, "guest");
    await expect(page.getByRole("alert")).toContainText("has no role");
    await signInAs(page, "pretender", ANOTHER);
    await expect(page.getByRole("alert")).toContainText("has not verified your email address");
    await signInAs(page, "lead", ANOTHER);
    await expect(page.getByRole("banner")).toContainText("lead@example.com");
    await expect(page).toHaveURL(/\/sql\?project=/);
  }));

test("a sign-in outlasts a restart and follows the rules, but not to another provider", ({ page }) =>
  withCompany(async ({ url, change }) => {
    await change({ oidc_client_id: "public", oidc_client_secret: "" });
    await page.goto(url);
    await signInAs(page, "desk");
    await expect(sections(page).getByText("Threads")).toBeVisible();
    await expect(sections(page).getByText("SQL")).toHaveCount(0);

    await change({ oidc_role: ["group:staff=analyst"] });
    await page.reload();
    await expect(sections(page).getByText("SQL")).toBeVisible();
    await change({ oidc_role: ["lead@example.com=admin"] });
    await page.reload();
    await expect(page.getByRole("alert")).toContainText("gives Desk@example.com a role");
    await change({ oidc_issuer: "http://localhost:1" });
    expect((await page.request.get(`${url}/api/session`)).status()).toBe(401);
  }));

test("only the browser that began a sign-in can finish it, and only once", ({ page, context, browser }) =>
  withCompany(async ({ url }) => {
    const other = await browser.newPage();
    await other.goto(url);
    await other.getByRole("button", { name: CONTINUE }).click();
    await expect(other.locator("[name=login]")).toBeVisible();
    const state = new URL(
      (await other.request.get(`${url}/api/session/oidc`, { maxRedirects: 0 })).headers().location,
    ).searchParams.get("state");

    // The provider's answer is held back, by a cookie that is missing.
    await page.goto(url);
    await page.getByRole("button", { name: CONTINUE }).click();
    await expect(page.locator("[name=login]")).toBeVisible();
    const attempt = (await context.cookies()).filter(({ name }) => name.startsWith("playhead_attempt"));
    await context.clearCookies({ name: attempt[0].name });
    const answered = page.waitForRequest(/oidc\/callback/);
    await page.locator("[name=login]").fill("lead");
    await page.locator("[name=password]").fill("any");
    await page.getByRole("button", { name: "Sign-in" }).click();
    await page.getByRole("button", { name: "Continue", exact: true }).click();
    const callback = (await answered).url();
    await expect(page.getByRole("alert")).toContainText("began in another browser");

    const outcomeIn = async (tab: Page, address: string) =>
      (await tab.request.get(address, { maxRedirects: 0 })).headers().location;
    expect(await outcomeIn(other, callback)).toBe("/#signIn=expired");
    // With its own state, the other browser still lacks the code's verifier.
    expect(await outcomeIn(other, callback.replace(/state=[^&]+/, `state=${state}`))).toBe("/#signIn=provider_failed");
    for (const outcome of ["done", "provider_failed"]) {
      await context.addCookies(attempt);
      expect(await outcomeIn(page, callback)).toBe(`/#signIn=${outcome}`);
    }
    await other.close();
  }));

test("a provider that is down or signs wrongly is refused, and one with a new key is not", ({ page }) =>
  withCompany(async ({ url, renewProvider }) => {
    renewProvider({ isDown: true });
    await page.goto(url);
    await page.getByRole("button", { name: CONTINUE }).click();
    await expect(page.getByRole("alert")).toContainText("provider could not be used");

    renewProvider({ publishesAnotherKey: true });
    const start = async () => (await fetch(`${url}/api/session/oidc`, { redirect: "manual" })).headers.get("location");
    await expect.poll(start).toContain("code_challenge_method=S256");
    await signInAs(page, "lead");
    await expect(page.getByRole("alert")).toContainText("provider could not be used");

    // The provider still knows them.
    renewProvider();
    await page.getByRole("button", { name: CONTINUE }).click();
    await expect(page.getByRole("banner")).toContainText("lead@example.com");
  }));
