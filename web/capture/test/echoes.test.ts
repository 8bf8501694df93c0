import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { receiveFromPage, Session } from "../src";
import { coverageOf, dataOf } from "./harness";
import { logged, newSession, PAGE_URL, snapshot } from "./sessions";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const PASSWORD = 'Sümmer "2024" <a&b>+%41!';
const base64 = (text) => Buffer.from(text).toString("base64");
const beginningsOf = (value) => [...value].map((_, index) => value.slice(0, index + 1));
const logsOf = (recording) => dataOf(recording, "console").map(({ args }) => args[0]);

function tell(session, value, rule, isFinished = true) {
  const message = { type: "field-values", time: 0, data: [{ value, rule, isFinished }] };
  receiveFromPage(session, JSON.stringify(message), PAGE_URL);
}

/** What is left of a message, once a field has held that value. */
function echoed(message, value, rule = "password") {
  const session = newSession();
  tell(session, value, rule);
  session.add("console", logged(message));
  return logsOf(session.finish())[0];
}

function memory() {
  const saved = { state: undefined, events: [] };
  const written = [];
  const copy = (value) => JSON.parse(written[written.push(JSON.stringify(value)) - 1]);
  const store = {
    appendEvent: (event) => void saved.events.push(copy(event)),
    replaceEvent: (position, event) => void (saved.events[position] = copy(event)),
    saveState: (state) => void (saved.state = copy(state)),
  };
  return { saved, store, written };
}

describe("a masked value", () => {
  const form = (text) => new URLSearchParams({ q: text }).toString().slice(2);
  const json = (text) => JSON.stringify(text).slice(1, -1);
  const each = (spell) => [...PASSWORD].map((it) => spell(it.charCodeAt(0))).join("");

  test.each([
    ["plain", PASSWORD],
    ["escaped for JSON", json(PASSWORD)],
    ["escaped for JSON twice", json(json(PASSWORD))],
    ["in \\u escapes", each((code) => `\\u${code.toString(16).padStart(4, "0")}`)],
    ["percent-encoded", encodeURIComponent(PASSWORD)],
    ["percent-encoded in lower case", encodeURIComponent(PASSWORD).replace(/%../g, (it) => it.toLowerCase())],
    ["in a form", form(PASSWORD)],
    ["in a form in a parameter", encodeURIComponent(form(PASSWORD))],
    ["as JSON in a form", form(json(PASSWORD))],
    ["with named references", "S&uuml;mmer &quot;2024&quot; &lt;a&amp;b&gt;+%41&excl;"],
    ["with numbered references", each((code) => (code % 2 ? `&#${code};` : `&#x${code.toString(16)};`))],
  ])("goes %s", (_, spelling) => {
    expect(echoed(`/s?q2=${spelling}&page=2`, PASSWORD)).toBe("/s?q2=[redacted]&page=2");
  });

  test.each(["", "a", "ab", '{"user":"'])("goes from base64 after %j, and the rest stays", (before) => {
    const [masked, inUrl] = [(it) => it, encodeURIComponent].map((spell) =>
      echoed(spell(base64(`${before}${PASSWORD} on plan gold`)), PASSWORD),
    );

    expect(atob(masked)).toBe(`${before}[redacted] on plan gold`);
    expect(decodeURIComponent(inUrl)).toBe(masked);
  });

  test("goes from base64 that is no text", () => {
    const blob = Buffer.concat([Buffer.of(0, 255), Buffer.from(PASSWORD), Buffer.of(0)]).toString("base64url");

    expect(echoed(blob, PASSWORD)).toMatch(/^[\w-]{3}\[redacted\][\w-]{1,3}$/);
  });

  test.each([
    ["password", "sunflower", "a sunflower, sunflowers", "a [redacted], sunflowers"],
    ["password", "Summer2024!", "typed Summer20…", "typed [redacted]…"],
    ["password", "Summer2024!", "…r2024! it was", "…[redacted] it was"],
    ["one-time-code", "482913", '{"c": 482913, "t": 0.482913}', '{"c": "[redacted]", "t": 0.482913}'],
    ["one-time-code", "482913", 482913, "[redacted]"],
    ["card", "4242 4242 4242 4242", "n=4242424242424242", "n=[redacted]"],
    ["name", "Marta Kowalczyk", "Hello Marta, of the Kowalczyk farm", "Hello [redacted], of the [redacted] farm"],
    ["name", "Marta Kowalczyk", "shared with Marta Nowak today", "shared with [redacted] today"],
    ["name", "Ana de Souza", "Olá Ana, de novo na Análise", "Olá [redacted], de novo na Análise"],
    ["name", "marta kowalczyk", "Hello marta kowalczyk", "Hello [redacted]"],
    ["bare-name", "Spring Catalogue", "Catalogue: Spring Catalogue", "Catalogue: [redacted]"],
    ["name", "田中", "ようこそ田中さん", "ようこそ[redacted]さん"],
    [
      "hidden-field",
      "9f3c2a7d41b8e605",
      { "9f3c2a7d41b8e605": "?t=9f3c2a7d41b8e605" },
      { "9f3c2a7d41b8e605": "?t=[redacted]" },
    ],
    ["token", "k7".repeat(3000), `sent ${"k7".repeat(3000)} twice`, "sent [redacted] twice"],
  ])("of the rule %s goes from a message (%#)", (rule, value, message, masked) => {
    expect(echoed(message, value, rule)).toEqual(masked);
  });

  test.each([
    ["password", "abc1"],
    ["password", "welcome"],
    ["password", "undefined"],
    ["card-detail", "12/34"],
    ["hidden-field", "checkout-step-two"],
    ["hidden-field", "3b241101-e2bb-4255-8caf-4136c566a962"],
    ["name", "invoices"],
    ["bare-name", "Run the tests"],
    ["name", "Release 12"],
    ["address", "Lisbon"],
  ])("that is short or common does not echo: %s %s", (rule, value) => {
    expect(echoed(`see ${value} here`, value, rule)).toBe(`see ${value} here`);
  });

  test("leaves page text its length, and leaves styles, an event's own words and the origin", () => {
    const session = newSession({ url: "https://debugger.example/debugger" });
    const sheet = { id: 2, tagName: "style", childNodes: [{ id: 3, textContent: ".debugger { top: 0 }" }] };
    const attributes = { class: "debugger", href: "/s?q=debugger", title: "debugger" };
    const link = { id: 4, tagName: "a", attributes, childNodes: [{ id: 5, textContent: "Not debugger!" }] };
    session.add("replay", snapshot({ id: 1, childNodes: [sheet, link] }));
    session.add("console", logged("debugger"));
    session.noteField({ value: "debugger", rule: "password", isFinished: true });

    const recording = session.finish();
    expect(recording.url).toBe("https://debugger.example/[redacted]");
    expect(dataOf(recording, "console")).toEqual([logged("[redacted]")]);
    expect(dataOf(recording, "replay")[0].data.node.childNodes).toMatchObject([
      { childNodes: [{ textContent: ".debugger { top: 0 }" }] },
      {
        attributes: { class: "debugger", href: "/s?q=[redacted]", title: "********" },
        childNodes: [{ textContent: "Not ********!" }],
      },
    ]);
  });
});

describe("typing", () => {
  /** The debugger's word of each keystroke comes first. */
  function typed(values, rule) {
    const { store, written } = memory();
    const session = newSession({}, store);
    for (const value of values) {
      session.addFromDebugger("console", logged(value));
      vi.advanceTimersByTime(50);
      tell(session, value, rule, false);
      vi.advanceTimersByTime(1000);
    }
    return { session, written };
  }

  test("loses its telling beginnings before a store sees them, and a plain word stays", () => {
    const { session, written } = typed(beginningsOf("Summer2024!"), "password");

    expect(logsOf(session.finish())).toEqual([...beginningsOf("Summer2"), ...Array(4).fill("[redacted]")]);
    expect(written.join()).not.toContain("Summer20");
  });

  test("a value that is deleted again echoes, and the steps of deleting it do not", () => {
    const { session } = typed([...beginningsOf("sunflower"), ...beginningsOf("sunflowe").reverse(), ""], "password");

    expect(logsOf(session.finish()).filter((text) => text.length > 7)).toEqual(["sunflowe", "[redacted]", "sunflowe"]);
  });

  test("the beginnings of an address that is typed into a search box go, and its other words stay", () => {
    const { session } = typed(["from", "from marta.kow", "from marta.kow@exam"], undefined);
    tell(session, "from marta.kow@example.com", undefined);

    expect(logsOf(session.finish())).toEqual(["from", "from [redacted]", "from [redacted]"]);
  });

  test("in a pause is noted", () => {
    const session = newSession();
    session.pause();
    tell(session, "Summer2024!", "password");
    session.resume();
    session.add("console", logged("Summer2024!"));

    expect(logsOf(session.finish())).toEqual(["[redacted]"]);
  });
});

describe("an echo that came first", () => {
  test("is replaced in the store while the session runs", () => {
    const { saved, store } = memory();
    const session = newSession({}, store);
    for (const text of ["ready", "got 9f3c2a7d41b8e605"]) session.add("console", logged(text));
    vi.advanceTimersByTime(5000);
    session.add("network", { phase: "request", requestHeaders: { authorization: "Bearer 9f3c2a7d41b8e605" } });
    vi.advanceTimersByTime(1000);

    expect(logsOf(saved)).toEqual(["ready", "got [redacted]"]);
    expect(JSON.stringify(saved)).not.toContain("9f3c2a7d");
  });

  test("goes after a restart, by what the host remembers", () => {
    const { saved, store } = memory();
    const first = newSession({}, store);
    first.add("console", logged("before Summer2024!"));
    tell(first, "Summer2024!", "password");
    vi.clearAllTimers();

    const second = new Session(structuredClone(saved), store, structuredClone(first.secrets.known));
    second.add("console", logged("after Summer2024!"));
    second.end();
    expect(logsOf(saved)).toEqual(["before [redacted]", "after [redacted]"]);
  });

  test("does not make the recording outgrow its limit", () => {
    const session = newSession({ limits: { maxBytes: 1000 } });
    session.add("console", logged("482913 ".repeat(120)));
    tell(session, "482913", "one-time-code");

    const { events } = session.finish();
    expect(JSON.stringify(events).length).toBeLessThanOrEqual(1000);
    expect(logsOf({ events })[0]).toMatch(/^(\[redacted\] )+(\*{6} )+$/);
  });
});

test("a flood of tokens is masked, fills a bounded memory, and leaves room for a password", () => {
  const session = newSession();
  const tokens = Array.from({ length: 12_000 }, (_, index) => `?token=flood-${index}-x9`);
  session.add("console", logged(tokens.join(" ")));
  tell(session, "Summer2024!", "password");
  session.add("console", logged("Summer2024!"));

  const recording = session.finish();
  expect(session.secrets.known).toHaveLength(10_001);
  expect(JSON.stringify(recording)).not.toMatch(/flood|Summer/);
  expect(coverageOf(recording).capture).toContain("some echoes may be left");
});

// A search that is not linear would not finish these.
test.each(["a", "aaaaaaa1", "%61", "%2561\\\\&amp;amp;", "YWFh", "aaaaaa…", "aA/"])(
  "a megabyte of %j is searched for values that nearly match",
  (piece) => {
    const session = newSession();
    for (const value of beginningsOf(`${"a".repeat(200)}!`)) tell(session, `${value}b`, "password");
    const textContent = piece.repeat(2 ** 20 / piece.length);
    session.add("replay", snapshot({ id: 1, textContent }));

    expect(dataOf(session.finish(), "replay")[0].data.node.textContent).toHaveLength(textContent.length);
  },
);
