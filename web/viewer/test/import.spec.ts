import { mkdir, rm, truncate, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { pageEvents } from "@playhead/testing";
import type { Page } from "@playwright/test";
import { alterAnswers, brokenCheckout, injected, rowsOf } from "./evidence";
import { expect, expectAccessible, test } from "./fixtures";
import { replayedHeading, seekBar } from "./thread/page";

const NAME_OF_MARKUP = "<img data-injected>";

const HAR = {
  log: {
    version: "1.2",
    creator: { name: "test", version: "1" },
    entries: [
      {
        startedDateTime: "2026-03-02T09:00:00.000Z",
        time: 12,
        request: { method: "GET", url: "https://shop.example/stock", headers: [] },
        response: { status: 503, headers: [], content: { size: 0, mimeType: "text/html" } },
        timings: { send: 1, wait: 10, receive: 1 },
      },
    ],
  },
};

function file(name: string, content: unknown) {
  const text = typeof content === "string" ? content : JSON.stringify(content);
  return {
    name,
    mimeType: "application/octet-stream",
    buffer: name.endsWith(".gz") ? gzipSync(text) : Buffer.from(text),
  };
}

async function choose(page: Page, ...files: ReturnType<typeof file>[]) {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Import files" }).press("Enter");
  await (await chooser).setFiles(files);
}

function onDisk(files: ReturnType<typeof file>[]) {
  return Promise.all(
    files.map(async ({ name, buffer }) => {
      const path = test.info().outputPath(name);
      await writeFile(path, buffer);
      return path;
    }),
  );
}

/** As the desktop does it. Gives the function that lets go. */
async function dragIn(page: Page, paths: string[]) {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  const send = (type: "dragEnter" | "dragOver" | "drop") =>
    browser.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
  await send("dragEnter");
  await send("dragOver");
  return () => send("drop");
}

const itemOf = (page: Page, name: string) =>
  page.getByRole("region", { name: "Imports" }).getByRole("listitem").filter({ hasText: name });

async function throttle(page: Page, bytesPerSecond: number) {
  const browser = await page.context().newCDPSession(page);
  await browser.send("Network.enable");
  const set = (uploadThroughput: number) =>
    browser.send("Network.emulateNetworkConditions", {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput,
    });
  await set(bytesPerSecond);
  return () => set(-1);
}

/** Spaces make it slow to send and quick to index. */
const padded = (name: string) => file(name, JSON.stringify(brokenCheckout()) + " ".repeat(8 * 2 ** 20));

test.beforeEach(({ signIn }) => signIn());

test("dropped files of each format are imported, and a bad one stops no other", async ({ page }) => {
  const recording = brokenCheckout();
  const files = [
    file(`${NAME_OF_MARKUP}.txt`, "These are notes."),
    file(
      "replay.json",
      pageEvents("Cart").map(({ data }) => data),
    ),
    file("empty.json", ""),
    file("traffic.har.gz", HAR),
    file("recording.json.gz", recording),
  ];
  await page.goto("/");
  await expect(page.getByText(/Drop rrweb, HAR, Playwright trace .*PostHog.*Sentry.* on this page/)).toBeVisible();
  const drop = await dragIn(page, await onDisk(files));
  await expect(page.getByText("Drop to import into shop-")).toBeVisible();
  await drop();
  await expect(page.getByText("Drop to import")).toHaveCount(0);

  await expect(page.getByText("Imported 3 of 5 files, 2 failed")).toBeVisible();
  await expect(itemOf(page, NAME_OF_MARKUP)).toContainText(/Failed.*(rrweb|JSON)/);
  await expect(itemOf(page, "empty.json")).toContainText(/Failed.*empty/);
  await expect(injected(page)).toHaveCount(0);
  await expect(rowsOf(page, "Threads")).toHaveCount(3);
  await expect(rowsOf(page, "Threads").filter({ hasText: "HAR file" }).locator("td")).toContainText([
    "not captured",
    "1",
  ]);
  await expectAccessible(page);

  await itemOf(page, "recording.json.gz").getByRole("link", { name: "Open recording" }).click();
  await expect(page).toHaveURL(`/recordings/${recording.id}`);
  await page.goBack();
  await page.getByRole("button", { name: "Clear finished" }).click();
  await expect(page.getByRole("region", { name: "Imports" })).toHaveCount(0);
});

test("a PostHog export plays each of its tabs, and a Sentry segment shows its failed request", async ({ page }) => {
  const rrweb = (heading: string) => pageEvents(heading).map(({ data }) => data as { timestamp: number });
  const snapshots = ["Cart", "Help"].flatMap((heading, tab) =>
    rrweb(heading).map((it) => ({ ...it, timestamp: it.timestamp + tab * 1000, windowId: tab + 1 })),
  );
  const seconds = rrweb("Seats")[0].timestamp / 1000 + 0.25;
  const span = {
    op: "resource.fetch",
    description: "https://shop.example/api/seats",
    startTimestamp: seconds,
    endTimestamp: seconds + 0.1,
    data: { method: "GET", statusCode: 503 },
  };
  const segment = [...rrweb("Seats"), { type: 5, timestamp: seconds, data: { tag: "performanceSpan", payload: span } }];
  await page.goto("/");
  await choose(
    page,
    file("export.json", { version: "2023-04-28", data: { id: "7", snapshots } }),
    file("0.json", segment),
  );
  await expect(page.getByText("Imported 2 of 2 files")).toBeVisible();
  await itemOf(page, "export.json").getByRole("link").click();
  for (const [tab, heading] of ["Cart", "Help"].entries()) {
    await seekBar(page).fill(String(tab * 1000));
    await expect(replayedHeading(page)).toHaveText(heading);
    await expect(page.getByText(`Tab ${tab + 1} of 2`)).toBeVisible();
  }
  await page.goBack();
  await itemOf(page, "0.json").getByRole("link").click();
  await expect(page.getByRole("group", { name: "Failures" })).toHaveText("1 failure");
  await page.getByRole("button", { name: "Next failure" }).click();
  await expect(page.getByRole("list", { name: "Events" })).toContainText(/GET.*\/api\/seats.*503/);
});

test("an import keeps its file's name, and a repeat is already here", async ({ page }) => {
  await page.goto("/");
  await choose(page, file(`${NAME_OF_MARKUP}.har`, HAR));
  await expect(page.getByText("Imported 1 of 1 file")).toBeVisible();
  await choose(page, file("copy.har", HAR));
  await expect(page.getByText("Imported 1 of 2 files, 1 already here")).toBeVisible();
  await expect(itemOf(page, "copy.har")).toContainText("Already here");
  await expect(itemOf(page, NAME_OF_MARKUP)).not.toContainText("Already here");
  await expect(rowsOf(page, "Threads")).toHaveText([new RegExp(`${NAME_OF_MARKUP}.har`)]);
  await page.getByRole("link", { name: "Recordings" }).click();
  await expect(rowsOf(page, "Recordings").getByRole("link")).toHaveText([`${NAME_OF_MARKUP}.har`]);
  await expect(injected(page)).toHaveCount(0);
});

test("a file whose import was deleted comes back only by Import again, as a new recording", async ({
  page,
  server: { admin },
  projectId,
}) => {
  const stored = async () => (await admin.call("recordings.list", { projectId })).items;
  await page.goto("/");
  await choose(page, file("first.har", HAR));
  await expect(page.getByText("Imported 1 of 1 file")).toBeVisible();
  const [deleted] = await stored();
  await admin.call("threads.delete", { threadId: deleted.threadId });

  await choose(page, file("second.har", HAR));
  await expect(itemOf(page, "second.har")).toContainText("An earlier import of this file was deleted");
  await expectAccessible(page);
  expect(await stored()).toEqual([]);
  await page.getByRole("button", { name: "Import again" }).click();
  await expect(itemOf(page, "second.har")).toContainText("Ready");
  expect(await stored()).toMatchObject([{ id: expect.not.stringMatching(deleted.id) }]);
});

test("a damaged file is refused with its cause, and leaves nothing behind", async ({ page }) => {
  const whole = file("cut.json.gz", brokenCheckout());
  const causes = [
    [{ ...whole, buffer: whole.buffer.subarray(0, -40) }, /gzip/],
    [file("half.json", JSON.stringify(brokenCheckout()).slice(0, 300)), /JSON/],
    [file("package.json", { name: "shop" }), /rrweb.*HAR|HAR.*rrweb/],
    [file("future.json", { ...brokenCheckout(), schemaVersion: 2 }), /schemaVersion/],
    [
      file("undated.har", { log: { ...HAR.log, entries: [{ ...HAR.log.entries[0], startedDateTime: "noon" }] } }),
      /startedDateTime/,
    ],
  ] as const;
  const [huge] = await onDisk([file("huge.json", "")]);
  await truncate(huge, 513 * 2 ** 20);
  const folder = test.info().outputPath("exports");
  await mkdir(folder);
  await page.goto("/");
  await expect(page.getByText("No threads in this project yet")).toBeVisible();

  const drop = await dragIn(page, [...(await onDisk(causes.map(([damaged]) => damaged))), huge, folder]);
  await drop();
  await expect(page.getByText("Imported 0 of 7 files, 7 failed")).toBeVisible();
  for (const [{ name }, cause] of causes) await expect.soft(itemOf(page, name)).toContainText(cause);
  await expect(itemOf(page, "huge.json")).toContainText("up to 512 MiB");
  await expect(itemOf(page, "exports")).toContainText("If it is a folder");
  await rm(huge);
  await page.reload();
  await expect(page.getByText("No threads in this project yet")).toBeVisible();
});

test("a key that may not import is told so, and sends nothing", async ({ page, server, projectId, signIn }) => {
  await signIn(await server.admin.newKey(projectId, "viewer"));
  await page.goto("/");
  await expect(page.getByText("No threads in this project yet")).toBeVisible();
  const drop = await dragIn(page, await onDisk([file("traffic.har", HAR)]));
  await expect(page.getByText("This key cannot import files")).toBeVisible();
  await drop();
  await expect(page.getByText("This key cannot import files")).toHaveCount(0);
  await expect(page.getByRole("region", { name: "Imports" })).toHaveCount(0);
});

test("an upload shows how much has gone, goes on across pages, and can be cancelled", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByText("No threads in this project yet")).toBeVisible();
  const unthrottle = await throttle(page, 100_000);
  await choose(page, padded("kept.json"), padded("dropped.json"), file("third.har", HAR));
  await expect(itemOf(page, "kept.json")).toContainText(/Uploading, [1-9]\d?%/);
  await expect(itemOf(page, "third.har")).toContainText("Waiting");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Cancel dropped.json" }).click();
  await page.getByRole("link", { name: "Recordings" }).click();
  await unthrottle();
  await expect(page.getByText("Imported 2 of 2 files")).toBeVisible();
  await expect(rowsOf(page, "Recordings")).toHaveText([/Ready/, /Ready/]);
});

test("an import that lost its connection is tried again, and followed through the pipeline", async ({ page }) => {
  let standing: object = { state: "pending" };
  await alterAnswers(page, "recordings.status", (summary) => Object.assign(summary, standing));
  await page.route("**/api/recordings.import?*", (route) => route.abort(), { times: 1 });
  await page.goto("/recordings");
  await choose(page, file("traffic.har", HAR));
  const item = itemOf(page, "traffic.har");
  await expect(item).toContainText("The server cannot be reached");

  await item.getByRole("button", { name: "Try again" }).click();
  await expect(item).toContainText("Sanitizing");
  standing = { state: "sanitized" };
  await expect(item).toContainText("Indexing");
  standing = { state: "rejected", rejection: "INDEXER_FAILED" };
  await expect(item).toContainText("RejectedIt could not be indexed");
  await expect(item.getByRole("link")).toHaveCount(0);
  await expect(page.getByText("Imported 0 of 1 file, 1 failed")).toBeVisible();
});

test("a file that is dropped on a thread's page is imported", async ({ page, server, projectId }) => {
  const { threadId } = await server.admin.upload(brokenCheckout(), { projectId });
  await page.goto(`/threads/${threadId}`);
  await expect(seekBar(page)).toBeVisible();
  await expect(page.getByLabel("Project")).toHaveValue(projectId);
  await (
    await dragIn(page, await onDisk([file("traffic.har", HAR)]))
  )();
  await expect(itemOf(page, "traffic.har")).toContainText("Ready");
  await expect(rowsOf(page, "Threads")).toHaveCount(2);
});

test("an uploader's key opens a page on which to upload", async ({ page, server, projectId, signIn }) => {
  await signIn(await server.admin.newKey(projectId, "uploader"));
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "Upload", exact: true })).toBeVisible();
  await page.reload();
  await choose(page, file("traffic.har", HAR));
  await expect(itemOf(page, "traffic.har")).toContainText("Ready");
  await expectAccessible(page);
});
