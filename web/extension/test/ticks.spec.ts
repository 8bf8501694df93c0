import type { Page } from "@playwright/test";
import {
  expect,
  expectAccessible,
  framesOf,
  imagesTickOf,
  sequenceOf,
  test,
  type Thread,
  videoTickOf,
} from "./harness";
import { showAccount } from "./harness/account";
import type { Tester } from "./harness/tester";

async function saveFrame(review: Page) {
  const frames = review.getByRole("img", { name: /^Frame at/ });
  const before = await frames.count();
  await review.getByRole("button", { name: "Save frame" }).click();
  await expect(frames).toHaveCount(before + 1);
}

/** Gives the review page, with one saved frame. */
async function filmAccount(tester: Tester, home: string) {
  const page = await tester.chrome.open(`${home}/red`);
  await showAccount(page);
  await tester.start(page, "video");
  await tester.film();
  const review = await tester.stop(page);
  await saveFrame(review);
  return review;
}

async function edit(review: Page, tool: "Add box" | "Reset") {
  for (const name of ["Edit video", tool, "Apply edits"]) await review.getByRole("button", { name }).click();
  await expect(videoTickOf(review)).toBeEnabled();
}

test("without the ticks, a video and its frame wait for a reviewer", async ({ tester, relay, server, site }) => {
  const review = await filmAccount(tester, await site());
  await expect(videoTickOf(review)).not.toBeChecked();
  await expect(videoTickOf(review)).toHaveAccessibleDescription(/only reviewers see it until one approves it/);
  await expect(imagesTickOf(review)).not.toBeChecked();
  await expectAccessible(review);
  const { thread } = await tester.send(review);

  expect(relay.seen.filter(({ path, body }) => `${path}${body}`.includes("reviewed"))).toEqual([]);
  const assets = await tester.assetsOf(thread);
  expect(assets.map(({ redaction }) => redaction)).toEqual(["pending", "pending"]);
  expect(await tester.sharedStatuses(thread, assets)).not.toContain(200);
  expect(sequenceOf(await framesOf(review, await tester.download(assets[0])))).toEqual(["red"]);
  await server.admin.call("assets.approveAll", { threadId: thread.id });
  expect(await tester.sharedStatuses(thread, assets)).toEqual([200, 200]);
});

test("each tick clears its own kind of picture", async ({ tester, site }) => {
  const home = await site();
  const first = await filmAccount(tester, home);
  await videoTickOf(first).check();
  await first.reload();
  await expect(videoTickOf(first)).toBeChecked();
  const { thread } = await tester.send(first);
  const assets = await tester.assetsOf(thread);
  expect(assets.map(({ redaction }) => redaction)).toEqual(["reviewed", "pending"]);
  expect((await tester.sharedStatuses(thread, assets)).map((status) => status === 200)).toEqual([true, false]);

  const second = await filmAccount(tester, await site());
  await imagesTickOf(second).check();
  const others = await tester.assetsOf((await tester.send(second)).thread);
  expect(others.map(({ redaction }) => redaction)).toEqual(["pending", "reviewed"]);
});

test("a policy that asks for approval holds back what was ticked", async ({ tester, server, project, site }) => {
  await server.admin.call("policies.set", {
    projectId: project.id,
    baseVersion: 0,
    source: "[media]\napproval = true",
  });
  const review = await filmAccount(tester, await site());
  await videoTickOf(review).check();
  await imagesTickOf(review).check();
  const { thread } = await tester.send(review);

  const assets = await tester.assetsOf(thread);
  expect(assets.map(({ redaction }) => redaction)).toEqual(["pending", "pending"]);
  expect(await tester.sharedStatuses(thread, assets)).not.toContain(200);
});

test("a tick outlasts an edit that hides more, and not one that shows more", async ({ tester, site }) => {
  const review = await filmAccount(tester, await site());
  await videoTickOf(review).check();
  await edit(review, "Add box");
  await expect(videoTickOf(review)).toBeChecked();

  await imagesTickOf(review).check();
  await saveFrame(review);
  await expect(imagesTickOf(review)).not.toBeChecked();
  await expect(videoTickOf(review)).toBeChecked();

  await imagesTickOf(review).check();
  await edit(review, "Reset");
  await review.reload();
  await expect(videoTickOf(review)).not.toBeChecked();
  await expect(imagesTickOf(review)).not.toBeChecked();
  const assets = await tester.assetsOf((await tester.send(review)).thread);
  expect(assets.map(({ redaction }) => redaction)).toEqual(["pending", "pending", "pending"]);
});

test("a video clears by itself only if the recording hides nothing that it shows", async ({ chrome, tester, site }) => {
  const record = async (act: (page: Page) => Promise<unknown>) => {
    const page = await chrome.open(`${await site()}/red`);
    await tester.start(page, "video");
    await act(page);
    await tester.film();
    return (await tester.send(await tester.stop(page))).thread;
  };
  const stateOf = async (thread: Thread) => (await tester.assetsOf(thread))[0]?.redaction;
  const embed = () => document.body.append(Object.assign(document.createElement("iframe"), { srcdoc: "Not recorded" }));
  const hiding = [
    await record(showAccount),
    await record((page) => page.getByLabel("Note").fill("Leave it at the door")),
    await record((page) => page.evaluate(embed)),
  ];
  // It is sent last, so that the server has judged the others by the time it clears.
  const plain = await record((page) => page.getByRole("button", { name: "Press" }).click());
  await expect.poll(() => stateOf(plain)).toBe("sanitized");
  expect(await Promise.all(hiding.map(stateOf))).toEqual(["pending", "pending", "pending"]);
});
