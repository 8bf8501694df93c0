import { describe, expect, test } from "vitest";
import { type Project, startProject } from "./harness/project";
import { bundled, listen, passTo, serveShop, setUpIn } from "./harness/site";
import { overloadAndCheck, showing, visitAndCheck } from "./harness/visit";

const FOR_THE_SHOP = "window.identify = (id) => Sentry.setUser({ id }); window.Sentry = Sentry;";

describe.each(["sentry-current", "sentry-older"])("%s", (version) => {
  async function sdkWith(heading: string, { server, key }: Project, values = {}) {
    const dsn = { "https://KEY@HOST": server.url.replace("://", `://${key}@`) };
    const setUp = await setUpIn("from-sentry.md", heading, { ...dsn, ...values });
    return bundled(`${setUp} ${FOR_THE_SHOP}`, { "@sentry/browser": version });
  }

  test("two tabs, a sign-in and a restart of the server make two sessions, which play as the pages were", async () => {
    const project = await startProject();
    const { query, sessions, refused } = project;
    const withBodies = { "maskAllText: false": "maskAllText: false, networkDetailAllowUrls: [/api/]" };
    await visitAndCheck(project, await serveShop(await sdkWith("Send everything here", project, withBodies)));
    expect(await sessions()).toHaveLength(2);
    expect(await refused("not-kept")).toBeGreaterThan(0);

    const traceId = await project.visitor
      .pages()[1]
      .evaluate<string>("Sentry.getTraceData()['sentry-trace'].slice(0, 32)");
    expect(await query("SELECT json_get_str(data, 'traceId') FROM console WHERE error_group IS NOT NULL")).toEqual([
      [traceId],
    ]);
    expect(
      await query(`SELECT count(*) > 0 FROM performance WHERE entry_type = 'trace' AND name = '${traceId}'`),
    ).toEqual([[true]]);
    expect((await query("SELECT name FROM vitals")).flat()).toContain("LCP");
  });

  test("a refusal under load does not end the replay", async () => {
    const project = await startProject();
    await overloadAndCheck(
      project,
      await serveShop(await sdkWith("Send everything here", project)),
      "replay_recording",
    );
  });

  test("nor does one that comes through a tunnel on the page's own origin", async () => {
    const project = await startProject();
    const sdk = await sdkWith("Send everything here", project, { "dsn:": `tunnel: "/tunnel", dsn:` });
    const otherwise = passTo(() => `${project.server.url}/sentry/api/1/envelope/`);
    await overloadAndCheck(project, await serveShop(sdk, { host: "localhost", otherwise }), "replay_recording");
  });

  test("errors stay with Sentry while the replays come here", async () => {
    const project = await startProject();
    let atSentry = "";
    const sentry = await listen(async (request, response) => {
      atSentry += Buffer.concat(await request.toArray());
      response.writeHead(200, { "access-control-allow-origin": "*" }).end("{}");
    });
    const sdk = await sdkWith("Send only the replays here", project, {
      "https://YOUR_SENTRY_DSN": `http://theirs@${sentry}/7`,
    });
    const page = await project.visitor.newPage();
    await page.goto(`${await serveShop(sdk)}/checkout`);
    await page.click("button");
    await expect.poll(() => project.query(showing("rgb(0, 90, 160)"))).toEqual([[true]]);
    expect(await project.query("SELECT count(*) FROM console WHERE error_group IS NOT NULL")).toEqual([[1]]);
    const [{ sessionId }] = await project.sessions();
    expect(atSentry).toContain(`"replayId":"${sessionId}"`);
    expect(atSentry).not.toContain("replay_recording");
  });
});
