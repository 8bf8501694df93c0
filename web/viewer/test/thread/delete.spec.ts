import { playhead, withFolder } from "@playhead/testing";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { brokenCheckout, calmVisit, injected, MARKUP, rowsOf } from "../evidence";
import { expect, expectAccessible, test } from "../fixtures";
import { addImage, button, panel, replayedHeading } from "./page";
import { plainImage } from "./pixels";

test("deleting a recording, and then its thread, ends in a receipt that verifies", async ({
  page,
  server,
  projectId,
  signIn,
}) => {
  const { admin } = server;
  const { threadId } = await admin.upload(calmVisit("/"), { projectId });
  const { recordingId } = await admin.upload(brokenCheckout(), { projectId, threadId });
  const png = await plainImage(page, "blue");
  const frame = await addImage(admin, threadId, png, { recordingFrame: { recordingId, atMs: 500 } });
  const point = { id: crypto.randomUUID(), body: "No total", x: 0.5, y: 0.5 };
  await addImage(admin, threadId, png, { replacesAssetId: frame.id, point });
  const dialog = page.getByRole("dialog");
  await signIn();
  await page.goto(`/recordings/${recordingId}`);

  await button(page, "Delete").click();
  await expect(dialog).toContainText("This would erase 1 recording, 2 media files.");
  await expect(button(dialog, "Cancel")).toBeFocused();
  await expectAccessible(page);
  await button(dialog, "Erase").click();
  await expect(page.getByText("Erased 1 recording, 2 media files.")).toBeVisible();
  await expect(admin.call("recordings.get", { recordingId })).rejects.toThrow("NOT_FOUND");
  await expectAccessible(page);

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download receipt").click()]);
  await withFolder(async (folder) => {
    await download.saveAs(join(folder, "receipt.json"));
    expect(await readFile(join(folder, "receipt.json"), "utf8")).toContain(recordingId);
    const key = await fetch(`${server.url}/.well-known/playhead-signing-key.pem`);
    await writeFile(join(folder, "key.pem"), await key.text());
    await playhead(folder, "verify", "receipt.json", "--public-key", "key.pem");
  });

  await page.getByRole("link", { name: "Back to the thread" }).click();
  await expect(replayedHeading(page)).toHaveText("Welcome");
  await expect(panel(page, "Points").getByRole("listitem"), "it leads nowhere now").toHaveText("1No total");
  await page.goBack();
  await expect(page.getByRole("alert")).toContainText("This recording is not available");
  await page.goForward();

  await button(page, "Delete").click();
  await dialog.getByLabel("The whole thread").check();
  await expect(dialog).toContainText("This would erase 1 thread, 1 recording.");
  await button(dialog, "Erase").click();
  await expect(page.getByText("Erased 1 thread, 1 recording.")).toBeVisible();
  await page.getByRole("link", { name: "Back to the threads" }).click();
  await expect(page.getByText("No threads in this project yet")).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("alert")).toContainText("This thread is not available");
});

test("a legal hold refuses it, also one that is placed while the dialog is open", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId, recordingId } = await admin.upload(brokenCheckout(), { projectId });
  const dialog = page.getByRole("dialog");
  await signIn();
  await page.goto(`/threads/${threadId}`);
  await button(page, "Delete").click();
  await expect(button(dialog, "Erase")).toBeEnabled();
  await admin.call("holds.create", { recordingId, reason: `Case 17 ${MARKUP}` });

  await button(dialog, "Erase").click();
  await expect(dialog.getByRole("alert")).toHaveText(`A legal hold blocks this: Case 17 ${MARKUP}`);
  await expect(button(dialog, "Erase")).toBeDisabled();
  await dialog.getByLabel("The whole thread").check();
  await expect(dialog).toContainText("1 thread, 1 recording");
  await expect(dialog.getByRole("alert")).toContainText("Case 17");
  await expect(button(dialog, "Erase")).toBeDisabled();
  await expect(injected(page)).toHaveCount(0);
  await expectAccessible(page);
  expect(await admin.call("recordings.status", { recordingId })).toMatchObject({ state: "indexed" });
});

test("a deletion that a hold refuses is on the audit trail, though Erase was never offered", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId, recordingId } = await admin.upload(brokenCheckout(), { projectId });
  await admin.call("holds.create", { threadId, reason: "Case 17" });
  await signIn(await admin.newKey(projectId, "admin", "Night shift"));
  await page.goto(`/threads/${threadId}`);
  await button(page, "Delete").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Case 17");
  await expect(button(page, "Erase")).toBeDisabled();

  await page.goto("/settings/audit?action=blocked");
  await expect(rowsOf(page, "Audit trail")).toHaveText([
    new RegExp(`Night shiftblockedrecording ${recordingId}recordings.delete`),
  ]);
});
