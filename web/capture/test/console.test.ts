import { expect, test } from "vitest";
import { answer, coverageOf, dataOf, recordingPage, useBrowser } from "./harness";

useBrowser();

const SCRIPT = `function speak(level, ...args) { console[level](...args); }
function fail() { throw new RangeError("too far"); }`;
const PAGE = '<script src="/app.js"></script><script>console.log("before the start")</script>';
const routes = { "/app.js": answer("text/javascript", SCRIPT) };

test("the debugger gives calls with their values, previews and stack", async () => {
  const { page, url, stop, seen } = await recordingPage(PAGE, {}, routes);
  await page.evaluate(`speak("warn", "low", 3, true, null, undefined, NaN, { size: 2, inner: {} }, Symbol("s"));
    speak("log", ...Array(30).keys());
    speak("table", [{ cell: 1 }]);
    speak("info", Array(80).fill(7));
    speak("clear")`);
  await seen("console", { level: "clear" });

  const recording = await stop();
  const [warning, many, table, long, ...rest] = dataOf(recording, "console");
  expect(warning).toStrictEqual({
    level: "warning",
    source: "debugger",
    args: [
      ...["low", 3, true, null, "undefined", "NaN"],
      {
        type: "object",
        description: "Object",
        preview: { properties: { size: "2", inner: "Object" }, truncated: false },
      },
      { type: "symbol", description: "Symbol(s)", propertiesUnavailable: true },
    ],
    stackTrace: { callFrames: expect.any(Array) },
  });
  expect(warning.stackTrace.callFrames[0]).toMatchObject({
    functionName: "speak",
    url: `${url}/app.js`,
    lineNumber: 0,
  });
  expect(many.args).toEqual([...Array(20).keys()]);
  expect(table.args[0].preview.properties).toEqual({ 0: { properties: { cell: "1" }, truncated: false } });
  expect(Object.keys(long.args[0].preview.properties)).toHaveLength(50);
  expect(long.args[0].preview.truncated).toBe(true);
  expect(rest.map(({ level }) => level)).toEqual(["clear"]);
  expect(coverageOf(recording).console).toMatch(/^complete/);
});

test("an exception comes from the debugger and from the page, and a failed load from the log", async () => {
  const { page, url, stop, seen } = await recordingPage(PAGE, {}, routes);
  await page.evaluate(`setTimeout(fail); void (new Image().src = "/gone.png")`);
  await seen("console", {}, 3);

  const recording = await stop();
  expect(dataOf(recording, "console", { source: "exception" })).toStrictEqual([
    {
      level: "error",
      source: "exception",
      args: ["Uncaught", expect.stringContaining(`RangeError: too far\n    at fail (${url}/app.js:2:`)],
      stackTrace: { callFrames: [expect.objectContaining({ functionName: "fail", lineNumber: 1 })] },
    },
  ]);
  expect(dataOf(recording, "console", { source: "page-error" })).toStrictEqual([
    { level: "error", source: "page-error", args: ["Uncaught RangeError: too far"] },
  ]);
  expect(dataOf(recording, "console", { source: "network" })).toStrictEqual([
    {
      level: "error",
      source: "network",
      args: [expect.stringContaining("status of 404")],
      url: `${url}/gone.png`,
      lineNumber: null,
      stackTrace: null,
    },
  ]);
});

test("an error has the debug ids of its scripts, from a registry or from their comments", async () => {
  const [registered, commented] = [1, 2].map((digit) => `0a1b2c3d-0000-4000-8000-00000000000${digit}`);
  const scripts = {
    "/a.js": `(window._sentryDebugIds ||= {})[new Error().stack] = "${registered}";
      function pay() { throw new Error("no card"); }`,
    "/b.js": `function order() { pay(); }\n//# debugId=${commented}`,
    "/c.js": "function run() { order(); } function caught() { try { run(); } catch (error) { return error; } }",
  };
  const { page, url, stop, seen } = await recordingPage(
    Object.keys(scripts)
      .map((path) => `<script src="${path}"></script>`)
      .join(""),
    {},
    Object.fromEntries(Object.entries(scripts).map(([path, code]) => [path, answer("text/javascript", code)])),
  );
  // The page is busy for longer than an event usually waits.
  await page.evaluate("console.error(caught()); for (const end = Date.now() + 600; Date.now() < end; ) debugger;");
  await page.evaluate("console.warn(caught()); console.error('from nowhere'); setTimeout(run)");
  await seen("console", { source: "exception" });
  expect(await page.evaluate("debugger; 'not stopped'")).toBe("not stopped");

  const both = [
    { url: `${url}/a.js`, debugId: registered },
    { url: `${url}/b.js`, debugId: commented },
  ];
  const messages = dataOf(await stop(), "console", { source: expect.stringMatching(/debugger|exception/) });
  expect(messages.map(({ debugIds }) => debugIds)).toEqual([both, undefined, undefined, both]);
});

test("without a debugger, the page's hooks give calls, errors and timings", async () => {
  const { page, url, stop, seen } = await recordingPage(PAGE, { debugger: false }, routes);
  const printed = page.waitForEvent("console", (message) => message.type() === "warning");
  await page.evaluate(`speak("warn", "low", 3, null, { get trap() { speak("log", "ran"); } }, [1], fail, new TypeError("bad"));
    speak("debug", ...Array(30).keys());
    fetch("/gone").then((response) => response.text()).then(() => void document.head.append(
      Object.assign(document.createElement("script"), { text: "Promise.reject(new Error('refused'))" })))`);
  await seen("console", { source: "page-error" });
  await seen("network", {});

  const recording = await stop();
  expect(dataOf(recording, "console")).toStrictEqual([
    {
      level: "warn",
      source: "page-fallback",
      args: ["low", "3", "null", "[Object]", "[Array]", "[Function]", "TypeError: bad"],
    },
    { level: "debug", source: "page-fallback", args: [...Array(12).keys()].map(String) },
    { level: "error", source: "page-error", args: ["Uncaught (in promise) Error: refused"] },
  ]);
  expect(dataOf(recording, "network")).toStrictEqual([
    {
      phase: "timing",
      name: `${url}/gone`,
      url: `${url}/gone`,
      entryType: "resource",
      durationMs: expect.any(Number),
      startTime: expect.any(Number),
      status: 404,
    },
  ]);
  expect(coverageOf(recording)).toMatchObject({
    console: expect.stringMatching(/^partial: No debugger/),
    network: expect.stringMatching(/^partial: No debugger/),
  });
  expect((await printed).text()).toContain("low 3");
  expect(await page.evaluate("String(console.warn)")).toContain("[native code]");
});
