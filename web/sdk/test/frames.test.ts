import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { flush, replayed, useBrowser, visit } from "./harness/browser";
import { answer, serve } from "./harness/http";
import type { Mock } from "./harness/mock";

useBrowser();

const PASSWORD = "Tr0ub4dor-in-the-kiln";

/** The words of a page and of its frames, which are in brackets. */
const WORDS = `function wordsOf(node) {
  if (!node || /SCRIPT|STYLE/.test(node.nodeName)) return "";
  if (node.nodeName === "IFRAME") return "[" + wordsOf(node.contentDocument) + "]";
  return node.nodeType === 3 ? node.data.trim() : [...(node.shadowRoot ?? node).childNodes].map(wordsOf).join("");
}`;

/** Waits until the replay shows these words. */
async function expectShown(mock: Mock, page: Page, words: string) {
  const shown = () => flush(page).then(() => replayed(mock.data("replay"), WORDS));
  await expect.poll(shown).toEqual({ result: words, warnings: [] });
}

const inner = (page: Page, path: string) => page.frames().find((frame) => frame.url().endsWith(path));

test("same-origin frames are recorded with their changes, and those of other origins stay empty", async () => {
  const other = await serve({ "/": "Foreign words" });
  const routes = {
    "/outer": '<link rel="stylesheet" href="/site.css"><p>Outer</p><iframe src="/inner"></iframe>',
    "/inner": "<p>Inner</p><div id='host'></div>",
    "/site.css": answer("text/css", "p { color: teal }"),
  };
  const markup = `Top<iframe src="/outer"></iframe><iframe src="${other}/?foreign-address"></iframe>`;
  const { mock, page, errors } = await visit(markup, { routes });
  await expectShown(mock, page, "Top[Outer[Inner]][]");

  await inner(page, "/inner").evaluate(`document.querySelector("p").firstChild.data = "Changed";
    host.attachShadow({ mode: "open" }).innerHTML = "<b>Shadow</b>"`);
  await inner(page, "/outer").evaluate(`document.querySelector("p").remove(); document.body.append("Added")`);
  await expectShown(mock, page, "Top[[ChangedShadow]Added][]");
  expect(mock.text).toContain("color: teal");
  expect(mock.text).not.toMatch(/foreign/i);
  expect([mock.snapshots().length, mock.losses(), errors]).toEqual([1, [], []]);
});

test("a frame is followed when it is added, written, led elsewhere or removed", async () => {
  const [other, routes] = [await serve({ "/": "Foreign words" }), { "/second": "Second" }];
  const { mock, page, errors } = await visit("<div id='host'></div><p id='portal'>Moved</p>", { routes });
  await page.evaluate(`host.attachShadow({ mode: "open" }); window.moved = portal`);
  const steps = {
    "document.body.append((window.frame = document.createElement('iframe')), 'End')": "Moved[]End",
    "frame.contentDocument.body.append(moved)": "[Moved]End",
    "frame.contentDocument.open().write('<p>Written'), frame.contentDocument.close()": "[Written]End",
    "frame.src = '/second'": "[Second]End",
    [`frame.src = '${other}'`]: "[]End",
    "frame.srcdoc = 'Inline'": "[Inline]End",
    "frame.remove()": "End",
    "host.shadowRoot.append('Shadow')": "ShadowEnd",
  };
  for (const [step, words] of Object.entries(steps)) {
    await page.evaluate(step);
    await expectShown(mock, page, words);
  }
  expect([mock.snapshots().length, mock.losses(), errors]).toEqual([1, [], []]);
});

test("what is typed in a frame is masked, and so are its echoes in any frame", async () => {
  const routes = {
    "/form": "Form<input type='password'><textarea></textarea>",
    "/editor": "<script>document.designMode = 'on'</script><p>Hidden draft",
  };
  const { mock, page } = await visit('<iframe src="/form"></iframe><iframe src="/editor"></iframe>', { routes });
  await expectShown(mock, page, "[Form][****** *****]");
  await inner(page, "/form").fill("textarea", "Hidden note");
  await inner(page, "/form").fill("input", PASSWORD);
  await inner(page, "/editor").evaluate("document.querySelector('p').append('Hidden addition')");
  await page.evaluate(`console.log("${PASSWORD}"); frames[0].document.body.append("Echo ${PASSWORD}")`);
  await flush(page);

  expect(mock.text).not.toMatch(/Hidden|Tr0ub4dor/);
  expect(mock.text).toContain(`Echo ${"*".repeat(PASSWORD.length)}`);
  expect(mock.logged()).toEqual(["[redacted]"]);
  expect(mock.data("replay").map(({ data }) => data.text)).toContain("****** ****");
});

test("selectors hold within a frame, and a frame in a masked or blocked region stays empty", async () => {
  const routes = {
    "/regions": `Public<p class="notes" title="Hidden title">Hidden</p><div class="chat">Hidden chat</div>
      <div class="notes" id="host"></div><script>host.attachShadow({ mode: "open" }).append("Hidden")</script>`,
    "/private": "Hidden page",
  };
  const around = ["notes", "chat", "rr-mask", "rr-block"].map(
    (name) => `<p class="${name}"><iframe src="/private"></iframe></p>`,
  );
  const markup = `<iframe src="/regions"></iframe><iframe class="notes" srcdoc="Hidden markup"></iframe>${around.join("")}`;
  const { mock, page } = await visit(markup, {
    routes,
    config: { maskSelectors: [".notes"], blockSelectors: [".chat"] },
  });
  await expectShown(mock, page, "[Public************][][][]");
  for (const frame of page.frames().slice(1)) {
    await frame.evaluate(`for (const it of document.querySelectorAll(".notes, .chat, body:not(:has(p))")) {
      it.title = "Hidden new title";
      it.append("Hidden addition");
    }`);
  }
  await page.evaluate("document.querySelector('[srcdoc]').srcdoc = 'Hidden new markup'");
  await flush(page);

  expect(mock.text).not.toContain("Hidden");
  expect(mock.text).toContain("****** ********");
});

test("a frame is no longer recorded once a region around it is masked", async () => {
  const config = { maskInputs: false, maskSelectors: [".notes"] };
  const { mock, page } = await visit("<main>Top<iframe srcdoc='Public<input>'></iframe></main>", { config });
  await expectShown(mock, page, "Top[Public]");
  await page.evaluate(
    `frames[0].document.body.append("Hidden addition"); document.querySelector("main").className = "notes"`,
  );
  await page.frames()[1].fill("input", "Hidden value");

  await expectShown(mock, page, "***[]");
  expect(mock.text).not.toContain("Hidden");
});

test("masking all text covers a large frame, and one that is too large is left out and said to be", async () => {
  const rows = (count: number) => "<p title='Row'>Row".repeat(count);
  const markup = '<iframe src="/large"></iframe><iframe src="/huge"></iframe>';
  const { mock, page } = await visit(markup, {
    routes: { "/large": rows(1500), "/huge": rows(5000) },
    attributes: "data-mask-text",
  });

  await expectShown(mock, page, `[${"***".repeat(1500)}][]`);
  expect(mock.text).not.toContain("Row");
  await expect.poll(() => flush(page).then(() => mock.losses())).toEqual(["replay-frame"]);
});
