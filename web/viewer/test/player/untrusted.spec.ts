import { pageEvents, recordingOf } from "@playhead/testing";
import { injected, logged, MARKUP } from "../evidence";
import { added, clicked, documentOf, element, event, mutation, rrweb, snapshot } from "./events";
import { expect, test as base } from "./fixtures";
import {
  CHANGED_MS,
  DOCUMENTS,
  HEADINGS,
  hostileHeadings,
  hostileRecording,
  PLACES,
  ran,
  REFRESHED_MS,
  unguardedPlayer,
} from "./hostile";
import { listen, listenBefore } from "./listeners";

const WAYS = `stylesheet prefetch preload imagesrcset import font rule inline script image upper-case srcset data-url
  canvas input table video poster audio frame object embed svg-image use`.split(/\s+/);
const CHANGED_WAYS = ["base", ...["image", "frame", "inline", "nested", "rule"].map((way) => `changed/${way}`)];
const PLANTED = [
  ...PLACES.flatMap((place) => WAYS.map((way) => `/planted/${place}/${way}`)),
  ...DOCUMENTS.flatMap((where) => CHANGED_WAYS.map((way) => `/planted/${where}/${way}`)),
  // rrweb gives each font to the top document.
  "/planted/page/changed/font",
];

// With a profile, since Chromium does not preconnect in the private windows that tests otherwise get.
const test = base.extend({
  context: async ({ playwright, launchOptions }, use) => {
    const context = await playwright.chromium.launchPersistentContext("", launchOptions);
    await use(context);
    await context.close();
  },
});

for (const [title, withheld] of [
  ["in the viewer", undefined],
  ["on a page without a policy of its own", "content-security-policy"],
]) {
  test(`a hostile recording runs nothing and sends nothing ${title}`, async ({ page, player, server, projectId }) => {
    await using remote = await listen();
    await using hinted = await listen();
    await using viewer = await listenBefore(server.url, withheld);
    const recording = hostileRecording({ origins: [remote.url, viewer.url], hinted: hinted.url });
    await server.admin.upload(recording, { projectId });
    const signIn = { data: { key: server.admin.key }, headers: { origin: viewer.url } };
    await expect(await page.request.post(`${viewer.url}/api/session`, signIn)).toBeOK();

    await page.goto(`${viewer.url}/recordings/${recording.id}`);
    await expect(player.replay.getByRole("heading", { name: "Hostile" })).toBeVisible();
    await player.button("Play").click();
    await expect(page.getByRole("timer")).toHaveText("0:02.5 / 0:02.5");
    await player.seek(0);
    await player.seek(REFRESHED_MS);
    await expect.poll(() => page.evaluate(hostileHeadings)).toEqual(HEADINGS);
    await expect(player.replay.locator(".hostile-sprite rect")).toHaveCount(2);
    await player.savedColours();
    await player.button(/assets blocked/).click();
    await expect(page.getByRole("dialog")).toContainText(`${remote.url}/planted/page/first/image`);
    await expect(player.screen).not.toContainText("could not be played");
    await expect(page.getByTitle("Replay", { exact: true })).toHaveAttribute("sandbox", "allow-same-origin");

    expect(await page.evaluate(ran)).toEqual([]);
    expect(viewer.paths).toContain("/api/assets.upload");
    expect(viewer.paths.filter((path) => /planted|\/base$/.test(path))).toEqual([]);
    expect({ remote: remote.connections, hinted: hinted.connections }).toEqual({ remote: 0, hinted: 0 });
  });
}

test("without the player's guards, the same recording does both", async ({ page, server, projectId, pageErrors }) => {
  await using origin = await listen((_, response) => response.writeHead(200, { "content-type": "text/html" }).end());
  await using hinted = await listen();
  const uploaded = hostileRecording({ origins: [origin.url], hinted: hinted.url });
  const { recordingId } = await server.admin.upload(uploaded, { projectId });
  const { recording } = await server.admin.call("recordings.get", { recordingId });

  await page.goto(origin.url);
  await page.evaluate(unguardedPlayer(recording, CHANGED_MS));
  await expect.poll(() => PLANTED.filter((path) => !origin.paths.includes(path))).toEqual([]);
  await expect.poll(() => hinted.connections).toBeGreaterThan(0);
  const ways = ["upper-case script", "handler", "toggle", "address", "srcdoc"];
  const runs = PLACES.flatMap((place) => ways.map((way) => `${place} ${way}`));
  const changed = DOCUMENTS.map((where) => `${where}/changed handler`);
  await expect.poll(() => page.evaluate(ran)).toEqual(expect.arrayContaining([...runs, ...changed]));
  // The bare player leaves errors of its own.
  await page.close();
  pageErrors.length = 0;
});

test("markup in any evidence shows as text", async ({ page, player, open }) => {
  const request = { requestId: "1", url: `https://shop.example/${MARKUP}` };
  const events = [
    ...pageEvents("Cart"),
    clicked(1000, MARKUP),
    logged(2000, "error", MARKUP),
    event("network", 3000, { ...request, phase: "request", requestHeaders: { [MARKUP]: MARKUP }, requestBody: MARKUP }),
    event("performance", 4000, { entryType: "mark", name: MARKUP }),
    event("activity", 5000, { action: "annotation", annotationId: crypto.randomUUID(), body: MARKUP }),
  ];
  const coverage = [{ channel: "console", status: "partial", detail: MARKUP }];
  await open(recordingOf(events, { coverage, environment: { userAgent: MARKUP } }));
  await expect(player.rows).toHaveCount(6);
  const expectText = async (holder: typeof player.details): Promise<void> => {
    await expect(holder).toContainText(MARKUP);
    await expect(injected(page)).toHaveCount(0);
  };

  for (const row of await player.rows.all()) {
    await row.click();
    await expectText(row);
    await expectText(player.details);
  }
  for (const marker of [player.markers.first(), player.button(/^Point: /)]) {
    await marker.hover();
    await expectText(page.getByRole("tooltip"));
  }
  await player.tab("Environment").click();
  await expectText(player.inspector.getByRole("group", { name: "Coverage" }));
});

test("a recorded page cannot take the reader's keyboard", async ({ page, player, open }) => {
  const [body, field] = [element("body"), element("input", { autofocus: "" })];
  const dialog = element("dialog", {}, field);
  const events = [
    ...snapshot(0, documentOf(body)),
    mutation(100, { adds: added(body, [dialog]) }),
    mutation(200, { attributes: [{ id: dialog.id, attributes: { open: "", rr_open_mode: "modal" } }] }),
    rrweb(300, 3, { source: 2, type: 5, id: field.id }),
  ];
  await open(recordingOf(events));
  await player.button("Play").click();
  await expect(page.getByRole("timer")).toHaveText("0:01.3 / 0:01.3");
  await expect(player.replay.locator("dialog:modal")).toBeVisible();
  await expect(player.button("Play")).toBeFocused();
});
