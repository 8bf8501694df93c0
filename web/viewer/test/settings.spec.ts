import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Api, playhead, recordingOf, startServer } from "@playhead/testing";
import { alterAnswers, brokenCheckout, injected, logged, MARKUP, rowsOf, withServer } from "./evidence";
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

test("the last administrator's key is revoked only after a warning that names the way back in", ({ page, signIn }) =>
  withServer([], async ({ url, admin }) => {
    const dialog = page.getByRole("dialog");
    const revoke = dialog.getByRole("button", { name: "Revoke key" });
    await signIn(admin);
    await page.goto(`${url}/settings/keys`);
    await page.getByRole("button", { name: "Revoke administrator" }).click();
    await revoke.click();
    await expect(dialog.getByRole("heading")).toHaveText("Revoke the last administrator's key?");
    await expect(dialog.getByRole("alert")).toContainText("PLAYHEAD_ADMIN_KEY");
    await expectAccessible(page);
    await revoke.click();
    await expect(dialog.getByRole("checkbox")).toBeFocused();
    await admin.call("auth.me");

    await dialog.getByRole("checkbox").check();
    await revoke.click();
    await expect(page.getByText("Your session has ended")).toBeVisible();
    await expect(admin.call("auth.me")).rejects.toThrow("UNAUTHENTICATED");
  }));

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

test("a save that another has overtaken keeps the text, and shows the newer version", async ({
  page,
  server: { admin },
  projectId,
}) => {
  const [mine, theirs] = ["EMP", "TICKET"].map(
    (name) => `[[custom]]\nname = "${name.toLowerCase()}"\npattern = '${name}-[0-9]+'`,
  );
  const editor = page.getByRole("textbox", { name: "Policy" });
  const newer = page.getByRole("region", { name: "Newer version" });
  await page.goto("/settings/policy");
  await typeOver(editor, mine);
  await admin.call("policies.set", { projectId, source: theirs, baseVersion: 0 });
  await page.getByRole("button", { name: "Save as new version" }).click();
  await expect(newer.getByRole("alert")).toContainText("Version 1 was saved while you edited");
  await expect(newer.getByRole("textbox")).toContainText("TICKET-[0-9]+");
  await expect(editor).toContainText("EMP-[0-9]+");
  await expectAccessible(page);

  await typeOver(editor, `${theirs}\n${mine}`);
  await expect(page.getByRole("button", { name: "Save as new version" })).toBeDisabled();
  await editor.press("Control+Enter");
  await admin.call("policies.set", { projectId, source: `${theirs}\n# Checked`, baseVersion: 1 });
  await newer.getByRole("button", { name: "Save my text over version 1" }).click();
  await expect(newer.getByRole("textbox", { name: "Version 2" })).toContainText("# Checked");
  await newer.getByRole("button", { name: "Save my text over version 2" }).click();
  await expect(page.getByText("Version 3 holds for new uploads.")).toBeVisible();
  await expect(newer).toHaveCount(0);
  expect(await admin.call("policies.get", { projectId })).toMatchObject({ version: 3, source: `${theirs}\n${mine}` });
});

test("Apply applies the version that it names, or none", async ({ page, server: { admin }, projectId }) => {
  await admin.call("policies.set", { projectId, source: "# First", baseVersion: 0 });
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/policy");
  await page.getByRole("button", { name: "Apply version 1" }).click();
  await admin.call("policies.set", { projectId, source: "# Second", baseVersion: 1 });
  await dialog.getByRole("button", { name: "Apply" }).click();
  await expect(dialog.getByRole("heading")).toHaveText("Version 1 was not applied");
  await expect(dialog.getByRole("alert")).toContainText("Version 2 has been saved since");
  await expect(dialog.getByRole("button", { name: "Back to the policy" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Policy" })).toContainText("# Second");
  expect(await admin.call("policies.progress", { projectId })).toMatchObject({ version: 0 });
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

test("after a restore into an empty folder, nothing is swept until it is confirmed", ({ page, signIn }) =>
  withServer([], async (lost, projectId) => {
    const backup = join(lost.folder, "backup");
    await playhead(lost.folder, "backup", "--out", backup);
    const { url, admin, stop } = await startServer(["serve"], backup);
    try {
      const notice = page.getByRole("region", { name: "Unconfirmed restore" });
      await signIn(admin);
      await page.goto(`${url}/settings/retention`);
      await expect(notice).toContainText("Nothing is swept until an administrator confirms");
      await expectAccessible(page);
      await notice.getByRole("button", { name: "Confirm holds and periods" }).click();
      await expect(admin.call("retention.sweep", { projectId })).rejects.toThrow("RESTORE_UNCONFIRMED");
      await page.getByRole("dialog").getByRole("button", { name: "Confirm" }).click();
      await expect(notice).toHaveCount(0);
      await admin.call("retention.sweep", { projectId });

      await page.goto(`${url}/settings/audit?action=confirmed&projects=all`);
      await expect(rowsOf(page, "Audit trail").first()).toContainText("retention.confirm");
    } finally {
      await stop();
    }
  }));

test("a hold blocks erasure until it is released", async ({ page, server: { admin }, projectId }) => {
  const { threadId } = await admin.upload(brokenCheckout(), { projectId });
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
  await expect(dialog.getByRole("status")).toContainText("It covers 1 thread, 1 recording now");
  expect(await admin.call("holds.list", { projectId })).toEqual({ items: [] });
  await page.keyboard.press("Enter");

  const covers = `thread ${threadId}1 thread, 1 recording`;
  await expect(rowsOf(page, "Holds").locator("td")).toContainText([MARKUP, covers, "administrator"]);
  await expect(admin.call("threads.delete", { threadId })).rejects.toThrow("LEGAL_HOLD");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Release" }).click();
  await expectAccessible(page);
  await expect(injected(page)).toHaveCount(0);
  await dialog.getByRole("button", { name: "Release hold" }).click();
  await expect(page.getByText("Nothing is held")).toBeVisible();
  await admin.call("threads.delete", { threadId });
});

test("a hold that covers nothing needs confirming, and is marked in the list", async ({
  page,
  server: { admin },
  projectId,
}) => {
  await admin.upload(brokenCheckout(), { projectId, subjectId: "customer-7" });
  const dialog = page.getByRole("dialog");
  const check = async (subjectId: string) => {
    await dialog.getByLabel("Subject ID").fill(subjectId);
    await dialog.getByRole("button", { name: "Check what it covers" }).click();
  };
  await page.goto("/settings/holds");
  await page.getByRole("button", { name: "Place a hold" }).click();
  await dialog.getByLabel("Reason").fill("Case 17");
  await dialog.getByLabel("Covers").selectOption("A subject");
  await check("customer-8");
  await expect(dialog.getByRole("status")).toContainText("It covers nothing now");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Place hold" }).click();
  await expect(dialog.getByRole("checkbox")).toBeFocused();
  await dialog.getByRole("checkbox").check();

  await check("customer-7");
  await expect(dialog.getByRole("status")).toContainText("It covers 1 thread, 1 recording now");
  await admin.call("subjects.delete", { projectId, subjectId: "customer-7" });
  await dialog.getByRole("button", { name: "Place hold" }).click();
  await expect(dialog.getByRole("checkbox"), "the tick was for another subject").not.toBeChecked();
  expect(await admin.call("holds.list", { projectId })).toEqual({ items: [] });
  await dialog.getByRole("checkbox").check();
  await dialog.getByRole("button", { name: "Place hold" }).click();
  await expect(rowsOf(page, "Holds")).toContainText("Nothing at present");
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

test("the audit trail shows policies and keys, also a key of all projects", async ({
  page,
  server: { admin },
  projectId,
}) => {
  await admin.call("policies.set", { projectId, source: "# First", baseVersion: 0 });
  await admin.call("policies.apply", { projectId, version: 1 });
  const local = await admin.call("keys.create", { role: "viewer", name: "Shop desk", projectIds: [projectId] });
  const roaming = await admin.call("keys.create", { role: "viewer", name: MARKUP, allProjects: true });
  await admin.call("keys.revoke", { keyId: local.id });
  const rows = rowsOf(page, "Audit trail");
  await page.goto("/settings/audit");
  for (const [action, target] of [
    ["configured", "policy version 1"],
    ["applied", "policy version 1"],
    ["granted", `key ${local.id}Shop desk`],
    ["revoked", `key ${local.id}Shop desk`],
  ]) {
    await page.getByLabel("Action").selectOption(action);
    await expect(rows.filter({ hasText: action + target })).toHaveCount(1);
  }

  await page.getByLabel("Target ID").fill(roaming.id);
  await page.getByLabel("Action").selectOption("granted");
  await page.getByLabel("Where").selectOption("All my projects");
  await expect(rows.locator("td")).toContainText(["granted", `key ${roaming.id}${MARKUP}`, "All projects"]);
  await expect(injected(page)).toHaveCount(0);
  await expectAccessible(page);
});
