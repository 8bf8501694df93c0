// A capture belongs to one tab, and to the origins that were approved for it.

import { coverageOf, dataOf, expect, framesOf, logsOf, paint, sequenceOf, snapshotsOf, test } from "./harness";

test("a saved redirect origin is recorded, and any other leaves a gap", async ({ chrome, tester, relay, site }) => {
  const [home, login, stranger] = [await site(), await site(), await site()];
  const page = await chrome.open(`${home}/red`);
  const popup = await chrome.openPopup(page);
  await popup.getByText("Options", { exact: true }).click();
  await popup.getByLabel("Capture across redirect sites").fill(login);
  await popup.getByRole("button", { name: "Save origins" }).click();
  await expect(popup.getByText("Saved.")).toBeVisible();
  await popup.getByRole("button", { name: "Record video + session" }).click();
  await tester.film("red");

  await page.goto(`${home}/go?to=${login}/lime`);
  await tester.film("lime");
  await page.evaluate(() => console.log("at the login"));
  await page.goto(`${login}/go?to=${stranger}/yellow`);
  await page.getByLabel("Note").fill("typed at the stranger's");
  await page.evaluate(() => console.log("logged at the stranger's"));
  await page.evaluate(() => fetch("/fetched-at-the-strangers"));
  const away = await chrome.openPopup(page);
  await expect(away.getByRole("timer")).toContainText("Suspended");
  await expect(away.getByRole("status")).toContainText("outside the approved origins");
  await expect(page.locator("playhead-overlay")).toHaveCount(0);
  await away.close();

  await page.goto(`${home}/blue`);
  await tester.film("blue");
  await page.evaluate(() => console.log("home again"));
  const review = await tester.stop(page);
  await expect(review.getByRole("list", { name: "Interruptions" })).toContainText("outside the approved origins");
  const { thread, recording } = await tester.send(review);

  expect(recording.environment).toMatchObject({ captureOrigins: [home, login] });
  expect(logsOf(recording)).toEqual(["at the login", "home again"]);
  expect(Buffer.concat(relay.seen.map(({ body }) => body)).toString()).not.toMatch(/stranger|A yellow page/);
  expect(coverageOf(recording, "navigation")?.status).toBe("partial");
  expect(recording.video?.segments).toHaveLength(2);
  const colours = sequenceOf(await framesOf(review, await tester.download(thread.assets[0])));
  expect(colours.filter((colour) => colour !== "white")).toEqual(["red", "lime", "blue"]);
});

test("a session keeps its replay across a gap", async ({ chrome, tester, site }) => {
  const [home, stranger] = [await site(), await site()];
  const page = await chrome.open(`${home}/red`);
  await tester.start(page, "session");
  await page.goto(`${stranger}/yellow`);
  await page.goBack({ waitUntil: "commit" });
  await tester.tick(page);
  await page.getByRole("button", { name: "Press" }).click();
  const { recording } = await tester.send(await tester.stop(page));

  expect(snapshotsOf(recording)).toHaveLength(2);
  expect(JSON.stringify(recording)).not.toContain("A yellow page");
  expect(dataOf(recording, "activity", { action: "click" })).toHaveLength(1);
  expect(coverageOf(recording, "navigation")?.detail).toContain("The page left at");
});

test("another tab of the same site is neither recorded nor filmed", async ({ chrome, tester, site }) => {
  const home = await site();
  const page = await chrome.open(`${home}/red`);
  await tester.start(page, "video");
  const other = await chrome.open(`${home}/yellow`);
  await paint(other, "lime");
  await other.getByRole("button", { name: "Press" }).click();
  const popup = await chrome.openPopup(other);
  await expect(popup.getByRole("button", { name: "Stop & review" })).toBeVisible();
  await popup.close();
  await tester.film("red");
  await page.bringToFront();
  const review = await tester.stop(page);
  const { thread, recording } = await tester.send(review);

  expect([logsOf(recording), dataOf(recording, "activity", { action: "click" })]).toEqual([[], []]);
  expect(sequenceOf(await framesOf(review, await tester.download(thread.assets[0])))).toEqual(["red"]);
});

test("a page cannot start, stop or read a capture", async ({ chrome, tester, site }) => {
  const page = await chrome.open(`${await site()}/red`);
  const ask = (name: string) =>
    page.evaluate(async (name) => {
      const answers: unknown[] = [];
      addEventListener("message", ({ data }) => data.name !== name && answers.push(data));
      const message = { name, input: { tabId: 1, withVideo: false } };
      for (const target of [window, ...Array.from(frames)]) target.postMessage(message, "*");
      dispatchEvent(new CustomEvent(name, { detail: message }));
      await new Promise((resolve) => setTimeout(resolve, 500));
      const root = document.querySelector("playhead-overlay")?.shadowRoot ?? null;
      return { answers, root, canSend: Reflect.get(window, "chrome")?.runtime !== undefined };
    }, name);
  const nothing = { answers: [], root: null, canSend: false };

  expect(await ask("start")).toEqual(nothing);
  expect(await chrome.inExtension("chrome.runtime.sendMessage({ name: 'status' })")).toEqual({ value: null });
  await tester.start(page, "session");
  for (const name of ["status", "readComment", "pause", "stop"]) expect(await ask(name), name).toEqual(nothing);
  await page.dispatchEvent("h1", "contextmenu");
  await page.evaluate(() => console.log("still recorded"));
  const { recording } = await tester.send(await tester.stop(page));
  expect(logsOf(recording)).toEqual(["still recorded"]);
  expect(snapshotsOf(recording)).toHaveLength(1);
});
