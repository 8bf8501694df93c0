import { expect, test } from "vitest";
import { answer, dataOf, recordingPage, replayed, useBrowser } from "./harness";

useBrowser();

test("a pause keeps only its comment, and replay goes on from a new snapshot", async () => {
  const routes = { "/hush": answer("text/plain", "") };
  const { page, session, pause, resume, stop } = await recordingPage("<h1>Before</h1><button>Go</button>", {}, routes);
  await pause();
  await page.click("button");
  await page.evaluate(`console.log("hush"); document.querySelector("h1").innerHTML = "hush"`);
  await page.evaluate(`fetch("/hush").then((response) => response.text())`);
  await page.evaluate(`document.querySelector("h1").innerHTML = "<b>Changed</b>"`);
  const { annotationId, atMs } = session.annotate({ body: "Look here", anchor: { selector: "h1" } });
  await resume();
  await page.locator("b").evaluate((it) => it.append(" twice"));

  const recording = await stop();
  expect(JSON.stringify(recording)).not.toContain("hush");
  expect(dataOf(recording, "activity", { action: expect.stringMatching(/click|annotation/) })).toStrictEqual([
    { action: "annotation", annotationId, body: "Look here", anchor: { selector: "h1" } },
  ]);
  expect(await (await replayed(recording, atMs)).frame.locator("h1").textContent()).toBe("Before");
  const { frame, problems } = await replayed(recording);
  expect(await frame.locator("h1").textContent()).toBe("Changed twice");
  expect(problems).toEqual([]);
});

test("a request from before a pause keeps its end, and a page loaded in it is followed", async () => {
  let hold;
  const held = new Promise((resolve) => (hold = resolve));
  const routes = { "/slow": (_, response) => hold(response), "/next": "<h1>Next</h1>" };
  const { page, url, pause, resume, stop, seen } = await recordingPage("<h1>First</h1>", {}, routes);
  await page.evaluate(`void fetch("/slow").then((response) => response.text())`);
  await seen("network", { phase: "request" });
  await pause();
  (await held).end("done");
  await seen("network", { phase: "finished" });
  await page.goto(`${url}/next`);
  await resume();

  const recording = await stop();
  expect(dataOf(recording, "network").map(({ phase, url }) => `${phase} ${url}`)).toEqual(
    ["request", "response", "finished"].map((phase) => `${phase} ${url}/slow`),
  );
  expect(dataOf(recording, "activity", { action: "document-start" }).at(-1).url).toBe(`${url}/next`);
  expect(await (await replayed(recording)).frame.locator("h1").textContent()).toBe("Next");
});
