import { expect, test } from "vitest";
import {
  currentSession,
  flush,
  openUntilSettled,
  prepare,
  sessionOf,
  storedKeys,
  useBrowser,
  visit,
} from "./harness/browser";
import { answer } from "./harness/http";

useBrowser();

const PASSWORD = "Tr0ub4dor&3-kiln";
const EMAIL = "ada.quill@example.com";
const FORM = `<label>Email <input id="email" type="email"></label><input id="password" type="password">
  <textarea id="note"></textarea><div id="editor" contenteditable></div><p id="greeting"></p>`;

test("what is typed never leaves the page, and neither do its echoes", async () => {
  const routes = { "/sign-in": answer("application/json", "{}") };
  const { mock, page } = await visit(FORM, { routes, config: { networkBodies: true } });
  await page.evaluate(`console.log("prefilled", "${EMAIL}")`);
  const typed = { email: EMAIL, password: PASSWORD, note: "a private note", editor: "a private draft" };
  for (const [id, value] of Object.entries(typed)) await page.fill(`#${id}`, value);
  await page.evaluate(`{
    greeting.textContent = "Welcome, " + email.value;
    greeting.dataset.markup = password.value.replace("&", "&amp;");
    console.log("signing in with", password.value, btoa("ada:" + password.value));
    history.pushState(0, "", "/?who=" + encodeURIComponent(email.value) + "#key=aB3dE5fG7hJ9kL1mN2");
    fetch("/sign-in?" + new URLSearchParams({ p: password.value }), { method: "POST", body: JSON.stringify([email.value]) });
  }`);
  await flush(page);
  expect(mock.text).not.toMatch(/Tr0ub4dor|ada\.quill|private (note|draft)|aB3dE5fG/);
  expect(mock.text).not.toContain(btoa(`ada:${PASSWORD}`));
  expect(mock.logged()).toEqual(["prefilled [redacted]", "signing in with [redacted] [redacted]"]);
  expect(mock.text).toContain(`Welcome, ${"*".repeat(EMAIL.length)}`);
  expect(mock.data("network", { phase: "request" })).toMatchObject([{ requestBody: '["[redacted]"]' }]);
  expect(mock.data("activity", { action: "input", valueMasked: true })).toHaveLength(4);
});

test("a project that records inputs still gets no password, and no field of a masked region", async () => {
  const markup = `${FORM}<div class="private"><input id="inside"></div>`;
  const { mock, page } = await visit(markup, { config: { maskInputs: false, maskSelectors: [".private"] } });
  for (const [id, value] of Object.entries({ note: "two mugs", password: PASSWORD, inside: "three bowls" }))
    await page.fill(`#${id}`, value);
  await flush(page);
  expect(mock.text).toContain("two mugs");
  expect(mock.text).not.toMatch(/Tr0ub4dor|three bowls/);
});

const REGIONS = `<p>Public words</p>
  <div class="notes"><button title="Hidden title">Hidden button</button><span id="host"></span></div>
  <div class="chat"><img src="data:,hidden-picture"> Hidden chat</div><div class="chat" id="widget"></div>
  <p id="own">Hidden by the page</p><p id="gone" data-owner="hidden-owner"></p>
  <script>
    host.attachShadow({ mode: "open" }).innerHTML = "<b>Hidden shadow</b>";
    widget.attachShadow({ mode: "open" });
  </script>`;

test("the page's selectors add to the project's, and both reach into shadow roots and later changes", async () => {
  const { mock, page } = await visit(REGIONS, {
    config: { maskSelectors: [".notes"], blockSelectors: [".chat"] },
    attributes: 'data-mask="#own" data-block="#gone"',
  });
  await page.click("button");
  await page.evaluate(`{
    host.shadowRoot.firstChild.firstChild.data = "Hidden change";
    host.shadowRoot.append("Hidden addition");
    document.querySelector("button").title = "Hidden new title";
    widget.shadowRoot.innerHTML = '<a href="/hidden-link">Hidden message</a>';
    document.body.append("Public addition");
  }`);
  await page.evaluate("widget.shadowRoot.firstChild.href = '/hidden-other-link'");
  await flush(page);
  expect(mock.text).not.toMatch(/hidden[ -]/i);
  for (const kept of ["Public words", "Public addition", "****** ********", '"tagName":"button"', "rr_width"])
    expect(mock.text).toContain(kept);
  expect(mock.data("activity", { action: "click" })).toMatchObject([{ tag: "BUTTON" }]);
});

test("rrweb's classes and editable text stay hidden, also in a form whose fields shadow its methods", async () => {
  const { mock, page } = await visit(`<form><input name="matches"><input name="closest">Public words
    <p class="rr-block">Hidden one</p><p class="rr-mask"><b>Hidden two</b></p><p contenteditable><b>Hidden three</b></form>`);
  await page.evaluate(`for (const it of document.querySelectorAll("b, .rr-block")) {
    it.firstChild.data = "Hidden change";
    it.append("Hidden addition");
  }`);
  await flush(page);
  expect(mock.text).not.toContain("Hidden");
  expect([mock.text.includes("Public words"), mock.data("replay", { type: 3 }).length]).toEqual([true, 1]);
});

test.each(["p:nonsense", '[title="open'])("the invalid mask selector %s masks all text", async (selector) => {
  const config = { maskInputs: false, maskSelectors: [selector], blockSelectors: [".chat"] };
  const { mock } = await visit(REGIONS, { config });
  expect(mock.text).not.toMatch(/Public|Hidden|hidden-picture/);
  expect(mock.segments[0].privacy).toEqual({ maskText: true, maskInputs: true, networkBodies: false });
  expect(mock.losses()).toEqual(["selectors"]);
});

test("an invalid block selector leaves out the replay and the labels", async () => {
  const { mock, page, url } = await prepare(REGIONS, { attributes: 'data-block=".chat >"' });
  await page.goto(url);
  await sessionOf(page);
  await page.click("button");
  await flush(page);
  expect(mock.data("activity", { action: "click" })).toHaveLength(1);
  expect(mock.data("replay")).toEqual([]);
  expect(mock.text).not.toMatch(/Public|Hidden/);
  expect(mock.losses()).toEqual(["selectors"]);
});

test("where the project asks for consent, nothing is recorded or stored before start()", async () => {
  const { mock, page, url } = await prepare("<button>Buy</button>", { config: { requireConsent: true } });
  await openUntilSettled(page, url);
  await page.click("button");
  await page.evaluate("playhead.identify('ada'), console.log('before'), playhead.flush()");
  expect([mock.tries, await storedKeys(page), await currentSession(page)]).toEqual([[], [], undefined]);

  await page.evaluate("playhead.start(), console.log('after')");
  await expect.poll(() => mock.snapshots().length).toBe(1);
  expect([mock.logged(), mock.distinct("subjectId")]).toEqual([["after"], ["ada"]]);
  await expect.poll(() => flush(page).then(() => mock.data("performance", { entryType: "paint" }))).not.toEqual([]);
  expect(mock.data("activity", { action: "click" })).toEqual([]);
  expect(mock.data("performance", { interactionId: expect.anything() })).toEqual([]);
});

test("where the page asks for consent, the server is not even asked for its settings", async () => {
  const { mock, page, url } = await prepare("<button>Buy</button>", { attributes: "data-require-consent" });
  await page.goto(url);
  await page.click("button");
  expect([mock.configRequests, await storedKeys(page)]).toEqual([0, []]);
  await page.evaluate("playhead.start()");
  await expect.poll(() => mock.snapshots().length).toBe(1);
});

test("Global Privacy Control holds even against start()", async () => {
  const { mock, page, url } = await prepare("<button>Buy</button>");
  await page.addInitScript("navigator.globalPrivacyControl = true");
  await page.goto(url);
  await page.evaluate("playhead.start()");
  await page.click("button");
  await flush(page);
  expect([mock.configRequests, mock.tries, await storedKeys(page)]).toEqual([0, [], []]);
});

test("stop() sends what there is and unhooks the page, and start() goes on in the same session and tab", async () => {
  const { mock, page } = await visit("<script>window.originals = [fetch, console.log, history.pushState]</script>");
  await page.evaluate("console.log('before'), playhead.stop(), console.log('between'), playhead.flush()");
  expect(await page.evaluate("[fetch, console.log, history.pushState].every((it, n) => it === originals[n])")).toBe(
    true,
  );
  await page.evaluate("playhead.start(), console.log('after')");
  await expect.poll(() => mock.snapshots().length).toBe(2);
  expect(mock.logged()).toEqual(["before", "after"]);
  expect([mock.distinct("sessionId").length, mock.distinct("tabId").length]).toEqual([1, 1]);
});

test("stop({forget: true}) sends nothing more, clears the storage and stops the other tabs", async () => {
  const { mock, page, context, url } = await visit("");
  const other = await context.newPage();
  await other.goto(url);
  await sessionOf(other);
  await page.evaluate("console.log('unsent'), playhead.stop({ forget: true }), playhead.flush()");
  await expect.poll(() => currentSession(other)).toBeUndefined();
  await other.mouse.click(5, 5);
  await expect.poll(() => Promise.all([page, other].map(storedKeys))).toEqual([[], []]);
  expect(mock.text).not.toContain("unsent");
});
