import { expect, test } from "vitest";
import { recordingPage, replayed, useBrowser } from "./harness";

useBrowser();

test("an element that the browser has not laid out keeps its guessed height in the replay", async () => {
  const row = `<section style="content-visibility: auto; contain-intrinsic-size: auto 30px"><p style="height: 200px"></section>`;
  const capture = await recordingPage(`<main style="padding-top: 9000px">${row.repeat(3)}</main>`);
  const { page, seen } = capture;
  const heightsGiven = (count: number) => {
    const change = expect.objectContaining({ attributes: { style: { height: [expect.any(String), "important"] } } });
    return seen("replay", { data: expect.objectContaining({ attributes: expect.arrayContaining([change]) }) }, count);
  };
  await heightsGiven(1);
  await page.evaluate(`document.querySelector("main").insertAdjacentHTML("beforeend", '${row}')`);
  await heightsGiven(2);
  await page.evaluate(`document.querySelector("section").style.cssText += "contain-intrinsic-size: 50px"`);
  await heightsGiven(3);

  const { frame } = await replayed(await capture.stop());
  // As Playhead's player does, so that a seek gives what playing gives.
  const heights = await frame
    .locator("section")
    .evaluateAll((all) => all.map((it) => ((it.style.contentVisibility = "visible"), it.clientHeight)));
  expect(heights).toEqual([50, 30, 30, 30]);
});
