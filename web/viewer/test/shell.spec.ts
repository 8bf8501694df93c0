import { Api } from "@playhead/testing";
import { brokenCheckout, rowsOf } from "./evidence";
import { expect, expectAccessible, test } from "./fixtures";

const LIGHT = "rgb(245, 246, 248)";
const DARK = "rgb(15, 18, 23)";

test("the theme follows the device until one is chosen, and the choice lasts", async ({ page }) => {
  const body = page.locator("body");
  await page.goto("/");
  await expect(body).toHaveCSS("background-color", LIGHT);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(body).toHaveCSS("background-color", DARK);

  await page.getByLabel("Theme").selectOption("Light");
  await page.reload();
  await expect(page.getByLabel("Theme")).toHaveValue("light");
  await expect(body).toHaveCSS("background-color", LIGHT);
  await page.getByLabel("Theme").selectOption("System");
  await expect(body).toHaveCSS("background-color", DARK);
  await page.emulateMedia({ colorScheme: "light" });
  await page.getByLabel("Theme").selectOption("Dark");
  await expect(body).toHaveCSS("background-color", DARK);
});

test("the keyboard alone skips the bar, searches and opens a thread", async ({ page, server, projectId, signIn }) => {
  const threadId = await server.admin.newThread(projectId, "https://shop.example/", { body: "Coupon is ignored" });
  await server.admin.newThread(projectId, "https://shop.example/", { body: "Logo is blurry" });
  await signIn(await server.admin.newKey(projectId, "viewer"));
  await page.goto("/");
  await expect(rowsOf(page, "Threads")).toHaveCount(2);

  await page.keyboard.press("Tab");
  await expect(page.getByRole("link", { name: "Skip to content" })).toBeInViewport();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.type("coupon\n");
  await expect(rowsOf(page, "Threads")).toHaveCount(1);
  await expect(page.getByLabel("Search threads")).toBeFocused();
  for (const next of ["Show", "Search", "Clear filters", "Threads table", "Coupon is ignored"]) {
    await page.keyboard.press("Tab");
    await expect(page.locator(":focus")).toHaveAccessibleName(next);
  }
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/threads/${threadId}`);
});

test("the picker chooses the project, and follows a link into another", async ({ page, server, projectId, signIn }) => {
  const otherId = await server.admin.newProject();
  const threadId = await server.admin.newThread(projectId, "https://shop.example/", { body: "In the first" });
  await server.admin.newThread(otherId, "https://shop.example/", { body: "In the other" });
  await signIn();
  await page.goto("/");
  await expect(rowsOf(page, "Threads")).toHaveText([/In the first/]);
  await page.getByLabel("Project").selectOption(otherId);
  await page.reload();
  await expect(rowsOf(page, "Threads")).toHaveText([/In the other/]);

  await page.goto(`/threads/${threadId}`);
  await expect(page.getByLabel("Project")).toHaveValue(projectId);
  await page.getByLabel("Project").selectOption(otherId);
  await expect(rowsOf(page, "Threads")).toHaveText([/In the other/]);
});

for (const [role, sections, imports] of [
  ["viewer", ["Threads", "Sessions", "Recordings", "Errors", "Runs"], 0],
  ["reviewer", ["Threads", "Sessions", "Recordings", "Errors", "Runs"], 1],
  ["analyst", ["Threads", "Sessions", "Recordings", "Errors", "Runs", "SQL"], 0],
  ["admin", ["Threads", "Sessions", "Recordings", "Errors", "Runs", "SQL", "Settings"], 1],
] as const) {
  test(`the role ${role} is offered only what it may do`, async ({ page, server, projectId, signIn }) => {
    await signIn(await server.admin.newKey(projectId, role));
    await page.goto("/");
    await expect(page.getByText("No threads in this project yet")).toBeVisible();
    await expect(page.getByRole("navigation").getByRole("link")).toHaveText([...sections, "Extension"]);
    await expect(page.getByRole("button", { name: "Import files" })).toHaveCount(imports);
  });
}

test("a key with few scopes starts where it can, and is told what it lacks", async ({
  page,
  server,
  projectId,
  signIn,
}) => {
  await server.admin.call("holds.create", { projectId, reason: "Case 17", confirmEmpty: true });
  const { key } = await server.admin.call("keys.create", { scopes: ["holds.list"], projectIds: [projectId] });
  await signIn(new Api(server.url, key));
  await page.goto("/");
  await expect(rowsOf(page, "Holds")).toHaveCount(1);
  await expect(page.getByRole("navigation").getByRole("link")).toHaveText(["Settings", "Extension", "Legal holds"]);
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);

  await page.goto("/sql");
  await expect(page.getByRole("main")).toContainText("It needs the scope sql.query");
  await expectAccessible(page);
});

test("a followed link starts its page at the top, with the focus in it", async ({
  page,
  server,
  projectId,
  signIn,
}) => {
  await server.admin.upload(brokenCheckout(), { projectId, body: "At the end of the list" });
  for (let count = 0; count < 20; count++) await server.admin.newThread(projectId, "https://shop.example/");
  await signIn();
  await page.goto("/threads");
  await page.getByRole("link", { name: "At the end of the list" }).focus();
  expect(await page.evaluate(() => scrollY)).toBeGreaterThan(0);
  // A page that is short while it loads would bring the browser to the top by itself.
  await page.addStyleTag({ content: "main { min-height: 300vh }" });
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "At the end of the list" })).toBeInViewport();
  await expect(page.getByRole("main")).toBeFocused();
});
