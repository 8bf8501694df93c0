import { expect, test } from "vitest";
import { consoleMessage, stackOf } from "../src/model/console";
import { formatTime, prettyJson } from "../src/model/format";
import { splitAtMarkers } from "../src/model/redaction";

test.each([
  [-5, "0:00.0"],
  [59_999, "0:59.9"],
  [65_200, "1:05.2"],
  [7_265_200, "2:01:05.2"],
])("%i ms read as %s", (ms, text) => {
  expect(formatTime(ms)).toBe(text);
});

test("a JSON body is indented with its numbers, strings and repeated keys as they were", () => {
  expect(prettyJson('{"id":12345678901234567890,"id":"a,\\"{","none":[]}')).toBe(
    '{\n  "id": 12345678901234567890,\n  "id": "a,\\"{",\n  "none": []\n}',
  );
  expect(prettyJson('{"cut":')).toBe('{"cut":');
});

test.each([
  [["%c%s has %d items", "color: red", "Cart", 3, "more"], "Cart has 3 items more"],
  [["/search?q=%d0%b0", 1], "/search?q=%d0%b0 1"],
  [[{ description: "Object", preview: { properties: { id: "7" }, truncated: true } }], '{"id":"7"} …'],
  [[{ description: "TypeError: no total\n    at sum (cart.js:3)" }], "TypeError: no total"],
])("the arguments %j read as %s", (args, message) => {
  expect(consoleMessage({ args })).toBe(message);
});

test("a stack counts lines from 1, and goes on through its asynchronous callers", () => {
  const frame = { functionName: "pay", url: "shop.js", lineNumber: 0, columnNumber: 4 };
  const stackTrace = { callFrames: [frame], parent: { description: "await", callFrames: [{}] } };
  expect(stackOf({ stackTrace })).toEqual(["pay shop.js:1:5", "(await)", "(anonymous)"]);
});

test("redaction markers are told from other brackets", () => {
  const parts = splitAtMarkers("[1] to [email#2], ?key=%5Bredacted%5D [note]");
  expect(parts).toEqual(["[1] to ", "[email#2]", ", ?key=", "%5Bredacted%5D", " [note]"]);
});
