import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { type Project, startProject } from "./harness/project";
import { bundled, listen, passTo, serveShop, setUpIn } from "./harness/site";
import { overloadAndCheck, showing, visitAndCheck } from "./harness/visit";

const FOR_THE_SHOP = "window.identify = (id) => posthog.identify(id); window.posthog = posthog;";

describe.each(["posthog-current", "posthog-older"])("%s", (version) => {
  async function shopWith(heading: string, { server, key }: Project, values = {}) {
    const setUp = await setUpIn("from-posthog.md", heading, { "https://HOST": server.url, KEY: key, ...values });
    const extras = `import "posthog-js/dist/posthog-recorder"; import "posthog-js/dist/exception-autocapture";`;
    return serveShop(await bundled(`${setUp} ${extras} ${FOR_THE_SHOP}`, { "posthog-js": version }));
  }

  test("two tabs, a sign-in and a restart of the server make one session, which plays as the page was", async () => {
    const project = await startProject();
    const url = await shopWith("Send everything here", project, {
      "{ api_host": "{ capture_exceptions: true, api_host",
    });
    await visitAndCheck(project, url);
    expect((await project.sessions()).map(({ tabCount }) => tabCount)).toEqual([2]);
    expect(await project.query("SELECT source FROM console WHERE is_duplicate")).toEqual([["page-error"]]);
    expect(await project.refused("not-kept")).toBeGreaterThan(0);

    const device = await project.visitor.pages()[0].evaluate<string>("posthog.get_property('$device_id')");
    expect(await project.sessions(device)).toHaveLength(1);
  });

  test("a snapshot that the server has no room for comes again", async () => {
    const project = await startProject();
    await overloadAndCheck(project, await shopWith("Send everything here", project), "/s/");
  });

  test("the project's settings steer the SDK", async () => {
    const project = await startProject();
    const { server, projectId, visitor, query } = project;
    await server.admin.call("recorder.set", { projectId, requireConsent: true, maskSelectors: ["h1"] });
    const page = await visitor.newPage();
    await page.goto(`${await shopWith("Send everything here", project)}/checkout`);
    await page.click("h1");
    await expect.poll(() => page.evaluate("posthog.sessionRecording.status")).toBe("disabled");
    await page.evaluate("posthog.startSessionRecording({ sampling: true })");
    await page.click("h1");
    await expect.poll(() => query(showing("Pay"))).toEqual([[true]]);
    expect(await query(showing("Checkout"))).toEqual([[false]]);
  });

  test("flags and events stay with PostHog while the replays come here", async () => {
    const project = await startProject();
    const { server, key, visitor, query, sessions } = project;
    const [paths, events] = [new Set<string>(), new Set<string>()];
    const flags = { "new-cart": { key: "new-cart", enabled: true } };
    const posthog = await listen(async (request, response) => {
      const [path, body] = [request.url.split("?")[0], Buffer.concat(await request.toArray())];
      paths.add(path);
      if (path === "/e/" && body[0] === 0x1f) {
        const sent = JSON.parse(gunzipSync(body).toString());
        [sent.batch ?? sent].flat().forEach(({ event }) => events.add(event));
      }
      const settings = { flags, sessionRecording: { endpoint: "/s/" }, supportedCompression: ["gzip-js"] };
      response
        .writeHead(path.endsWith(".js") ? 404 : 200, { "access-control-allow-origin": "*" })
        .end(JSON.stringify(settings));
    });
    const toEither = (path: string) =>
      path.startsWith("/s/") ? `${server.url}/posthog${path}&key=${key}` : `http://${posthog}${path}`;
    const host = version === "posthog-older" ? await listen(passTo(toEither)) : posthog;

    const page = await visitor.newPage();
    await page.goto(
      await shopWith("Send only the replays here", project, { "https://us.i.posthog.com": `http://${host}` }),
    );
    await expect.poll(() => page.evaluate("posthog.isFeatureEnabled('new-cart')")).toBe(true);
    await page.click("button");
    await expect.poll(() => query(showing("Welcome back"))).toEqual([[true]]);
    await expect.poll(() => [...events]).toContain("$identify");
    expect(paths).not.toContain("/s/");
    const sessionId = await page.evaluate("posthog.get_session_id()");
    expect(await sessions("customer-17")).toMatchObject([{ sessionId, hasSubject: true }]);
  });
});

test("a script that the app has not bundled is left to PostHog's host", async () => {
  const { server } = await startProject();
  const answer = await fetch(`${server.url}/posthog/static/lazy-recorder.js?v=1`, { redirect: "manual" });
  expect(answer.headers.get("location")).toBe("https://us-assets.i.posthog.com/static/lazy-recorder.js?v=1");
});
