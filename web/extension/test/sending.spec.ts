import type { Page } from "@playwright/test";
import { connect, expect, imagesTickOf, test, videoTickOf } from "./harness";
import { clickToLeave } from "./harness/browser";

async function failToSend(review: Page, cause: string | RegExp) {
  await review.getByRole("button", { name: /^(Send|Retry)$/ }).click();
  await expect(review.getByRole("alert")).toContainText(cause);
  await expect(review.getByRole("alert")).toContainText("The capture is kept");
}

test("a send that loses each request, and then each answer, makes everything once", async ({
  chrome,
  tester,
  relay,
  site,
  server,
  project,
}) => {
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "video");
  await tester.film();
  const review = await tester.stop(page);
  await review.getByRole("button", { name: "Save frame" }).click();
  await expect(review.getByRole("img", { name: /^Frame at/ })).toBeVisible();
  await review.getByLabel("What went wrong?").fill("It is red");
  await videoTickOf(review).check();
  await imagesTickOf(review).check();

  for (const step of ["threads.create", "/video", "recordings.upload", "assets.upload", "threads.publish"]) {
    for (const fault of ["no request", "no answer"] as const) {
      let hasStruck = false;
      relay.faultOf = (path) => (path.includes(step) && (hasStruck = true) ? fault : undefined);
      await failToSend(review, "cannot be reached");
      expect(hasStruck, `${step}: ${fault}`).toBe(true);
      await expect(review.getByRole("link", { name: "Draft (pending)" })).toHaveCount(
        step === "threads.create" ? 0 : 1,
      );
      await review.reload();
      await expect(videoTickOf(review)).toBeDisabled();
    }
  }
  const popup = await chrome.openPopup(page);
  await expect(popup.getByRole("listitem")).toContainText(/A red page.*Pending/);
  await popup.close();
  relay.faultOf = () => undefined;
  await review.getByRole("button", { name: "Retry" }).click();
  const { thread, recording } = await tester.sent(review);

  const all = await server.admin.call("threads.list", { projectId: project.id });
  expect(all.items.map(({ id }) => id)).toEqual([thread.id]);
  expect(thread).toMatchObject({ draft: false, assets: [{ rendition: "tabVideo" }, { rendition: "screenshot" }] });
  expect((await tester.assetsOf(thread)).map(({ redaction }) => redaction)).toEqual(["reviewed", "reviewed"]);
  expect(await server.admin.call("recordings.list", { threadId: thread.id })).toMatchObject({
    items: [{ id: recording.id }],
  });
});

test("a revoked key is named, and a new one sends the same capture", async ({
  chrome,
  tester,
  relay,
  site,
  server,
  project,
}) => {
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "session");
  const review = await tester.stop(page);
  const key = await project.uploader.call("auth.me");
  await server.admin.call("keys.revoke", { keyId: key.id });
  await review.getByLabel("What went wrong?").fill("It is red");
  await failToSend(review, "revoked");

  await connect(await chrome.open("options.html"), relay.url, (await server.admin.newKey(project.id, "uploader")).key);
  await review.getByLabel("Tags").fill("release");
  await failToSend(review, 'The tag "release" must be like');
  await review.getByLabel("Tags").clear();
  expect((await tester.send(review)).thread.draft).toBe(false);
});

test("with the server down, a capture is made and kept", async ({ chrome, tester, relay, site }) => {
  await relay.stop();
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "session");
  const review = await tester.stop(page);
  await review.getByLabel("What went wrong?").fill("It is red");
  await failToSend(review, `The server at ${relay.url} cannot be reached.`);
  await review.close();

  const popup = await chrome.openPopup(page);
  await clickToLeave(popup.getByRole("link", { name: "A red page" }));
  await expect((await tester.review()).getByLabel("What went wrong?")).toHaveValue("It is red");
});

test("a capture goes to the project in which it began", async ({ chrome, tester, relay, site, server, project }) => {
  const page = await chrome.open(`${await site()}/red`);
  await tester.start(page, "session");
  const otherId = await server.admin.newProject();
  const { key } = await server.admin.call("keys.create", {
    role: "uploader",
    name: "both",
    projectIds: [project.id, otherId],
  });
  const { name } = await server.admin.call("projects.get", { projectId: otherId });
  await connect(await chrome.open("options.html"), relay.url, key);
  await chrome.inExtension(`chrome.storage.local.set({ project: "${name}" })`);
  await page.bringToFront();
  const review = await tester.stop(page);
  await expect(review.getByRole("button", { name: `Use ${name}` })).toBeVisible();
  expect((await tester.send(review)).thread).toMatchObject({ projectId: project.id });
});
