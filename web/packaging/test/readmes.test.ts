// Each package is installed into an empty project, where its README's example is type-checked and run.
// `playwright.test.ts` does the same for the reporter and the fixture.

import { join } from "node:path";
import { type Shop, startShop } from "@playhead/shop";
import { launchChromium, pageEvents, playhead, recordingOf, type Server, startServer } from "@playhead/testing";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { Project } from "./harness/project";
import { serve } from "./harness/site";

const SHOP = "http://127.0.0.1:7430";

let server: Server;
let shop: Shop;
beforeAll(async () => void ([server, shop] = await Promise.all([startServer(), startShop()])));
afterAll(() => Promise.all([server.stop(), shop.stop()]));

async function install(name: string, ...tools: string[]): Promise<Project> {
  const project = await Project.install(name, tools);
  onTestFinished(() => project.remove());
  return project;
}

/** Bundles the compiled example as an app's build would, and opens it in a page with this content. */
async function open(project: Project, html: string, files: Record<string, string> = {}) {
  const { outputFiles } = await build({
    entryPoints: [join(project.folder, "built/example.js")],
    outdir: "/",
    bundle: true,
    format: "esm",
    write: false,
  });
  const url = await serve({
    "/": `<!doctype html>${html}<script type="module" src="/example.js"></script>`,
    ...Object.fromEntries(outputFiles.map(({ path, text }) => [path, text])),
    ...files,
  });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  await page.goto(url);
  return page;
}

test("the client imports a file, and its types refuse a wrong call", async () => {
  const project = await install("client", "@types/node");
  const { key } = await server.admin.newKey(await server.admin.newProject(), "uploader");
  const recording = recordingOf(pageEvents("Checkout"));
  await project.write("visit.json", JSON.stringify(recording));
  await project.write("example.ts", project.examples("ts", { "https://HOST": server.url })[0]);
  await project.write(
    "wrong.ts",
    `import { Client } from "@playhead/client";
    // @ts-expect-error
    await new Client("").call("threads.get", { thread: "" });`,
  );
  await project.compile("example.ts", "wrong.ts");
  expect(await project.succeed("node", ["built/example.js"], { PLAYHEAD_KEY: key })).toBe(`${recording.id} indexed\n`);
});

test("the SDK sends a session", async () => {
  const project = await install("sdk");
  const projectId = await server.admin.newProject();
  const { key } = await server.admin.newKey(projectId, "recorder");
  await project.write("example.ts", project.examples("ts", { "https://HOST": server.url, KEY: key })[0]);
  await project.compile("example.ts");
  await open(project, "<h1>A shop</h1>");
  const sessions = async () =>
    (await server.admin.call("sessions.list", { projectId, subjectId: "customer-17" })).items;
  await expect.poll(sessions).toMatchObject([{ hasSubject: true }]);
  await server.admin.call("sessions.flush", { projectId, sessionId: (await sessions())[0].sessionId });
  await expect.poll(sessions).toMatchObject([{ tags: { release: "4.2.0" } }]);
});

test("capture records a visit that the server takes, and has its other two import paths", async () => {
  const project = await install("capture", "@types/node");
  await project.write("example.ts", project.examples("ts", { [SHOP]: shop.url })[0]);
  await project.write(
    "host.ts",
    `import { Session } from "@playhead/capture";
    import { recordPage } from "@playhead/capture/page";
    console.log(typeof Session.start, typeof recordPage);`,
  );
  await project.compile("example.ts", "host.ts");
  await project.succeed("node", ["built/example.js"]);

  const visit = await project.read("visit.json");
  expect(visit).toContain('"action":"input"');
  expect(visit).not.toContain("shopper@example.com");
  expect(JSON.parse(visit).coverage).toContainEqual(expect.objectContaining({ channel: "replay", status: "partial" }));
  expect(await playhead(server.folder, "import", "--json", join(project.folder, "visit.json"))).toContain("indexed");

  const host = { entryPoints: [join(project.folder, "built/host.js")], outfile: join(project.folder, "host.js") };
  await build({ ...host, bundle: true, platform: "browser" });
  expect(await project.succeed("node", ["host.js"])).toBe("function function\n");
  expect(await project.read("node_modules/@playhead/capture/licenses.txt")).toContain("@rrweb/record");
});

test("the player replays a stored recording, in its own styles", async () => {
  const project = await install("player", "@types/react", "@types/react-dom");
  const projectId = await server.admin.newProject();
  const { recordingId } = await server.admin.upload(recordingOf(pageEvents("Checkout")), { projectId });
  const stored = await playhead(server.folder, "call", "recordings.get", JSON.stringify({ recordingId }));
  await project.write("example.tsx", project.examples("tsx")[0]);
  await project.compile("example.tsx");

  const page = await open(project, '<link rel="stylesheet" href="/example.css">', { "/recording.json": stored });
  const replay = page.frameLocator("[title=Replay]").frameLocator("[title='Recorded page']");
  expect(await replay.locator("h1").textContent()).toBe("Checkout");
  expect(await page.locator(".player").evaluate((it) => getComputedStyle(it).containerName)).toBe("player");
  await expect.poll(() => page.evaluate(() => [...document.fonts].map(({ status }) => status))).toEqual(["loaded"]);
  expect(await project.read("node_modules/@playhead/player/licenses.txt")).toContain("SIL Open Font License");
});

test("the agent records, replays and exports a flow, and reports a run of it", async () => {
  const project = await install("agent", "@playwright/test", "@types/node");
  const [commands] = project.examples("sh", { [SHOP]: shop.url });
  // If a command fails, the flow's browser must not stay.
  onTestFinished(async () => void (await project.run("npx", ["--no", "playhead-agent", "flow", "stop"])));
  await project.succeed("sh", ["-ec", commands], { npm_config_yes: "false" });
  await project.compile("visit.spec.ts");
  expect(await project.read("visit.spec.ts")).toContain('getByText("Sign in")');

  const projectId = await server.admin.newProject();
  await server.admin.prepareForRuns(projectId);
  const { key } = await server.admin.newKey(projectId, "uploader");
  const assertions = [{ type: "url", contains: shop.url }];
  const scenario = { version: 1, name: "Visit", goal: "Open the shop", fixture: "empty", release: "1", assertions };
  await project.write("scenario.json", JSON.stringify({ ...scenario, url: shop.url, masks: ["h1"] }));
  const run = ["--no", "playhead-agent", "run", "scenario.json", "--flow", "visit", "--repeat", "1"];
  await project.succeed("npx", run, { PLAYHEAD_URL: server.url, PLAYHEAD_KEY: key });
  expect((await server.admin.call("recordings.list", { projectId })).items).toMatchObject([{ mode: "video" }]);
});
