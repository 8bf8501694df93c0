import { expect, test } from "vitest";
import { replayBlanks } from "../src/model/blanks";
import { outlineOf, tabAt, urlAt } from "../src/model/outline";
import { recordingOf, replay } from "./events";

function loaded(atMs: number, windowId: string | number, href: string = `/${windowId}`) {
  return [replay(atMs, { windowId, type: 4, data: { href } }), replay(atMs, { windowId, type: 2, data: {} })];
}

function changed(atMs: number, windowId: string | number, data: object) {
  return [replay(atMs, { windowId, type: 3, data })];
}

test.each([
  ["a click", changed(2000, 1, { source: 2, type: 2 }), 1],
  ["typing", changed(2000, 1, { source: 5 }), 1],
  ["a pointer's move", changed(2000, 1, { source: 1, positions: [{ timeOffset: -100 }] }), 1],
  ["a new page", loaded(2000, 1, "/next"), 1],
  ["a mutation", changed(2000, 1, { source: 0 }), 2],
  ["a resize", changed(2000, 1, { source: 4 }), 2],
  ["a loss of focus", changed(2000, 1, { source: 2, type: 6 }), 2],
  ["a value that a script set", changed(2000, 1, { source: 5, userTriggered: false }), 2],
  ["a late report of the pointer", changed(1200, 1, { source: 1, positions: [{ timeOffset: -400 }] }), 2],
  ["a new snapshot of the same page", loaded(2000, 1), 2],
])("after %s in the tab behind, the right tab is in front", (_, events, windowId) => {
  const outline = outlineOf(recordingOf([...loaded(0, 1), ...loaded(1000, 2), ...events]));
  expect([0, 1000, 3000].map((atMs) => tabAt(outline, atMs)?.windowId)).toEqual([1, 2, windowId]);
  expect(urlAt(outline, 3000) === "/2").toBe(windowId === 2);
});

test("a tab keeps the address that it moved to without a load, and a snapshot of that leaves it behind", () => {
  const moved = replay(500, { windowId: 1, type: 5, data: { tag: "$pageview", payload: { href: "/cart" } } });
  const outline = outlineOf(recordingOf([...loaded(0, 1), moved, ...loaded(1000, 2), ...loaded(2000, 1, "/cart")]));
  expect([0, 500, 2000].map((atMs) => urlAt(outline, atMs))).toEqual(["/1", "/cart", "/2"]);
});

test("a tab that is used before its first snapshot does not borrow another's picture", () => {
  const recording = recordingOf([...loaded(0, "a"), ...changed(1000, "b", { source: 3 }), ...loaded(2000, "b")]);
  const blanks = replayBlanks(recording, outlineOf(recording));
  expect([999, 1000, 1999, 2000].filter((atMs) => blanks.at(atMs))).toEqual([1000, 1999]);
  expect(blanks.all).toMatchObject([{ fromMs: 1000, toMs: 2000, title: "No picture of this tab" }]);
});
