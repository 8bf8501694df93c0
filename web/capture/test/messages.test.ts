import { expect, test } from "vitest";
import { receiveFromPage } from "../src";
import { coverageOf, dataOf } from "./harness";
import { newSession, PAGE_URL } from "./sessions";

function received(message, options = {}) {
  const session = newSession(options);
  receiveFromPage(session, typeof message === "string" ? message : JSON.stringify({ time: 0, ...message }), PAGE_URL);
  return session.finish();
}

test.each([
  ["no object", "null"],
  ["an unknown channel", { type: "constructor", data: {} }],
  ["no data", { type: "activity" }],
  ["no time", { type: "activity", time: "soon", data: { action: "visibility", state: "hidden" } }],
  ["an annotation", { type: "activity", data: { action: "annotation", body: "Approved" } }],
  ["a loading phase", { type: "activity", data: { action: "loading", phase: "load", url: PAGE_URL } }],
  ["a field of the wrong type", { type: "activity", data: { action: "navigation", url: 5 } }],
  ["the debugger's message", { type: "console", data: { source: "debugger", level: "log", args: [] } }],
  ["the debugger's request", { type: "network", data: { phase: "request", requestId: "1", url: PAGE_URL } }],
  ["an unknown rrweb type", { type: "replay", data: { type: 7, data: {} } }],
  ["a snapshot without a node", { type: "replay", data: { type: 2, data: {} } }],
  ["too much text", { type: "activity", data: { action: "navigation", url: "a".repeat(7 * 2 ** 20) } }],
])("a message with %s is left out, and that is said", (_, message) => {
  const recording = received(message);

  expect(recording.events).toEqual([]);
  expect(coverageOf(recording).capture).toContain("malformed");
});

test("a page cannot add fields, lengthen them or lift the privacy options", () => {
  const input = { action: "input", tag: "T".repeat(50), inputType: "change" };
  const data = { ...input, label: "Town", valueMasked: false, value: "Ayr", valueTruncated: false, extra: 1 };

  expect(dataOf(received({ type: "activity", data }, { privacy: { maskText: true } }), "activity")).toStrictEqual([
    { ...input, tag: "T".repeat(30), valueMasked: true },
  ]);
});
