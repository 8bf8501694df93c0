import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Api, playhead, recordingOf } from "@playhead/testing";
import { alterAnswers, brokenCheckout, injected, logged, MARKUP, rowsOf } from "./evidence";
import { expect, expectAccessible, test, typeOver } from "./fixtures";

const DAY_MS = 86_400_000;

test.beforeEach(({ signIn }) => signIn());

test("a key is made, shown once and revoked", async ({ page, context, server, projectId }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  // As on plain http.
  await page.addInitScript(() => Object.defineProperty(Clipboard.prototype, "writeText", { value: undefined }));
  await page.goto("/settings");
  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "New key" }).press("Enter");
  await page.keyboard.type(MARKUP);
  await dialog.getByLabel("Role").selectOption("analyst");
  await dialog.getByLabel("Expires").selectOption("In 7 days");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Create key" }).click();

  const secret = await dialog.getByLabel("Key", { exact: true }).inputValue();
  await dialog.getByRole("button", { name: "Copy key" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(secret);
  await expectAccessible(page);
  const holder = new Api(server.url, secret);
  const key = await holder.call("auth.me");
  expect(key).toMatchObject({ name: MARKUP, role: "analyst", projectIds: [projectId] });
  expect(Math.round((Date.parse(key.expiresAt) - Date.parse(key.createdAt)) / DAY_MS)).toBe(7);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "New key" })).toBeFocused();
  await expect(dialog).toHaveCount(0);
  expect(await page.content()).not.toContain(secret);

  const row = rowsOf(page, "Keys").filter({ hasText: MARKUP });
  await expect(row).toContainText("in 7 daysActive");
  await expectAccessible(page);
  await row.getByRole("button", { name: "Revoke" }).click();
  await expectAccessible(page);
  await expect(injected(page)).toHaveCount(0);
  await page.keyboard.press("Enter");
  await expect(dialog).toHaveCount(0);
  await holder.call("auth.me");
  await row.getByRole("button", { name: "Revoke" }).click();
  await dialog.getByRole("button", { name: "Revoke key" }).click();
  await expect(row).toContainText("Revoked");
  await expect(holder.call("auth.me")).rejects.toThrow("UNAUTHENTICATED");
});

test("a key that expires, of one project, is offered nothing beyond itself", async ({
  page,
  server,
  projectId,
  signIn,
}) => {
  const expiresAt = new Date(Date.now() + 3 * DAY_MS).toISOString();
  const { key } = await server.admin.call("keys.create", { role: "admin", projectIds: [projectId], expiresAt });
  await signIn(new Api(server.url, key));
  await page.goto("/settings/keys");
  await page.getByRole("button", { name: "New key" }).click();
  await expect(page.getByLabel("Expires").getByRole("option")).toHaveText(["When your key does", "In 1 day"]);
  await expect(page.getByRole("dialog").getByRole("checkbox")).toHaveCount(1);
  await page.keyboard.type("Contractor\n");
  const secret = await page.getByRole("textbox", { name: "Key" }).inputValue();
  expect(await new Api(server.url, secret).call("auth.me")).toMatchObject({ expiresAt });
});

test("a policy is corrected, saved as a version and applied to what is stored", async ({
  page,
  server: { admin },
  projectId,
}) => {
  const { recordingId } = await admin.upload(recordingOf([logged(1, "log", "Badge EMP-123456")]), { projectId });
  const stored = async () => JSON.stringify(await admin.call("recordings.events", { recordingId }));
  const rule = `[[custom]]\nname = "employee-id"\npattern = 'EMP-[0-9]{6}'`;
  await page.goto("/settings/policy");
  const editor = page.getByRole("textbox", { name: "Policy" });
  await expect(editor).toContainText("password = true");
  await expectAccessible(page);
  const replace = async (text: string) => {
    await typeOver(editor, text);
    await page.getByRole("button", { name: "Save as new version" }).click();
  };

  await replace("[rules]\nphone = 1");
  await expect(page.getByRole("alert")).toContainText("line 2");
  await expect(editor).toContainText("phone = 1");
  await replace(rule);
  await expect(page.getByText("Version 1 holds for new uploads.")).toBeVisible();
  await expect(page.getByText("Set by administrator")).toBeVisible();
  expect(await admin.call("policies.get", { projectId })).toMatchObject({ version: 1, source: rule });
  expect(await stored()).toContain("EMP-123456");

  await page.getByLabel("Version", { exact: true }).selectOption("Version 0");
  await expect(editor).toContainText("password = true");
  await page.getByRole("button", { name: "Edit from this version" }).click();
  await expect(page.getByText("Unsaved changes")).toBeVisible();
  await page.getByRole("button", { name: "Discard changes" }).click();
  await expect(editor).toContainText("EMP-[0-9]{6}");

  let standing: object = { done: false, recordingsLeft: 1, threadsLeft: 1, filesLeft: 0 };
  await alterAnswers(page, "policies.progress", (progress) => Object.assign(progress, standing));
  await page.getByRole("button", { name: "Apply version 1" }).click();
  await expectAccessible(page);
  await page.getByRole("dialog").getByRole("button", { name: "Apply" }).click();
  await expect(page.getByText("Applying version 1: 1 recording, 1 thread to go.")).toBeVisible();
  standing = {};
  await expect(page.getByText("Version 1 was applied, and holds for 1 recording.")).toBeVisible();
  expect(await stored()).not.toContain("EMP-123456");
});

test("the policy's page says how many recordings wait for newer detectors", async ({ page }) => {
  await alterAnswers(page, "policies.progress", (progress) => Object.assign(progress, { recordingsOutdated: 3 }));
  await page.goto("/settings/policy");
  await expect(page.getByText(/finds more than the one that redacted 3 recordings/)).toBeVisible();
});

test("retention shows what would become due before it is saved", async ({ page, server: { admin }, projectId }) => {
  await admin.upload(brokenCheckout(), { projectId });
  const review = async (period: string) => {
    await page.getByLabel("Events").fill(period);
    await page.getByRole("button", { name: "Review changes" }).click();
  };
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/retention");
  await review("a month");
  await expect(page.getByRole("alert")).toContainText("must be like 90s");
  await expectAccessible(page);

  const dryRun = () => admin.call("retention.set", { projectId, events: "1s", dryRun: true });
  await expect.poll(dryRun).toMatchObject({ due: { recordings: 1 } });
  await review("1s");
  await expect(dialog).toContainText("erased for good at the next sweep: 1 recording.");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Cancel" }).click();
  // `fill` does not wait for a field that is inert behind a dialog.
  await expect(dialog).toBeHidden();
  expect(await admin.call("retention.get", { projectId })).toMatchObject({ events: "forever" });

  await review("2w");
  await expect(dialog).toContainText("Nothing that is stored would be due now.");
  await dialog.getByRole("button", { name: "Save periods" }).click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await expect(page.getByLabel("Events")).toHaveValue("14d");
  expect(await admin.call("retention.get", { projectId })).toMatchObject({ events: "14d", media: "forever", raw: "0" });
});

test("a hold blocks erasure until it is released", async ({ page, server: { admin }, projectId }) => {
  const threadId = await admin.newThread(projectId, "https://shop.example/");
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/holds");
  await page.getByRole("button", { name: "Place a hold" }).click();
  await dialog.getByLabel("Reason").fill(MARKUP);
  await dialog.getByLabel("Covers").selectOption("A thread");
  await dialog.getByLabel("Thread ID").fill("17");
  await page.keyboard.press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("threadId");
  await expectAccessible(page);
  await dialog.getByLabel("Thread ID").fill(threadId);
  await page.keyboard.press("Enter");

  await expect(rowsOf(page, "Holds").locator("td")).toContainText([MARKUP, `thread ${threadId}`, "administrator"]);
  await expect(admin.call("threads.delete", { threadId })).rejects.toThrow("LEGAL_HOLD");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Release" }).click();
  await expectAccessible(page);
  await expect(injected(page)).toHaveCount(0);
  await dialog.getByRole("button", { name: "Release hold" }).click();
  await expect(page.getByText("Nothing is held")).toBeVisible();
  await admin.call("threads.delete", { threadId });
});

test("an erasure has a receipt that the command line verifies", async ({ page, server, projectId }) => {
  const { threadId } = await server.admin.upload(brokenCheckout(), { projectId });
  await server.admin.call("threads.delete", { threadId });
  await page.goto("/settings/erasures");
  await expect(rowsOf(page, "Erasures").locator("td")).toContainText([threadId, "1 thread, 1 recording", "Erased"]);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Receipt" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("term")).toHaveText(["catalog", "log", "lake", "media", "exports"]);
  await expect(dialog.getByRole("listitem").first()).toHaveText("copies that were downloaded");
  await expectAccessible(page);
  const download = page.waitForEvent("download");
  await dialog.getByRole("button", { name: "Download receipt" }).click();
  await (await download).saveAs(join(server.folder, "receipt.json"));
  await writeFile(join(server.folder, "key.pem"), await playhead(server.folder, "public-key"));
  expect(await playhead(server.folder, "verify", "receipt.json", "--public-key", "key.pem")).toContain("was signed by");
});

test("the audit trail names who acted, and is filtered and paged", async ({ page, server: { admin }, projectId }) => {
  const { recordingId } = await admin.upload(brokenCheckout(), { projectId });
  await (await admin.newKey(projectId, "viewer", MARKUP)).call("recordings.export", { recordingId });
  for (let days = 1; days <= 51; days++) await admin.call("retention.set", { projectId, media: `${days}d` });
  const rows = rowsOf(page, "Audit trail");
  await page.goto("/settings/audit");
  await page.getByLabel("Action").selectOption("configured");
  await expect(rows).toHaveCount(50);
  await page.getByRole("button", { name: "Next" }).click();
  await expect(rows).toHaveCount(1);

  await page.getByLabel("Target ID").fill(recordingId);
  await page.getByLabel("Action").selectOption("Any");
  await expect(rows.locator("td")).toContainText([MARKUP, "exported", `recording ${recordingId}`, "recordings.export"]);
  await expect(injected(page)).toHaveCount(0);
  await expectAccessible(page);
});
