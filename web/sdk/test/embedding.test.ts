import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { flush, newContext, prepare, sessionOf, useBrowser, visit } from "./harness/browser";
import { answer, html, serve } from "./harness/http";
import { BUILT, KEY, Mock } from "./harness/mock";

useBrowser();

const built = (path: string) => readFileSync(new URL(path, BUILT), "utf8");

test("the script takes at most 45 kB, gzipped", () => {
  expect(gzipSync(built("site/playhead.js")).length).toBeLessThanOrEqual(45_000);
});

test("calls that are pushed before and after the script has loaded are run, and a bad one harms nothing", async () => {
  const { mock, page, url, errors } = await prepare("", { config: { requireConsent: true } });
  await page.addInitScript(`window.calls = window.playhead = [];
    playhead.push(["nonsense"], ["setTags", null], ["identify", "ada"], ["start"])`);
  await page.goto(url);
  await sessionOf(page);
  await page.evaluate(`playhead.push(["setTags", { one: "1" }]), calls.push(["setTags", { two: "2" }])`);
  await flush(page);
  expect(mock.segments[0].subjectId).toBe("ada");
  expect([mock.segments.findLast(({ tags }) => tags).tags, errors]).toEqual([{ one: "1", two: "2" }, []]);
});

test("the module can be imported where there is no page", async () => {
  const { init } = await import(new URL("package/index.js", BUILT).href);
  const playhead = init({ server: "http://127.0.0.1:1", key: KEY });
  playhead.identify("ada");
  expect(playhead.sessionId()).toBeUndefined();
});

test("the module records, and a page that also has the tag twice is still recorded once", async () => {
  const routes = { "/module.js": answer("text/javascript", built("package/index.js")), "/plain": "<body>" };
  const { mock, page, url } = await prepare("", { routes });
  await page.goto(`${url}/plain`);
  await page.evaluate(`import("/module.js").then(({ init }) => init({ server: "${mock.url}/", key: "${KEY}" }))`);
  await expect.poll(() => mock.snapshots().length).toBe(1);
  for (let copy = 0; copy < 2; copy++) {
    await page.evaluate(`new Promise((onload) => {
      const script = Object.assign(document.createElement("script"), { src: "${mock.url}/sdk/v1/playhead.js", onload });
      script.dataset.key = "${KEY}";
      document.head.append(script);
    })`);
  }
  await page.evaluate("console.log('once'), playhead.flush()");
  expect([mock.logged(), mock.snapshots().length, mock.configRequests]).toEqual([["once"], 1, 1]);
});

test("it breaks no rule of a strict policy with Trusted Types", async () => {
  const [mock, page] = [await Mock.start(), await (await newContext()).newPage()];
  const policy = `default-src 'none'; script-src ${mock.url}; connect-src ${mock.url}; style-src 'self'; img-src data:;
    require-trusted-types-for 'script'; trusted-types 'none'`.replace("\n", "");
  const url = await serve({
    "/": html(`<link rel="stylesheet" href="/site.css">${mock.tag()}<p>Words</p><input>`, {
      "content-security-policy": policy,
    }),
    "/site.css": answer("text/css", "p { color: teal }"),
  });
  const complaints: string[] = [];
  page.on("console", (message) => complaints.push(message.text()));
  await page.addInitScript("addEventListener('securitypolicyviolation', (it) => console.log(it.violatedDirective))");
  await page.goto(url);
  await expect.poll(() => mock.snapshots().length).toBe(1);
  for (const margin of ["1px", "2px"]) await page.evaluate(`document.querySelector("p").style.margin = "${margin}"`);
  await page.evaluate(`document.querySelector("p").style.padding = "3px"`);
  await page.fill("input", "typed");
  await flush(page);
  expect(complaints).toEqual([]);
  for (const style of ["color: teal", "2px", "3px"]) expect(mock.text).toContain(style);
});

test("a page whose values throw, or that has frozen what the SDK hooks, works as before", async () => {
  const { mock, page, errors } = await visit(`<script>Object.freeze(history); Object.freeze(console)</script>`, {
    routes: { "/ok": answer("text/plain", "fine") },
  });
  const results = await page.evaluate(`(async () => {
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    dispatchEvent(new ErrorEvent("error", { error: proxy }));
    history.pushState(0, "", "/route");
    const request = new XMLHttpRequest();
    const misuse = await Promise.try(() => request.send()).catch((error) => error.name);
    request.open("GET", "/ok", false);
    request.send();
    const { fetch: unbound } = window;
    return [misuse, request.responseText, (await unbound("/ok")).status, await fetch("http://[").catch((error) => error.name)];
  })()`);
  expect([results, errors]).toEqual([["InvalidStateError", "fine", 200, "TypeError"], []]);
  await flush(page);
  expect(mock.data("network", { phase: "finished" })).toHaveLength(2);
  expect(mock.logged()).toEqual(["Uncaught [Object]"]);
});
