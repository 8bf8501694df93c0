// From an error in a minified build, recorded by Playhead's SDK, to its line of source.

import { randomUUID } from "node:crypto";
import { launchChromium, playhead, type Server, startServer, withFirefox } from "@playhead/testing";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { built, BUNDLERS, serveBuild, withDebugId } from "./harness/builds";

const RELEASE = "4.2.0";

let server: Server;
let chromium: Browser;
beforeAll(async () => void (server = await startServer()));
beforeAll(async () => void (chromium = await launchChromium()));
afterAll(() => server.stop());
afterAll(() => chromium.close());

async function deploy(bundle: (root: string) => Promise<unknown>, attributes = `data-release="${RELEASE}"`) {
  const { admin } = server;
  const [folder, projectId] = await Promise.all([built(bundle), admin.newProject()]);
  const { key } = await admin.newKey(projectId, "recorder");
  const url = await serveBuild(
    folder,
    `<script src="${server.url}/sdk/v1/playhead.js" data-key="${key}" ${attributes}></script>`,
  );
  const errors = async () => {
    const query = "SELECT recording_id, seq, stack FROM console WHERE error_group IS NOT NULL";
    return (await admin.call("sql.query", { projectId, query })).rows;
  };

  return {
    upload: (prefix = `${url}/assets`) =>
      playhead(
        server.folder,
        "release",
        "upload",
        folder,
        "--name",
        RELEASE,
        "--url-prefix",
        prefix,
        "--project",
        projectId,
      ),

    /** Playwright's browsers and Puppeteer's have the same few methods that this needs. */
    async failIn(browser) {
      const page = await browser.newPage();
      await page.goto(url);
      const currentSession = () => page.evaluate("playhead.sessionId()");
      await expect.poll(currentSession).toBeTruthy();
      await page.click("button");
      await page.evaluate("playhead.flush()");
      const sessionId = await currentSession();
      await expect.poll(() => admin.call("sessions.flush", { projectId, sessionId }).then(errors)).toHaveLength(1);
      await page.close();
    },

    /** The error as each reader has it. */
    async read() {
      const [{ recording_id: recordingId, seq, stack }] = await errors();
      const { frames } = await admin.call("recordings.stack", { recordingId, seq });
      const { problems } = await admin.call("recordings.digest", { recordingId });
      const { source, original } = frames[0];
      return {
        minifiedLines: frames.map(({ line }) => line),
        originals: frames.map((frame) => frame.original),
        source: source?.lines[original.line - source.firstLine].trim(),
        digest: problems.find(({ kind }) => kind === "exception").detail,
        sql: stack.split("\n"),
      };
    },
  };
}

const RESOLVED = {
  minifiedLines: Array(2).fill(expect.toSatisfy((line) => line <= 2)),
  originals: [
    { file: "src/cart.js", line: 11, function: "Cart.totalWith", isLibrary: false },
    { file: "src/main.js", line: 7, function: "showTotal", isLibrary: false },
  ],
  source: "return sum - voucher.discount.cents;",
  digest: "Cart.totalWith src/cart.js:11",
  sql: ["Cart.totalWith src/cart.js:11", "showTotal src/main.js:7"],
};

test.each(Object.entries(BUNDLERS))("an error in a build of %s has its file, line and function", async (_, bundle) => {
  const site = await deploy(bundle);
  await site.upload();
  await site.failIn(chromium);

  expect(await site.read()).toEqual(RESOLVED);
});

test("so has one in Firefox, whose stacks have another form", async () => {
  const site = await deploy(BUNDLERS.Vite);
  await site.upload();
  await withFirefox(site.failIn);

  expect(await site.read()).toEqual(RESOLVED);
});

test("a map that arrives after the recording resolves it too", async () => {
  const site = await deploy(BUNDLERS.Vite);
  await site.failIn(chromium);
  expect(await site.read()).toMatchObject({
    originals: [null, null],
    digest: expect.stringContaining("/assets/app.js:1:"),
  });
  await site.upload();

  await expect.poll(site.read).toEqual(RESOLVED);
});

test("a debug id finds the map without a release's name, and at another address", async () => {
  const site = await deploy(withDebugId(randomUUID()), "");
  await site.upload("https://cdn.example/elsewhere");
  await site.failIn(chromium);

  expect(await site.read()).toEqual(RESOLVED);
});
