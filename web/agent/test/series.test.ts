import { once } from "node:events";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { launchChromium, startServer } from "@playhead/testing";
import { expect, onTestFinished, test } from "vitest";
import { AGENT, agent, BROWSER_FLAGS, newSite, node, pathOf, useServer } from "./harness";

const server = useServer();
const LEAN = ["--without", "video", "profile", "screenshots", "accessibility"];

test("the example runs three times on the demo, and its report has charts and only checked links", async () => {
  const demo = await startServer(["demo"]);
  onTestFinished(() => demo.stop());
  await expect.poll(() => demo.printed(), { timeout: 60_000 }).toContain("ready for agent runs");
  const tsx = pathOf("../../node_modules/tsx/dist/cli.mjs");
  const { code, out, err } = await node(
    demo.folder,
    [tsx, pathOf("../examples/main.ts"), "--report", "report.html", "--junit", "junit.xml", ...BROWSER_FLAGS],
    { INIT_CWD: demo.folder },
  );
  expect([code, out], err).toEqual([0, expect.stringMatching(/0 of 3 passed.*the failure is reproducible/)]);
  const junit = await readFile(join(demo.folder, "junit.xml"), "utf8");
  expect(junit).toMatch(/<failure type="failed" message="[^"]*TypeError[^"]*POST http[^"]*: 5\d\d"/);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(demo.folder, "report.html")).href);
  expect(await page.getByText("The agent claimed success, and was wrong.").count()).toBe(3);
  for (const name of ["exception", "failed request"])
    expect(await page.getByRole("cell", { name, exact: true }).count()).toBe(3);
  expect(await page.locator("svg circle.failed").count()).toBe(3);
  expect(await page.locator("svg rect.settling").count()).toBe(3);
  expect(
    await page.locator("img").evaluateAll((all: HTMLImageElement[]) => all.map((it) => it.naturalWidth)),
  ).toContain(1280);
  const links = await page
    .locator("a[href^=http]")
    .evaluateAll((all: HTMLAnchorElement[]) => all.map((it) => it.pathname + it.search));
  // The videos show filled fields, so they wait for a reviewer.
  expect([links.length, links.filter((link) => link.includes("/video"))]).toEqual([27, []]);
  for (const link of links) expect((await demo.admin.download(`/api${link}`)).length).toBeGreaterThan(0);
});

test("a critical scenario runs five times, a single failure is a one-off, and other conditions are not compared", async () => {
  const [site, { run, folder, env }] = [
    await newSite("<button onclick='this.textContent = `Done`'>Go</button>"),
    await server.runner(),
  ];
  const scenario = { url: site.url, criticality: "critical", assertions: [{ type: "text", text: "Done" }] };
  const flaky = `if [ -e tried ]; then "$0" "$1" call browser_click '{"selector": "button"}'; else touch tried; fi`;
  const first = await run(scenario, [...LEAN, "--agent", "flaky", "--", "sh", "-c", flaky, process.execPath, AGENT]);
  expect(
    first.lines.map(({ standing }) => standing.verdict),
    first.err,
  ).toEqual([...Array(4).fill("incomplete"), "one-off"]);

  const idle = [...LEAN, "--repeat", "1", "--agent", "idle", "--", "true"];
  const [second, third] = [
    await run(scenario, idle),
    await run({ ...scenario, network: "slow-4g", locale: "de" }, idle),
  ];
  const compare = (...all: (typeof first)[]) =>
    agent(folder, ["compare", ...all.map(({ lines }) => lines[0].run.seriesId)], env);
  expect((await compare(first, second)).out).toMatch(
    /^flaky: 4 of 5 passed, median .* one-off\nidle: 0 of 1 passed, median/,
  );
  expect(await compare(first, third)).toMatchObject({
    code: 1,
    err: expect.stringContaining('locale ("en-US" and "de"), network profile ("none" and "slow-4g")'),
  });

  const newer = await run({ ...scenario, release: "2" }, idle);
  const ids = [second, newer].map(({ lines }) => lines[0].run.seriesId);
  expect((await agent(folder, ["compare", ...ids, "--by", "release"], env)).out).toMatch(
    /^idle, release 1: 0 of 1.*\nidle, release 2: 0 of 1.*\nThe rows differ in release\./,
  );
});

test("a key that cannot make the report is refused before any run", async () => {
  const [site, { run, projectId }] = [await newSite(""), await server.runner("uploader")];
  const { code, err } = await run({ url: site.url }, [...LEAN, "--report", "report.html", "--", "true"]);
  expect([code, err]).toEqual([1, expect.stringContaining("cannot make the report")]);
  expect((await server.admin.call("runs.list", { projectId })).items).toEqual([]);
});

test("a wrong scenario names its field, and nothing starts", async () => {
  const [site, { run, folder, projectId }] = [await newSite(""), await server.runner()];
  await writeFile(
    join(folder, "flow.json"),
    JSON.stringify({ version: 1, name: "f", steps: [{ action: "key", key: "{{chord}}" }] }),
  );
  const cases = [
    [{ goal: undefined }, "scenario.json: goal: is missing"],
    [{ version: 2 }, "version: must be 1"],
    [{ viewport: { width: 5, height: 600 } }, "viewport.width"],
    [{ assertions: [{ type: "url", matches: "(" }] }, "assertions[0].matches: must be a regular expression"],
    [{ asertions: [] }, '"asertions"'],
    [{ masks: ["#ok", "a[href"] }, "masks[1]: is not a CSS selector"],
    [{ goal: "Sign in as {{user}}" }, "missing parameters: user"],
  ] as const;
  for (const [wrong, cause] of cases) {
    expect(await run({ url: site.url, ...wrong }, ["--", "true"])).toMatchObject({
      code: 1,
      err: expect.stringContaining(cause),
    });
  }
  expect((await run({ url: site.url }, ["--flow", "flow.json"])).err).toContain("missing parameters: chord");
  expect((await run({ url: site.url }, [])).code).toBe(2);
  expect([site.requests, await server.admin.call("threads.list", { projectId })]).toMatchObject([0, { total: 0 }]);
});

test.each([
  [2, "sanitized"],
  [1, "pending"],
])(
  "a run that the server does not take is kept, and a file of version %i can be sent later",
  async (version, state) => {
    const [site, { run, folder, env, projectId }] = [await newSite("Done"), await server.runner()];
    const scenario = { url: site.url, assertions: [{ type: "text", text: "Done" }] };
    const full = createServer(async (request, response) => {
      const [path, body] = [request.url ?? "", await buffer(request)];
      if (path.startsWith("/api/runs.upload"))
        return void response.writeHead(409).end('{"error": {"message": "no room"}}');
      // The program that wrote version 1 sent its video with this claim.
      const isOld = version === 1 && path === "/api/assets.uploadVideo";
      const answer = await fetch(server.admin.url + path, {
        method: "POST",
        body: isOld ? JSON.stringify({ ...JSON.parse(String(body)), redaction: "sanitized" }) : body,
        headers: { authorization: `Bearer ${env.PLAYHEAD_KEY}` },
      });
      response.writeHead(answer.status).end(await answer.text());
    });
    await once(full.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => full.close().closeAllConnections());
    env.PLAYHEAD_URL = `http://127.0.0.1:${(full.address() as AddressInfo).port}`;
    const refused = await run(scenario, ["--repeat", "1", "--", "true"]);
    const [kept = ""] = (await readdir(folder)).filter((name) => name.startsWith("playhead-run-"));
    expect(refused).toMatchObject({ code: 1, err: expect.stringContaining(`playhead-agent upload ${kept}`) });
    const file = JSON.parse(await readFile(join(folder, kept), "utf8"));
    expect(file.version).toBe(2);
    if (version === 1) {
      const screenshots = file.screenshots.map(({ atMs, jpeg }) => ({ atMs, jpeg }));
      await writeFile(join(folder, kept), JSON.stringify({ ...file, version, screenshots }));
    }

    env.PLAYHEAD_URL = server.admin.url;
    for (const round of [1, 2]) {
      expect(await agent(folder, ["upload", kept], env), `round ${round}`).toMatchObject({
        code: 0,
        out: expect.stringMatching(/^passed/),
      });
    }
    expect(await server.admin.call("runs.list", { projectId })).toMatchObject({ items: [{ outcome: "passed" }] });
    const { manifest } = await server.admin.call("runs.get", { runId: file.runId });
    const screenshots = manifest.artifacts.filter(({ kind }) => kind === "screenshot");
    expect(new Set(screenshots.map(({ redaction }) => redaction))).toEqual(new Set([state]));
  },
);
