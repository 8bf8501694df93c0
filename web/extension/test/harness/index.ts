import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Api, type Server, startServer } from "@playhead/testing";
import { test as base, expect, type Page } from "@playwright/test";
import { Chrome, type Edition, unpack } from "./browser";
import { type Relay, serve, startRelay } from "./relay";
import { Tester } from "./tester";

export { expect };
export { expectAccessible } from "./accessible";
export { coloursOf, framesOf, shadesOf, sequenceOf } from "@playhead/testing";
export { coverageOf, dataOf, imagesTickOf, logsOf, snapshotsOf, type Thread, videoTickOf } from "./tester";

interface Fixtures {
  project: { id: string; uploader: Api };
  relay: Relay;
  edition: Edition;
  chrome: Chrome;
  /** With the extension set up for the test's project. */
  tester: Tester;
  /** Starts a site of its own origin. `/NAME` is a page in that colour, and `/go?to=URL` redirects. */
  site(headers?: Record<string, string>): Promise<string>;
}

const pageIn = (colour: string) => `<!doctype html><title>A ${colour} page</title>
<body style="margin: 0; height: 100vh; background: ${colour}"><h1>A ${colour} page</h1>
<button>Press</button> <label>Note <input></label>`;

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern */
export const test = base.extend<Fixtures, { server: Server; unpacked: string }>({
  server: [
    async ({}, use) => {
      const server = await startServer();
      await use(server);
      await server.stop();
    },
    { scope: "worker", timeout: 90_000 },
  ],
  unpacked: [
    async ({}, use) => {
      const folder = await mkdtemp(join(tmpdir(), "playhead-extension-"));
      await unpack(folder);
      await use(folder);
      await rm(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  project: async ({ server }, use) => {
    const id = await server.admin.newProject();
    await use({ id, uploader: await server.admin.newKey(id, "uploader") });
  },
  relay: async ({ server }, use) => {
    const relay = await startRelay(server.url);
    await use(relay);
    await relay.stop();
  },
  edition: ["packaged", { option: true }],
  chrome: async ({ unpacked, edition }, use) => {
    const chrome = await Chrome.launch(unpacked, edition);
    const errors: Error[] = [];
    chrome.context.on(
      "weberror",
      (failure) => failure.error().stack?.includes(chrome.origin) && errors.push(failure.error()),
    );
    await use(chrome);
    await chrome.context.close();
    expect(errors, "the extension's uncaught errors").toEqual([]);
  },
  tester: async ({ chrome, server, relay, project }, use) => {
    await connect(await chrome.open("options.html"), relay.url, project.uploader.key);
    await use(new Tester(chrome, server.admin));
  },
  site: async ({}, use) => {
    const started: { stop(): Promise<void> }[] = [];
    await use(async (headers = {}) => {
      const site = await serve((request, response) => {
        const { pathname, searchParams } = new URL(request.url ?? "", "http://site");
        if (pathname === "/go") response.writeHead(302, { location: searchParams.get("to") ?? "" }).end();
        else response.writeHead(200, { "content-type": "text/html", ...headers }).end(pageIn(pathname.slice(1)));
      });
      started.push(site);
      return site.url;
    });
    for (const site of started) await site.stop();
  },
});

export async function connect(options: Page, server: string, key: string): Promise<void> {
  await options.getByLabel("Address").fill(server);
  await options.getByLabel("Key").fill(key);
  await options.getByRole("button", { name: "Connect" }).click();
  await expect(options.getByText("Connected and saved")).toBeVisible();
  await options.close();
}

export function paint(page: Page, colour: string): Promise<void> {
  return page.evaluate(async (colour) => {
    document.body.style.background = colour;
    console.log(`now ${colour}`);
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  }, colour);
}
