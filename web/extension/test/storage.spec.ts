import { coloursOf, expect, imagesTickOf, logsOf, test } from "./harness";

/** Runs in a page of the extension. It writes what version 1 held of a session with a comment and a description. */
async function storeVersion1({ id, destination }: { id: string; destination: object }) {
  const result = <T>(request: IDBRequest<T>) =>
    new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
  const canvas = new OffscreenCanvas(800, 600);
  Object.assign(canvas.getContext("2d") as OffscreenCanvasRenderingContext2D, { fillStyle: "blue" }).fillRect(
    0,
    0,
    800,
    600,
  );
  const image = await canvas.convertToBlob();
  const [annotationId, viewport, point] = [crypto.randomUUID(), { width: 800, height: 600 }, { x: 0.5, y: 0.5 }];
  const anchor = { tagName: "body", screenshotPoint: point, viewport };
  const state = {
    id,
    startedAt: Date.now() - 1000,
    url: "https://shop.example/",
    origins: ["https://shop.example"],
    privacy: { maskText: false, maskInputs: true, networkBodies: false },
    limits: { maxMs: 300_000, maxBytes: 12 * 2 ** 20, maxEvents: 45_000, maxSnapshotBytes: 6 * 2 ** 20 },
    environment: { source: "chrome-extension", userAgent: navigator.userAgent, viewport },
    coverage: [{ channel: "replay", status: "unavailable", detail: "No snapshot was taken." }],
    gaps: [],
    pauses: [],
    endedAtMs: 1000,
  };
  const tab = { tabId: 1, received: {}, hasDebugger: true, awaitsPaint: false, dockCorner: 0, comments: 1 };
  const events = [
    { atMs: 100, type: "console", data: { level: "log", args: ["from version 1"] } },
    { atMs: 500, type: "activity", data: { action: "annotation", annotationId, body: "Too blue", anchor } },
  ];

  await result(indexedDB.deleteDatabase("playhead"));
  const opening = indexedDB.open("playhead", 1);
  const stores = ["captures", "drafts", "events", "packets", "stills"];
  opening.onupgradeneeded = () => stores.forEach((name) => opening.result.createObjectStore(name));
  const database = await result(opening);
  const put = (name: string, key: IDBValidKey, value: object) =>
    result(database.transaction(name, "readwrite").objectStore(name).put(value, key));
  await put("captures", id, { id, title: "An old capture", destination, tab, state });
  await put("events", [id, 0], events);
  await put("stills", [id, annotationId], { id: annotationId, atMs: 500, image, comment: { body: "Too blue", point } });
  await put("drafts", id, { body: "It is blue", subjectId: "", tags: "", edits: { boxes: [] }, destination });
  database.close();
}

test("a capture in version 1 of the storage opens unticked, and is sent", async ({
  chrome,
  tester,
  relay,
  project,
}) => {
  const id = crypto.randomUUID();
  const page = await chrome.open("manifest.json");
  await page.evaluate(storeVersion1, { id, destination: { server: relay.url, project: project.id } });
  await chrome.open(`review.html?id=${id}`);
  const review = await tester.review();
  await expect(imagesTickOf(review)).not.toBeChecked();
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([{ name: "playhead", version: 2 }]);
  await review.getByRole("button", { name: "Send", exact: true }).click();
  const { thread, recording } = await tester.sent(review);

  expect(thread).toMatchObject({
    body: "It is blue",
    context: { annotations: [{ body: "Too blue" }] },
    assets: [{ redaction: "pending" }],
  });
  expect(logsOf(recording)).toEqual(["from version 1"]);
  expect(await coloursOf(review, await tester.download(thread.assets[0]), [[0.1, 0.1]])).toEqual(["blue"]);
});
