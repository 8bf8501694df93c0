import type { Page } from "@playwright/test";
import { brokenCheckout, calmVisit } from "./evidence";
import { expect, test, typeOver } from "./fixtures";

const APP_SCRIPT = "**/assets/main-*.js";
const LATER_SCRIPT = /^\/assets\/(?!index-|main-).*\.js$/;

/** Gives the function that lets it come. */
async function holdBack(page: Page, url: string) {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(url, (route) => released.then(() => route.continue()));
  return release;
}

function requestsOf(page: Page) {
  const paths: string[] = [];
  page.on("request", (request) => paths.push(new URL(request.url()).pathname));
  return (pattern: RegExp) => paths.filter((path) => pattern.test(path));
}

test.beforeEach(({ signIn }) => signIn());

test("a link's recording is read while the app still loads, and only once", async ({ page, server, projectId }) => {
  const older = calmVisit("/");
  const { threadId } = await server.admin.upload(older, { projectId });
  const newest = (await server.admin.upload(brokenCheckout(), { projectId, threadId })).recordingId;
  const requested = requestsOf(page);
  const links = [
    [`/recordings/${older.id}`, older.id],
    [`/threads/${threadId}`, newest],
    [`/threads/${threadId}?recording=${older.id}`, older.id],
  ];
  for (const [index, [link, recordingId]] of links.entries()) {
    const release = await holdBack(page, APP_SCRIPT);
    const read = page.waitForResponse("**/api/recordings.get");
    await page.goto(link, { waitUntil: "commit" });
    expect((await read).request().postDataJSON(), link).toEqual({ recordingId });
    await expect(page.getByRole("banner")).toHaveCount(0);

    release();
    await expect(page.getByRole("list", { name: "Events" })).toBeAttached();
    expect(requested(/recordings\.get/), link).toHaveLength(index + 1);
    expect(requested(/threads\.get/), link).toHaveLength(index + 1);
  }
  expect(requested(LATER_SCRIPT)).toEqual([]);
});

test("the chosen theme holds before the app has come, whose loss is told", async ({ page }) => {
  await page.goto("/");
  await page.getByLabel("Theme").selectOption("Dark");
  await page.route("**/assets/main-*", (route) => route.abort());
  await page.reload();
  await expect(page.locator("body")).toContainText("Playhead's code could not be loaded");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("the editor and the chart load only with their pages, whose loss is told", async ({ page }) => {
  const requested = requestsOf(page);
  await page.goto("/");
  await expect(page.getByText("No threads in this project yet")).toBeVisible();
  expect(requested(LATER_SCRIPT)).toEqual([]);

  await page.route("**/assets/SettingsPage-*.js", (route) => route.abort());
  await page.getByRole("link", { name: "Settings" }).click();
  await expect(page.getByRole("heading", { name: "This page cannot be shown" })).toBeVisible();
  await page.getByRole("link", { name: "SQL" }).click();
  await typeOver(page.getByRole("textbox", { name: "Query" }), "SELECT 1");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByRole("table", { name: "Results" })).toBeVisible();
  expect(requested(/Chart/)).toEqual([]);
  await page.getByRole("button", { name: "Chart" }).click();
  await expect(page.getByRole("img", { name: "chart of" })).toBeVisible();
  expect(requested(/Chart.*js/)).toHaveLength(1);
});
