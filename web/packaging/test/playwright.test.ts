// Runs `playwright test` with the installed package, against the real server.

import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium, type Server, startServer } from "@playhead/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { type Env, Project } from "./harness/project";
import { listen, serve } from "./harness/site";

const REPORTER = "@playhead/playwright/reporter";
const FILES = [
  ["html", { open: "never" }],
  ["junit", { outputFile: "junit.xml" }],
  ["json", { outputFile: "report.json" }],
];
const TRACED = { trace: "retain-on-failure" };
const COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8";
const PAGES = {
  "/": `<title>Shop</title><h1>Mugs</h1><label>Password <input type="password"></label><a href="/help" target="_blank">Help</a>`,
  "/help": "<h1>Questions</h1>",
  "/admin": "<h1>Orders</h1>",
};

let server: Server;
let project: Project;
beforeAll(async () => {
  server = await startServer();
  // As `npm init playwright` makes it.
  project = await Project.install("playwright", ["@types/node"], "commonjs");
  await cp(new URL("suite", import.meta.url), join(project.folder, "suite"), { recursive: true });
});
afterAll(() => Promise.all([server.stop(), project?.remove()]));

/** A Playhead project, and a CI job that uploads to it. */
async function newJob() {
  const projectId = await server.admin.newProject();
  const { key } = await server.admin.newKey(projectId, "uploader");
  const site = await serve(PAGES);
  const jobEnv = { PLAYHEAD_URL: server.url, PLAYHEAD_KEY: key, GITHUB_HEAD_REF: "fix/cart", GITHUB_SHA: COMMIT };
  const playwright = (args: string[], env?: Env) =>
    project.run("node", ["node_modules/@playwright/test/cli.js", ...args], {
      ...jobEnv,
      SITE: site,
      PLAYWRIGHT_HTML_OPEN: "never",
      ...env,
    });
  return {
    key,
    site,
    playwright,
    runSuite: (args: string[], reporters: unknown[], use: object, env?: Env) =>
      playwright(["test", "--config", "suite", "--workers", "1", ...args], {
        REPORTERS: JSON.stringify(reporters),
        USE: JSON.stringify(use),
        ...env,
      }),
    /** In the order of their tags. */
    async uploads() {
      const { items } = await server.admin.call("recordings.list", { projectId });
      const read = async ({ id }: { id: string }) => {
        const { state, tags } = await server.admin.call("recordings.status", { recordingId: id, waitMs: 30_000 });
        expect(state).toBe("indexed");
        const { recording } = await server.admin.call("recordings.get", { recordingId: id });
        return { tags, link: `${server.url}/recordings/${id}`, text: JSON.stringify(recording) };
      };
      const orderOf = ({ tags }) => [tags.test, tags.attempt, tags.page].join();
      return (await Promise.all(items.map(read))).sort((left, right) => orderOf(left).localeCompare(orderOf(right)));
    },
  };
}

const problemsIn = (stderr: string) => stderr.split("\n").filter((line) => line.startsWith("Playhead: "));
const lastReport = async () => JSON.parse(await project.read("suite/report.json"));

test("the README's two examples type-check, and upload a failed test's recording", async () => {
  const job = await newJob();
  const [config, spec] = project.examples("ts", { "http://127.0.0.1:7430": job.site });
  await project.write("readme/playwright.config.ts", config);
  await project.write("readme/shop.spec.ts", spec);
  // Playwright's own browser may not be installed.
  await project.write(
    "readme/local.config.ts",
    `import { defineConfig } from "@playwright/test";
    import config from "./playwright.config";
    export default defineConfig(config, { use: { launchOptions: { executablePath: process.env.CHROMIUM } }, timeout: 0 });`,
  );
  await project.write(
    "readme/options.ts",
    `import type { ReporterOptions } from "@playhead/playwright/reporter";
    // @ts-expect-error
    export const options: ReporterOptions = { upload: "some" };`,
  );
  await project.compile(
    "readme/local.config.ts",
    "readme/shop.spec.ts",
    "readme/options.ts",
    "suite/playwright.config.ts",
    "suite/captured.spec.ts",
  );

  const { status, stderr } = await job.playwright(["test", "--config", "readme/local.config.ts"]);
  const uploads = await job.uploads();
  expect([status, problemsIn(stderr)]).toEqual([1, []]);
  expect(uploads).toMatchObject([{ tags: { test: "shop.spec.ts › the shop greets a visitor" } }]);
  // The fixture's recording, and not the trace beside it.
  expect(uploads[0].text).toContain("document-start");
  expect(await project.read("readme/junit.xml")).toContain(uploads[0].link);
});

test("each failed attempt's trace is uploaded with its tags, and every report links to it without the key", async () => {
  const job = await newJob();
  const reporters = [[REPORTER, { tags: { suite: "smoke" } }], ["list"], ...FILES];
  const args = ["traced", "--retries", "1", "--workers", "2", "--fully-parallel"];
  const { status, stdout, stderr } = await job.runSuite(args, reporters, TRACED);
  const uploads = await job.uploads();

  expect([status, problemsIn(stderr)]).toEqual([1, []]);
  const common = { project: "desktop", status: "failed", branch: "fix/cart", commit: COMMIT, suite: "smoke" };
  expect(uploads.map(({ tags }) => tags)).toEqual([
    { ...common, test: "traced.spec.ts › cart › fails", attempt: "1" },
    { ...common, test: "traced.spec.ts › cart › fails", attempt: "2" },
    { ...common, test: "traced.spec.ts › cart › is flaky", attempt: "1" },
  ]);
  const [junit, json] = await Promise.all([project.read("suite/junit.xml"), project.read("suite/report.json")]);
  for (const { link, text } of uploads) {
    expect(text).toContain("Mugs");
    expect(stderr).toContain(link);
    expect(junit).toContain(`<property name="playhead" value="${link}">`);
  }
  expect(/<failure.*<\/failure>/s.exec(junit)?.[0]).toContain(uploads[0].link);
  expect(stdout + stderr + junit + json).not.toContain(job.key);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  await page.goto(pathToFileURL(join(project.folder, "playwright-report/index.html")).href);
  await page.getByRole("link", { name: "cart › fails" }).click();
  expect(await page.getByRole("link", { name: "/recordings/" }).first().getAttribute("href")).toBe(uploads[0].link);
});

test("the fixture records each page of each context, also after a time-out, and names a wrong option", async () => {
  const job = await newJob();
  const { stderr } = await job.runSuite(["captured"], [[REPORTER], ...FILES], {});
  const uploads = await job.uploads();

  const { stats, errors } = await lastReport();
  expect([stats.expected, stats.unexpected, errors]).toEqual([1, 4, []]);
  expect(uploads.map(({ tags, text }) => [tags.page, tags.status, /Mugs|Questions|Orders/.exec(text)?.[0]])).toEqual([
    ["1", "failed", "Mugs"],
    ["2", "failed", "Questions"],
    ["3", "failed", "Orders"],
    [undefined, "timedOut", "Mugs"],
    [undefined, "failed", "Orders"],
  ]);
  // The request for the first page shows that capture began before it.
  expect(uploads[0].text).toContain('"phase":"request"');
  expect(uploads[0].text).not.toContain("Tr0ub4dor");
  expect(uploads[3].text).toContain("the page did not answer");
  expect(problemsIn(stderr)).toEqual([expect.stringContaining("the option playhead.mask is none of")]);
});

test("passing tests cause no request and no message, unless all are to be uploaded", async () => {
  const job = await newJob();
  let requests = 0;
  const PLAYHEAD_URL = await listen((_, response) => response.end(String(++requests)));
  const use = { trace: "on", playhead: { keep: "all" } };
  const quiet = await job.runSuite(["captured", "--grep", "passes"], [[REPORTER]], use, { PLAYHEAD_URL });
  expect([quiet.status, quiet.stderr, requests]).toEqual([0, "", 0]);
  expect(quiet.stdout).toContain("1 passed");

  const { stderr } = await job.runSuite(
    ["captured", "--grep", "passes"],
    [...FILES, [REPORTER, { upload: "all" }]],
    use,
  );
  expect(await job.uploads()).toMatchObject([{ tags: { status: "passed" } }]);
  expect(problemsIn(stderr)).toEqual([expect.stringContaining("list this reporter before html")]);
});

test("shards upload by themselves, and their merged report links to the same recordings", async () => {
  const job = await newJob();
  for (const shard of [1, 2]) {
    const reporters = [[REPORTER], ["blob", { outputFile: join(project.folder, `blobs/${shard}.zip`) }]];
    await job.runSuite(["traced", "--grep", "cart", "--fully-parallel", "--shard", `${shard}/2`], reporters, TRACED);
  }
  const merged = await job.playwright(["merge-reports", "--reporter", `${REPORTER},junit`, "blobs"]);
  const uploads = await job.uploads();
  expect(uploads.map(({ tags }) => tags.shard)).toEqual(["1/2", "2/2"]);
  for (const { link } of uploads) expect(merged.stdout).toContain(`<property name="playhead" value="${link}">`);
});

test("whatever keeps an upload from working gets one message, and a run that passes still passes", async () => {
  const job = await newJob();
  await rm(join(project.folder, "blobs"), { recursive: true, force: true });
  const blob = ["blob", { outputFile: join(project.folder, "blobs/passed.zip") }];
  const args = ["traced", "--grep", "passes", "--repeat-each", "2"];
  const everything = [REPORTER, { upload: "all" }];
  const wrongKey = `${job.key.slice(0, -4)}AAAA`;
  const refused = await job.runSuite(args, [everything, blob], { trace: "on" }, { PLAYHEAD_KEY: wrongKey });
  expect([refused.status, refused.stderr]).toEqual([
    0,
    expect.stringMatching(/^Playhead: .*does not accept PLAYHEAD_KEY\n$/),
  ]);

  // The same two results go to the reporter again, without a browser.
  const silent = await listen(() => {});
  const cases: [options: object, env: Env, message: string][] = [
    [{ url: await listen(({ socket }) => socket.destroy()) }, {}, "cannot be reached"],
    [{ url: silent, timeoutMs: 100 }, {}, "timeout"],
    [{ url: job.site }, {}, "answered 404, and not as Playhead does"],
    [{}, { PLAYHEAD_URL: "" }, "set PLAYHEAD_URL"],
    [{}, { PLAYHEAD_URL: server.url.replace("//", `//ci:${job.key}@`) }, "have no password"],
    [{}, { PLAYHEAD_KEY: `${job.key}\nmore` }, "set PLAYHEAD_KEY"],
    [{ project: "other" }, {}, "set PLAYHEAD_PROJECT to one of the key's projects: shop-"],
    [{ tags: { "": "nameless" } }, {}, "the server refused: "],
    [{ key: job.key }, {}, "takes no key as an option"],
    [{ uplaod: "all" }, {}, 'Unrecognized key: "uplaod"'],
  ];
  for (const [options, env, message] of cases) {
    const REPORTERS = JSON.stringify([[REPORTER, { upload: "all", ...options }]]);
    const { status, stderr } = await job.playwright(
      ["merge-reports", "--config", "suite/playwright.config.ts", "blobs"],
      { REPORTERS, ...env },
    );
    expect([status, problemsIn(stderr)]).toEqual([0, [expect.stringContaining(message)]]);
    expect(stderr).not.toContain(job.key);
  }
  expect(await job.uploads()).toEqual([]);
});

test("a failure without a trace or a recording says how to get one", async () => {
  const job = await newJob();
  const { status, stderr } = await job.runSuite(["traced", "--grep", "flaky"], [[REPORTER]], {});
  expect([status, problemsIn(stderr)]).toEqual([1, [expect.stringContaining("retain-on-failure")]]);
});
