import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { playhead, type Server } from "@playhead/testing";
import type { Page } from "@playwright/test";
import { brokenCheckout, calmVisit, injected, MARKUP, rowsOf } from "./evidence";
import { expect, expectAccessible, test } from "./fixtures";
import { addImage, button, replayedHeading } from "./thread/page";
import { plainImage } from "./thread/pixels";

const SUBJECT = "hollis-4711";

async function lookUp(page: Page, subjectId: string) {
  await page.getByLabel("Subject ID").fill(subjectId);
  await page.keyboard.press("Enter");
}

async function saveAndVerify(page: Page, { folder }: Server, buttonName: string) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, buttonName).click()]);
  const name = download.suggestedFilename();
  await download.saveAs(join(folder, name));
  await writeFile(join(folder, "key.pem"), await playhead(folder, "public-key"));
  expect(await playhead(folder, "verify", name, "--public-key", "key.pem")).toContain("signed by");
  return name;
}

test.beforeEach(({ signIn }) => signIn());

test("everything of a person is listed, exported and erased, and nothing of another", async ({
  page,
  server,
  projectId,
}) => {
  const { admin } = server;
  const own = await admin.upload(brokenCheckout(), { projectId, subjectId: SUBJECT });
  const image = await addImage(admin, own.threadId, await plainImage(page, "blue"), { redaction: "reviewed" });
  const other = await admin.upload(calmVisit("/"), { projectId, subjectId: "another" });
  const shared = await admin.upload(calmVisit("/"), { projectId, threadId: other.threadId, subjectId: SUBJECT });
  const listOf = (name: string) => page.getByRole("list", { name, exact: true }).getByRole("link");
  const [dialog, trail] = [page.getByRole("dialog"), rowsOf(page, "Audit trail")];
  const things = "1 thread, 2 recordings, 1 media file, 1 shared thread's text";
  await page.goto("/settings/people");
  await lookUp(page, "hollis-4712");
  await expect(page.getByText("This project has nothing under that ID")).toBeVisible();
  await expect(page.getByRole("button", { name: /Erase|Download/ })).toHaveCount(0);

  await lookUp(page, SUBJECT);
  await expect(page.getByText(`Found ${things}`)).toBeVisible();
  await expect(listOf("Threads")).toHaveText([own.threadId]);
  await expect(listOf("Shared threads")).toHaveText([other.threadId]);
  await expect(listOf("Media files")).toHaveAttribute("href", image.url);
  expect((await listOf("Recordings").allTextContents()).sort()).toEqual([own.recordingId, shared.recordingId].sort());
  await expectAccessible(page);
  await listOf("Recordings").getByText(own.recordingId).click();
  await expect(replayedHeading(page)).toHaveText("Checkout");
  await page.goBack();

  const bundle = await saveAndVerify(page, server, "Download signed bundle");
  expect(bundle).toMatch(/\.tar\.gz$/);
  const paths = String(execFileSync("tar", ["-tzf", bundle], { cwd: server.folder }));
  for (const id of [own.recordingId, shared.recordingId, image.id]) expect(paths).toContain(id);
  expect(paths).not.toContain(other.recordingId);
  await expect(trail.filter({ hasText: "exported" }).filter({ hasText: own.recordingId })).toHaveCount(1);
  await expect(trail.filter({ hasText: other.recordingId })).toHaveCount(0);

  await button(page, "Erase this person…").click();
  await expect(dialog).toContainText(`This would erase ${things}.`);
  await expect(button(dialog, "Cancel")).toBeFocused();
  await expectAccessible(page);
  await admin.call("recordings.get", { recordingId: own.recordingId });
  await button(dialog, "Erase").click();
  await expect(page.getByRole("region", { name: "Erasure" })).toContainText(`Erased ${things}.`);
  await expect(trail.filter({ hasText: "erased" }).filter({ hasText: own.recordingId })).toHaveCount(1);
  await expectAccessible(page);
  await saveAndVerify(page, server, "Download receipt");
  for (const { recordingId } of [own, shared])
    await expect(admin.call("recordings.get", { recordingId })).rejects.toThrow("NOT_FOUND");
  await admin.call("recordings.get", { recordingId: other.recordingId });
});

test("a hold keeps a person from being erased, and the attempt is on their trail", async ({
  page,
  server: { admin },
  projectId,
}) => {
  const { recordingId } = await admin.upload(brokenCheckout(), { projectId, subjectId: MARKUP });
  await admin.call("holds.create", { recordingId, reason: `Case ${MARKUP}` });
  await page.goto("/settings/people");
  await lookUp(page, MARKUP);
  await expect(page.getByText(`A legal hold keeps this from being erased: Case ${MARKUP}`)).toBeVisible();
  await button(page, "Erase this person…").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("A legal hold blocks this");
  await expect(button(page, "Erase")).toBeDisabled();
  await expect(injected(page)).toHaveCount(0);
  await button(page, "Cancel").click();
  await expect(rowsOf(page, "Audit trail").filter({ hasText: "blocked" })).toContainText("subjects.delete");
});

for (const [path, table] of [
  ["/settings/people", "Audit trail"],
  ["/settings/audit", "Audit trail"],
  ["/recordings?url=shop", "Recordings"],
]) {
  test(`${path} finds a subject, and keeps their id out of addresses and storage`, async ({
    page,
    context,
    server: { admin },
    projectId,
  }) => {
    const own = await admin.upload(brokenCheckout(), { projectId, subjectId: SUBJECT });
    const other = await admin.upload(brokenCheckout(), { projectId, subjectId: "another" });
    for (const { recordingId } of [own, other]) await admin.call("recordings.export", { recordingId });
    const addresses: string[] = [];
    page.on("request", (request) => addresses.push(request.url(), request.headers().referer));
    await page.goto(path);
    await lookUp(page, SUBJECT);
    await expect(rowsOf(page, table).filter({ hasText: own.recordingId })).toHaveCount(1);
    await expect(rowsOf(page, table).filter({ hasText: other.recordingId })).toHaveCount(0);
    await expect(page.getByLabel("Subject ID")).toHaveAttribute("autocomplete", "off");
    const kept = await page.evaluate(() => [location.href, document.title, history.state, { ...sessionStorage }]);
    expect(JSON.stringify([addresses, kept, await context.storageState({ indexedDB: true })])).not.toContain(SUBJECT);

    await page.reload();
    await expect(page.getByRole("alert")).toContainText("An address does not keep a subject's ID");
    await expect(page.getByLabel("Subject ID")).toHaveValue("");
    await expect(rowsOf(page, table), "everyone's rows would pass for that person's").toHaveCount(0);
    await button(page, "Clear filters").click();
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}
