import { randomUUID } from "node:crypto";
import { pageEvents, recordingOf } from "@playhead/testing";
import { alterAnswers, brokenCheckout, calmVisit, injected, MARKUP, rowsOf, withServer } from "./evidence";
import { expect, expectAccessible, test } from "./fixtures";

const replayOnly = () =>
  recordingOf(pageEvents("Help"), {
    url: "https://shop.example/help",
    coverage: [{ channel: "replay", status: "partial" }],
  });

test.beforeEach(({ signIn }) => signIn());

test("threads show their errors, and never 0 for what was not captured", async ({
  page,
  server: { admin },
  projectId,
}) => {
  const { threadId } = await admin.upload(brokenCheckout(), { projectId, body: "Mixed" });
  await Promise.all([
    admin.upload(replayOnly(), { projectId, threadId }),
    admin.upload(brokenCheckout(), { projectId, body: "Broken" }),
    admin.upload(calmVisit("/"), { projectId, body: "Calm" }),
    admin.upload(replayOnly(), { projectId, body: "Blind" }),
    admin.newThread(projectId, "https://shop.example/", { body: MARKUP }),
  ]);
  await page.goto("/");
  const counts = (text: string) =>
    rowsOf(page, "Threads").filter({ hasText: text }).locator("td:nth-child(3), td:nth-child(4)");
  await expect(counts("Broken")).toHaveText(["2", "1"]);
  await expect(counts("Calm")).toHaveText(["0", "0"]);
  await expect(counts("Blind")).toHaveText(["not captured", "not captured"]);
  await expect(counts("Mixed")).toHaveText(["2 in 1 of 2", "1 in 1 of 2"]);
  await expect(counts(MARKUP)).toHaveText(["no recording", "no recording"]);
  await expect(injected(page)).toHaveCount(0);
  await expectAccessible(page);
});

test("threads are searched, filtered and paged through the address", async ({ page, server: { admin }, projectId }) => {
  await admin.newThread(projectId, "https://shop.example/basket", { body: "Oldest: 100%20 & more", draft: true });
  for (let number = 1; number <= 51; number++) {
    await admin.newThread(projectId, "https://shop.example/", { body: `Report ${number}` });
  }
  const rows = rowsOf(page, "Threads");
  await page.goto("/threads");
  await expect(rows).toHaveCount(50);
  await page.getByRole("button", { name: "Next" }).click();
  await expect(rows).toHaveText([/Report 1https/, /Oldest/]);
  await page.reload();
  await expect(page.getByText("51–52 of 52")).toBeVisible();
  await page.getByRole("button", { name: "Previous" }).click();
  await expect(rows).toHaveCount(50);
  await page.getByRole("button", { name: "Next" }).click();

  const search = page.getByLabel("Search threads");
  await search.fill("100%20 & MORE");
  await search.press("Enter");
  await page.reload();
  await expect(search).toHaveValue("100%20 & MORE");
  await expect(rows).toHaveText([/Oldest/]);
  await page.getByLabel("Show").selectOption("Published");
  await expect(page.getByText("No threads match")).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel("Show")).toHaveValue("");
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(rows).toHaveCount(50);
  await page.getByLabel("Show").selectOption("Pending drafts");
  await expect(rows).toHaveText([/Oldest/]);
});

test("a draft is labelled as pending, until it is published", async ({ page, server: { admin }, projectId }) => {
  const threadId = await admin.newThread(projectId, "https://shop.example/checkout", { draft: true });
  await page.goto("/");
  await expect(rowsOf(page, "Threads")).toContainText("Pending draft");
  await admin.upload(brokenCheckout(), { projectId, threadId });
  await admin.call("threads.publish", { threadId });
  await expect(rowsOf(page, "Threads").locator("td")).toContainText(["Published", "2", "1"]);
});

test("what waits for the pipeline is shown as waiting", async ({ page, signIn }) => {
  await withServer(["--role", "ingest,review"], async ({ admin, url }, projectId) => {
    const recording = brokenCheckout();
    const threadId = await admin.newThread(projectId, recording.url, { draft: true });
    await admin.call("recordings.upload", { threadId, recording, idempotencyKey: randomUUID() });
    await signIn(admin);
    await page.goto(url);
    await expect(rowsOf(page, "Threads").locator("td")).toContainText([
      "Pending draftWaiting for 1 recording",
      "not indexed",
      "not indexed",
    ]);
    await page.getByRole("link", { name: "Recordings" }).click();
    await expect(rowsOf(page, "Recordings").locator("td")).toContainText(["Pending", "not indexed", "not indexed"]);
    await expectAccessible(page);
  });
});

test("a pending recording is followed until it is rejected, with the reason", async ({ page, server, projectId }) => {
  await server.admin.upload(calmVisit("/"), { projectId });
  let standing: object = { state: "pending" };
  await alterAnswers(page, "recordings.search", ({ items }) => Object.assign(items[0], standing));
  await page.goto("/recordings");
  await expect(rowsOf(page, "Recordings")).toContainText("Pending");
  standing = { state: "rejected", rejection: "SANITIZER_FAILED" };
  await expect(rowsOf(page, "Recordings")).toContainText("RejectedIt could not be sanitized");
});

test("each filter narrows the recordings", async ({ page, server: { admin }, projectId }) => {
  const tagged = calmVisit("/account", { startedAt: "2026-05-01T12:00:00.000Z" });
  const threadId = await admin.newThread(projectId, tagged.url);
  const about = { tags: { release: "4.2", note: MARKUP }, subjectId: "customer-7" };
  await admin.call("recordings.upload", { threadId, recording: tagged, idempotencyKey: randomUUID(), ...about });
  const { recordingId } = await admin.upload(brokenCheckout(), { projectId });
  await admin.call("recordings.status", { recordingId: tagged.id, waitMs: 30_000 });
  const rows = rowsOf(page, "Recordings");
  const clear = async () => {
    await page.getByRole("button", { name: "Clear filters" }).click();
    await expect(rows).toHaveCount(2);
  };
  const fill = async (label: string, value: string) => {
    await page.getByLabel(label, { exact: true }).fill(value);
    await page.getByRole("button", { name: "Search" }).click();
  };

  await page.goto("/recordings");
  await expect(rows.filter({ hasText: "/checkout" }).locator("td")).toContainText(["Ready", "2", "1", "10", "0:03"]);
  await expect(rows.filter({ hasText: "/account" })).toContainText(`note=${MARKUP}`);
  await expect(injected(page)).toHaveCount(0);
  await page.getByRole("button", { name: "More filters" }).click();
  await expectAccessible(page);

  for (const [label, value, found] of [
    ["Search recordings", "DECLINED", /checkout/],
    ["URL", "/api/pay", /checkout/],
    ["HTTP status", "5xx", /checkout/],
    ["Tags", "release=4.2", /account/],
    ["Subject ID", "customer-7", /account/],
    ["Started from", "2026-04-01T00:00", /account/],
    ["Started before", "2026-04-01T00:00", /checkout/],
  ] as const) {
    await fill(label, value);
    await expect(rows, label).toHaveText([found]);
    await clear();
  }
  await fill("HTTP status", "teapot");
  await expect(page.getByRole("alert")).toContainText("such as 404");
  await clear();
  await fill("Tags", "release");
  await expect(page.getByRole("alert")).toHaveText('The tag "release" must be like release=4.2.');
  await clear();
  await page.getByLabel("State").selectOption("Rejected");
  await expect(page.getByText("No recordings match")).toBeVisible();
  await clear();

  await page.getByRole("button", { name: "Failed requests" }).click();
  await page.reload();
  await expect(page.getByRole("button", { name: "Failed requests", pressed: true })).toBeVisible();
  await rows.getByRole("link").click();
  await expect(page).toHaveURL(`/recordings/${recordingId}?t=400&seq=5`);
  await expect(page.getByRole("region", { name: "Event details" })).toContainText("/api/pay");
});

test("recordings are paged, past a page that came back empty", async ({ page, server: { admin }, projectId }) => {
  for (const path of ["/first", "/second", "/third"]) await admin.upload(calmVisit(path), { projectId });
  // One recording a page, and the second taken out, as if the server had run out of time.
  await page.route("**/api/recordings.search", async (route) => {
    const response = await route.fetch({ postData: { ...route.request().postDataJSON(), limit: 1 } });
    const json = await response.json();
    json.data.items = json.data.items.filter(({ url }) => !url.endsWith("/second"));
    await route.fulfill({ response, json });
  });
  await page.goto("/recordings");
  await expect(rowsOf(page, "Recordings")).toHaveText([/third/]);
  await page.getByRole("button", { name: "Next" }).click();
  await expect(rowsOf(page, "Recordings")).toHaveText([/first/]);
  await page.getByRole("button", { name: "Previous" }).click();
  await expect(rowsOf(page, "Recordings")).toHaveText([/third/]);
});
