// What a person has typed, and where they were, outlast a reload, another page and the end of a sign-in.

import type { Page } from "@playwright/test";
import { brokenCheckout, loseNextAnswer, rowsOf } from "./evidence";
import { expect, test, typeOver } from "./fixtures";
import { button, seekBar } from "./thread/page";

const textbox = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

test("a reply, a policy and a query are kept for their writer, until they sign out", async ({
  page,
  context,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId } = await admin.upload(brokenCheckout(), { projectId });
  const [writer, other] = [await admin.newKey(projectId, "admin"), await admin.newKey(projectId, "admin")];
  const fields = { Reply: `/threads/${threadId}`, Policy: "/settings/policy", Query: "/sql" };
  async function keptFields() {
    const kept = [];
    for (const [name, path] of Object.entries(fields)) {
      await page.goto(path);
      const text = await textbox(page, name).evaluate((it: HTMLTextAreaElement) => it.value ?? it.textContent);
      if (text === `# my ${name}`) kept.push(name);
    }
    return kept;
  }
  await signIn(writer);
  for (const [name, path] of Object.entries(fields)) {
    await page.goto(path);
    await typeOver(textbox(page, name), `# my ${name}`);
  }
  await context.clearCookies();
  await page.getByRole("link", { name: "Threads" }).click();
  await expect(page.getByRole("alert")).toContainText("Your session has ended");

  await signIn(other);
  expect(await keptFields()).toEqual([]);
  await signIn(writer);
  expect(await keptFields()).toEqual(Object.keys(fields));
  await button(page, "Sign out").click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("# my");
});

test("Apply asks to save a changed policy first", async ({ page, server: { admin }, projectId, signIn }) => {
  await admin.call("policies.set", { projectId, source: "# first" });
  await signIn();
  await page.goto("/settings/policy");
  await typeOver(textbox(page, "Policy"), "# second");
  await button(page, "Apply version 1").click();
  await expect(page.getByRole("alert")).toContainText("Save or discard them first");
  await button(page, "Back to the policy").click();
  await expect(textbox(page, "Policy")).toHaveText("# second");
  expect(await admin.call("policies.progress", { projectId })).toMatchObject({ version: 0 });
});

test("a key is made once, and its project's administrator is told of the keys that are not listed", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const own = await admin.newKey(projectId, "admin", "Own");
  await signIn(own);
  await page.goto("/settings/keys");
  await expect(page.getByText("Others can reach this project too")).toBeVisible();
  await expect(rowsOf(page, "Keys")).toHaveCount(1);
  await button(page, "New key").click();
  await textbox(page, "Name").fill("Lost");
  await loseNextAnswer(page, "keys.create");
  await button(page, "Create key").click();
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await button(page, "Create key").click();
  await expect(page.getByRole("alert")).toContainText("The first try made this key");

  await textbox(page, "Name").fill("Clicked twice");
  await button(page, "Create key").dblclick();
  await expect(textbox(page, "Key")).toHaveValue(/^phk_/);
  expect((await own.call("keys.list")).items.map(({ name }) => name)).toEqual(["Own", "Lost", "Clicked twice"]);
});

test("the player keeps its place through a reload and on the way back", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId, recordingId } = await admin.upload(brokenCheckout(), { projectId });
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await expect(page.getByText("Payment was declined").first()).toBeAttached();
  await seekBar(page).fill("1200");
  await expect(page).toHaveURL(`/threads/${threadId}?t=1200&recording=${recordingId}`);
  await page.reload();
  await expect(seekBar(page)).toHaveValue("1200");
  await page.getByRole("link", { name: "SQL" }).click();
  await expect(textbox(page, "Query")).toBeVisible();
  await page.goBack();
  await expect(seekBar(page)).toHaveValue("1200");
});

test("results keep their page through a reload, and a link holds its project", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  await signIn();
  await page.goto("/sql");
  await typeOver(textbox(page, "Query"), "SELECT unnest(range(150)) AS n");
  await button(page, "Run").click();
  await button(page, "Next").click();
  await page.reload();
  await expect(rowsOf(page, "Results").first()).toHaveText("100");

  const [link, otherId] = [page.url(), await admin.newProject()];
  await page.goto("/threads");
  await page.getByLabel("Project", { exact: true }).selectOption(otherId);
  await page.goto(link);
  await expect(page.getByLabel("Project", { exact: true })).toHaveValue(projectId);
  await signIn(await admin.newKey(otherId, "analyst"));
  await page.goto(link);
  await expect(page.getByText("The link's project is erased, or not one of yours")).toBeVisible();
});
