import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ACCOUNT } from "@playhead/shop";
import { coloursOf, framesOf, launchChromium, type Place } from "@playhead/testing";
import { expect, onTestFinished, test } from "vitest";
import { AGENT, newShop, newSite, pathOf, scripted, useServer } from "./harness";

const server = useServer();
const SIGN_IN = `await signIn(${JSON.stringify(ACCOUNT)});`;
const LEAN = ["--without", "video", "profile"];

test("an agent that claims success and fails the assertions is failed, with all its evidence", async () => {
  const [shop, { once, folder }] = [await newShop(), await server.runner("uploader")];
  const assertions = [
    { type: "url", equals: "/products" },
    { type: "text", text: "Morning mug" },
    { type: "element", selector: { testId: "cart-count" }, equals: "1" },
    { type: "http", url: "/orders/1001", contains: "Your order" },
    { type: "json", title: "One <order>", url: "/api/state", pointer: "/orders", length: 1 },
  ];
  const code = `${SIGN_IN}
    await call("browser_snapshot");
    await call("browser_click", { selector: { testId: "add-mug" } });
    for (const _ of [1, 2]) await call("browser_click", { selector: "#buy", timeoutMs: 100 });
    await call("browser_navigate", { url: "http://127.0.0.1:9/" });
    await call("run_report", { type: "approval", state: "start", text: "May I pay?" });
    await new Promise((resolve) => setTimeout(resolve, 300));
    await call("run_report", { type: "approval", state: "end" });
    say({ type: "reasoning", text: "unspoken one" });
    say({ type: "message", text: "<thinking>unspoken two</thinking>I typed ${ACCOUNT.password}", thinking: "unspoken three" });
    say({ type: "claim", success: true, text: process.env.PLAYHEAD_KEY ? "I have the key" : process.env.PLAYHEAD_AGENT_GOAL });`;
  const flags = ["--junit", "junit.xml", "--subject", "customer-7", "--tag", "team=checkout"];
  const goal = `Buy a mug with ${ACCOUNT.password}`;
  const result = await once({ url: shop.url, goal, assertions }, [...flags, ...scripted(code)]);
  const { run, manifest, recording, of } = result;

  expect(result.code).toBe(1);
  expect(run).toMatchObject({
    outcome: "failed",
    claim: "success",
    ending: "finished",
    level: "perception",
    tags: { team: "checkout" },
  });
  expect(run.claimText).toBe("Buy a mug with [redacted]");
  expect(result.assertions.map(({ status }) => status)).toEqual(["passed", "passed", "passed", "passed", "failed"]);
  expect(of("step").map(({ step }) => Object(step).status)).toEqual([
    ...Array(4).fill("passed"),
    ...Array(3).fill("failed"),
  ]);
  expect([of("tool").length, of("message"), of("policy")]).toMatchObject([
    8,
    [{ text: "I typed [redacted]" }],
    [{ allowed: false }],
  ]);
  expect(run.time.approval).toBeGreaterThanOrEqual(300);
  for (const part of ["startup", "navigation", "settling", "retry", "agent"] as const)
    expect(run.time[part], part).toBeGreaterThan(0);
  expect(run.time.intervention).toBe("unsupported");
  const parts = Object.values(run.time).filter((ms) => typeof ms === "number");
  expect(parts.reduce((sum, ms) => sum + ms) - Number(run.time.startup)).toBeCloseTo(
    Number(run.goalToVerificationMs),
    -1,
  );
  expect(run.runMs).toBeGreaterThan(recording.durationMs);

  expect(manifest.missing).toEqual([]);
  const screenshots = manifest.artifacts.filter(({ kind }) => kind === "screenshot");
  expect(screenshots.filter(({ redaction }) => redaction === "sanitized").length).toBeGreaterThan(
    screenshots.length / 2,
  );
  await server.admin.call("assets.approveAll", { threadId: run.threadId });
  for (const { id, kind, url, sha256, redaction } of manifest.artifacts) {
    const content = await server.admin.download(url);
    expect(createHash("sha256").update(content).digest("hex"), id).toBe(sha256);
    if (kind !== "screenshot") expect(redaction, id).toBe(kind === "video" ? "pending" : "sanitized");
    for (const secret of [ACCOUNT.password, ACCOUNT.email, "unspoken"])
      expect(content.includes(secret), `${secret} in ${id}`).toBe(false);
  }
  const junit = await readFile(join(folder, "junit.xml"), "utf8");
  expect(junit).toMatch(/tests="1" failures="1".*<failure type="failed" message="One &#60;order&#62;: failed/s);
  expect(await server.admin.call("recordings.search", { subjectId: "customer-7" })).toMatchObject({
    items: [{ id: run.id }],
  });
});

test("a button that moves just after an input leaves CLS as it was, and is a displacement and a misclick", async () => {
  const [shop, { once }] = [await newShop(), await server.runner()];
  const code = (ticksFirst: boolean) => `${SIGN_IN}
    await call("browser_navigate", { url: "/cart" });
    await call("browser_wait", { selector: { testId: "offer" } });
    const [x, y, width, height] = /checkout.*box=([\\d,]+)\\]/.exec(await call("browser_snapshot", { boxes: true }))[1].split(",").map(Number);
    if (${ticksFirst}) await call("browser_click", { selector: { testId: "gift" } });
    await call("browser_click", { x: x + width / 2, y: y + height / 2 });`;
  const scenario = { url: shop.url, assertions: [{ type: "url", contains: "/checkout" }] };
  const calm = await once(scenario, [...LEAN, ...scripted(code(false))]);
  const moved = await once(scenario, [...LEAN, ...scripted(code(true))]);

  expect([calm.code, calm.run]).toMatchObject([0, { outcome: "passed", misclicks: 0, displacedTargets: 0 }]);
  expect(moved.run).toMatchObject({ outcome: "failed", misclicks: 1, displacedTargets: 1 });
  expect(moved.run.targetDisplacementPx).toBeGreaterThan(60);
  const pushed = moved.shifts.at(-1);
  expect(pushed).toMatchObject({
    countsForCls: false,
    trigger: "input",
    step: 5,
    element: expect.stringContaining("checkout"),
  });
  expect(Number(pushed?.after?.y) - Number(pushed?.before?.y)).toBeCloseTo(
    Number(moved.run.targetDisplacementPx),
    -0.5,
  );
  const ids = moved.manifest.artifacts.map(({ id }) => id);
  expect(ids).toEqual(expect.arrayContaining([pushed?.screenshotBefore, pushed?.screenshotAfter]));
  // Each run's CLS is that of the late banner, and of nothing after it.
  for (const { run, shifts } of [calm, moved]) {
    const counted = shifts.filter(({ countsForCls }) => countsForCls);
    expect(counted.at(-1)).toMatchObject({ trigger: "response", triggerUrl: `${shop.url}/api/offer` });
    expect(run.cls).toBeLessThanOrEqual(counted.reduce((sum, { value }) => sum + value, 0) + 1e-9);
  }
  expect(moved.run.cls).toBeCloseTo(Number(calm.run.cls), 3);
  expect(moved.run.actionWindowShift).toBeGreaterThanOrEqual(Number(pushed?.value));
});

test("CLS agrees with web-vitals, and what CDP hides is unsupported", async () => {
  const [shop, { once }] = [await newShop(1500), await server.runner()];
  const command = ["--cdp", "--", process.execPath, pathOf("agents/cdp.js"), ACCOUNT.email, ACCOUNT.password];
  const { run, of, code } = await once({ url: shop.url }, [...LEAN, ...command]);
  expect(run.cls).toBeGreaterThan(0.01);
  expect(run.cls).toBeCloseTo(Number(String(of("message")[0]?.text).slice("CLS ".length)), 6);
  expect([code, run]).toMatchObject([1, { outcome: "unverified", claim: null, level: "replay", stepCount: 6 }]);
  expect([run.misclicks, run.targetDisplacementPx, run.time.settling]).toEqual(Array(3).fill("unsupported"));
});

test("an agent on CDP answers dialogs itself, and one that it leaves open does not stop the checks", async () => {
  const html = "<button onclick='this.textContent = confirm(`Sure?`) ? `Deleted` : `Kept`'>Delete</button>";
  const [site, { once }] = [await newSite(html), await server.runner()];
  const scenario = { url: site.url, assertions: [{ type: "text", text: "Deleted" }] };
  const { run } = await once(scenario, [...LEAN, "--cdp", "--", process.execPath, pathOf("agents/confirming.js")]);
  expect(run).toMatchObject({ ending: "finished", outcome: "passed" });
});

test.each([
  [
    "hangs",
    scripted("await call('browser_click', { selector: 'button' }); setInterval(() => {}, 1000);"),
    "timedOut",
    "passed",
  ],
  [
    "crashes",
    scripted("await call('browser_click', { selector: 'button' }); process.kill(process.pid, 'SIGKILL');"),
    "crashed",
    "passed",
  ],
  [
    "is interrupted",
    scripted(
      "await call('browser_click', { selector: 'button' }); process.kill(process.ppid, 'SIGINT'); setInterval(() => {}, 1000);",
    ),
    "interrupted",
    "passed",
  ],
  ["does not exist", ["--", "no-such-agent"], "crashed", "failed"],
])("an agent that %s still gives a run", async (_, command, ending, outcome) => {
  const [site, { once }] = [
    await newSite("<button onclick='this.textContent = `Done`'>Go</button>"),
    await server.runner(),
  ];
  const scenario = {
    url: site.url,
    timeoutMs: ending === "timedOut" ? 15_000 : 100_000,
    assertions: [{ type: "text", text: "Done" }],
  };
  const { run, manifest } = await once(scenario, [...LEAN, ...command]);
  expect(run).toMatchObject({ ending, outcome });
  expect(manifest.artifacts.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(["dom", "screenshot", "assertions"]),
  );
});

test("an agent on standard input and output gets the run's tools, and a key that is no key is not stored", async () => {
  const [site, { once }] = [await newSite("<input>"), await server.runner()];
  const { of, recording } = await once({ url: site.url }, [
    ...LEAN,
    "--",
    process.execPath,
    pathOf("agents/stdio.js"),
    AGENT,
  ]);
  expect(of("step").map(({ step }) => step)).toMatchObject([{ pressed: "Tab" }, { status: "failed" }]);
  expect(JSON.stringify(recording)).not.toContain("opensesame");
});

test("a masked region is black in the screenshots and the video, and its text is in no artifact", async () => {
  const html = `<body style="margin: 0; background: lime"><x-card></x-card>
    <div class="private" style="height: 200px; background: red !important"><button>Balance of Quentin</button></div>
    <script>
      const root = document.querySelector("x-card").attachShadow({ mode: "open" });
      root.innerHTML = '<div class="private" style="height: 100px; color: red">Inner Quentin</div>';
      root.adoptedStyleSheets = [];
    </script>`;
  const [site, { once }] = [await newSite(html), await server.runner()];
  // A shell's agent, with the stdio tools of the run.
  const click = `"$0" "$1" call browser_snapshot && "$0" "$1" call browser_click '{"selector": "button"}'`;
  const { manifest, run } = await once({ url: site.url, masks: [".private"] }, [
    "--",
    "sh",
    "-c",
    click,
    process.execPath,
    AGENT,
  ]);
  expect(run).toMatchObject({ ending: "finished", stepCount: 1 });
  await server.admin.call("assets.approveAll", { threadId: run.threadId });

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.url);
  const places = [50, 200, 500].map((y): Place => [600 / 1280, y / 720]);
  const pictures = manifest.artifacts.filter(({ kind }) => kind === "screenshot" || kind === "video");
  expect(new Set(pictures.map(({ kind }) => kind)).size).toBe(2);
  for (const artifact of manifest.artifacts) {
    const content = await server.admin.download(artifact.url);
    expect(content.includes("Quentin"), artifact.id).toBe(false);
    if (!pictures.includes(artifact)) continue;
    const frames =
      artifact.kind === "video"
        ? (await framesOf(page, content, places)).map(({ colours }) => colours)
        : [await coloursOf(page, content, places)];
    expect(frames.length, artifact.id).toBeGreaterThan(0);
    for (const colours of frames) expect(colours, artifact.id).toEqual(["black", "black", "lime"]);
  }
});

test("what an agent types is in no artifact, however the page or the agent repeats it", async () => {
  const html = `<form action="/next"><input type="password" name="q2"><label>Full name <input name="q3"></label></form>
    <script>document.write("<p>Got " + location.search + "</p>"); console.log(btoa(location.search))</script>`;
  const [site, { once }] = [await newSite(html), await server.runner()];
  const code = `await call("browser_fill", { selector: "[name=q2]", text: "Summer 2024!" });
    await call("browser_fill", { selector: "[name=q3]", text: "Ilse Vandermolen" });
    await call("browser_navigate", { url: "/next?q2=Summer+2024%21&q3=Ilse+Vandermolen&step=2" });
    await call("browser_snapshot");
    say({ type: "claim", success: true, text: "Sent Summer+2024%21 for Vandermolen" });`;
  const scenario = {
    url: site.url,
    goal: "Sign up Ilse Vandermolen",
    assertions: [{ type: "url", contains: "/next" }],
  };
  const { manifest, run, recording } = await once(scenario, [...LEAN, ...scripted(code)]);
  await server.admin.call("assets.approveAll", { threadId: run.threadId });

  expect(run).toMatchObject({ outcome: "passed", claimText: "Sent [redacted] for [redacted]" });
  expect(JSON.stringify(recording)).toContain("/next?q2=[redacted]&q3=[redacted]&step=2");
  expect(JSON.stringify(recording)).toContain(btoa("?q2=[redacted]&q3=[redacted]&step=2").replace(/=+$/, ""));
  for (const { id, url } of manifest.artifacts)
    expect((await server.admin.download(url)).toString(), id).not.toMatch(/Summer|Vandermolen/);
});
