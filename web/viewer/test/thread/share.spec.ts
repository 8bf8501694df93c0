import { Api } from "@playhead/testing";
import { randomUUID } from "node:crypto";
import { expect, expectAccessible, test } from "../fixtures";
import { addImage, button, clipboardOf, PAGE_URL, paintedVisit, panel, seekBar, uploadFilmed } from "./page";
import { fetchAsset, plainImage } from "./pixels";

const HOUR_MS = 3_600_000;

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("a share link opens read-only in a signed-out browser, until it is revoked", async ({
  page,
  browser,
  server: { admin },
  projectId,
  signIn,
}) => {
  const { threadId } = await uploadFilmed(admin, projectId, browser, "reviewed");
  await addImage(admin, threadId, await plainImage(page, "blue"), { redaction: "reviewed" });
  await addImage(admin, threadId, await plainImage(page, "red"));
  await signIn(await admin.newKey(projectId, "reviewer", "Support desk"));
  await page.goto(`/threads/${threadId}`);
  await button(page, "Share").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Withheld from links for now: 1 media file that awaits approval.");
  await dialog.getByLabel("Expires after").selectOption("1 hour");
  await button(dialog, "Create link").click();
  await button(dialog, "Copy link").click();
  const link = await dialog.getByLabel("Share link").inputValue();
  await expect.poll(() => clipboardOf(page)).toBe(link);
  await expect(dialog).toContainText("Made by Support desk");
  const [share] = (await admin.call("shares.list", { threadId })).items;
  expect((Date.parse(share.expiresAt) - Date.parse(share.createdAt)) / HOUR_MS).toBeCloseTo(1);
  await expectAccessible(page);

  await using stranger = await browser.newContext();
  const guest = await stranger.newPage();
  await guest.goto(link);
  await expect(guest.getByText("Shared with you, read-only")).toBeVisible();
  await expect(panel(guest, "Discussion")).toContainText("Checkout fails");
  await expect(guest.locator("video")).toHaveJSProperty("videoWidth", 320);
  await panel(guest, "Frames and media").scrollIntoViewIfNeeded();
  await expect(guest.getByRole("img", { name: "Screenshot" })).toHaveJSProperty("naturalWidth", 800);
  await expect(panel(guest, "Frames and media")).toContainText("withheld until a reviewer approves it");
  const changes = /Save frame|Annotate|Share|Delete|Send reply|bundle|Approve/;
  await expect(guest.getByRole("button", { name: changes })).toHaveCount(0);
  await expectAccessible(guest);

  await seekBar(guest).fill("2500");
  await button(guest, "Copy link to moment").click();
  await expect.poll(() => clipboardOf(guest)).toContain("t=2500");
  await guest.goto(await clipboardOf(guest));
  await expect(seekBar(guest)).toHaveValue("2500");
  expect(await stranger.cookies()).toEqual([]);

  await button(dialog, "Revoke").click();
  await expect(button(dialog, "Revoke")).toHaveCount(0);
  await expect(dialog.getByLabel("Share link")).toHaveCount(0);
  await guest.reload();
  await expect(guest.getByRole("alert")).toContainText("It has expired or been revoked");
});

test("a link that has expired, is cut short or names another thread shows nothing", async ({
  page,
  server: { admin },
  projectId,
  signIn,
}) => {
  const [threadId, otherId] = [await admin.newThread(projectId, PAGE_URL), await admin.newThread(projectId, PAGE_URL)];
  const brief = await admin.call("shares.create", { threadId, expiresInSeconds: 1 });
  await expect.poll(() => admin.call("shares.list", { threadId })).toEqual({ items: [] });
  // A cookie must not make a dead link look alive to the one who tries it out.
  await signIn();
  await page.goto(brief.url);
  await expect(page.getByRole("alert")).toContainText("It has expired or been revoked");
  await expectAccessible(page);

  const { url } = await admin.call("shares.create", { threadId });
  await page.goto(url);
  await expect(page.getByRole("heading", { level: 1 }), "a new link in the same tab").toHaveText("Checkout fails");
  await expect(button(page, "Send reply")).toHaveCount(0);

  await page.goto(url.replace(threadId, otherId));
  await expect(page.getByRole("alert")).toContainText("This link is not available");
  await page.goto(url.split("#")[0]);
  await expect(page.getByRole("alert")).toContainText("The link is not whole");
});

test("a shared page leads from each point to its moment and its image, and lacks the unmarked original", async ({
  page,
  server: { admin },
  projectId,
}) => {
  const { threadId, recordingId } = await admin.upload(paintedVisit(), { projectId });
  const png = await plainImage(page, "blue");
  const redaction = "reviewed";
  const original = await addImage(admin, threadId, png, { recordingFrame: { recordingId, atMs: 2500 }, redaction });
  let latest = original;
  for (const body of ["No total", "No button"]) {
    const point = { id: randomUUID(), body, x: 0.5, y: 0.5 };
    latest = await addImage(admin, threadId, png, { replacesAssetId: latest.id, point, redaction });
  }
  const { url, token } = await admin.call("shares.create", { threadId });
  expect((await fetchAsset(new Api(admin.url, token), original)).status).toBe(404);
  const fetched: string[] = [];
  page.on("request", (request) => request.url().includes("/api/assets") && fetched.push(request.url()));
  await page.goto(url);
  const first = panel(page, "Points").getByRole("listitem").first();
  await button(first, "Go to 0:02.5").click();
  await expect(seekBar(page)).toHaveValue("2500");
  await button(first, "Image").click();
  await expect(page.getByRole("dialog")).toContainText(/No total.*No button/);
  await expect(page.getByRole("dialog").getByRole("img")).toHaveJSProperty("naturalWidth", 800);
  expect(new Set(fetched)).toEqual(new Set([admin.url + latest.url]));
  await expect(page.getByRole("alert")).toHaveCount(0);
});
