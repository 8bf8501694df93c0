import { expect, test } from "vitest";
import { dataOf, recordingPage, replayed, serve, useBrowser } from "./harness";

useBrowser();

test("a same-origin frame is recorded, with the masking of the top document", async () => {
  const framed = `<h1>Framed</h1><input type="password"><input id="note"><p class="secret">hush region</p><output></output>
    <script>oninput = ({ target }) => target.type == "password" && (top.document.title = document.querySelector("output").value = target.value)</script>`;
  const html = `<iframe id="form" src="framed"></iframe>
    <iframe srcdoc="<b>Inline</b><p class=secret>hush markup</p><input value='hush default'>"></iframe>
    <iframe id="editor" srcdoc="<script>document.designMode = 'on'</script>"></iframe>`;
  const { page, stop, seen } = await recordingPage(html, { masked: ".secret" }, { "/framed": framed });
  await seen("replay", { data: expect.objectContaining({ isAttachIframe: true }) }, 3);
  await page.frameLocator("#form").locator("[type=password]").fill("hush-Summer2024!");
  await page.frameLocator("#form").locator("#note").fill("hush note");
  await page
    .frameLocator("#editor")
    .locator("body")
    .evaluate((body) => body.append("hush typed"));
  const recording = await stop();

  expect(JSON.stringify(recording)).not.toContain("hush");
  const { frame } = await replayed(recording);
  expect(await frame.frameLocator("#form").locator("h1").textContent()).toBe("Framed");
  expect(await frame.frameLocator("#form").locator("#note").inputValue()).toBe("**** ****");
  expect(await frame.frameLocator("#editor").locator("body").textContent()).toBe("**** *****");
});

test("nothing is recorded of a frame that is masked, or of another origin", async () => {
  const other = await serve({ "/hush": "<p>hush foreign</p>" });
  const html = `<iframe class="secret" src="framed"></iframe><div class="secret"><iframe src="framed"></iframe></div>
    <iframe src="${other}/hush"></iframe><iframe src="open"></iframe>`;
  const routes = { "/framed": `<p>hush</p><iframe srcdoc="<p>hush inner</p>"></iframe>`, "/open": "<p>Open</p>" };
  const { page, stop, seen } = await recordingPage(html, { masked: ".secret", privacy: { maskInputs: false } }, routes);
  await seen("replay", { data: expect.objectContaining({ isAttachIframe: true }) });
  for (const frame of page.frames().slice(1))
    await frame.evaluate(() => document.body.append(location.pathname === "/open" ? "Later" : "hush later"));
  await page
    .frames()[1]
    .evaluate(`document.createElement("input").value = "hush detached"; new Promise((done) => setTimeout(done))`);
  const replay = JSON.stringify(dataOf(await stop(), "replay"));
  expect(replay).not.toContain("hush");
  expect(replay).toContain("Later");
});

test("a frame's changes play once after a pause", async () => {
  const capture = await recordingPage(
    `<iframe src="framed"></iframe>`,
    {},
    { "/framed": "<p>Old</p><b>Moved</b><i></i>" },
  );
  const attached = (count: number) =>
    capture.seen("replay", { data: expect.objectContaining({ isAttachIframe: true }) }, count);
  await attached(1);
  await capture.pause();
  await capture.resume();
  await attached(2);
  await capture.page.frames()[1].evaluate(`document.querySelector("p").remove();
    document.querySelector("i").append(document.querySelector("b"), "New")`);
  const recording = await capture.stop();
  const { frame } = await replayed(recording);
  expect(await frame.frameLocator("iframe").locator("body").innerHTML()).toBe("<i><b>Moved</b>New</i>");
  const removed = dataOf(recording, "replay", { type: 3 }).flatMap(({ data }) => data.removes ?? []);
  expect(removed.filter(({ id }) => id === removed[0].id)).toHaveLength(1);
});
