import { expect, test } from "vitest";
import { consoleMessage, stackOf } from "../src/model/console";
import { formatTime, prettyJson, shortUrl } from "../src/model/format";
import { splitAtMarkers } from "../src/model/redaction";
import { ticksOf } from "../src/model/ruler";
import { jsonTokens } from "../src/model/syntax";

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

test.each([
  ["https://shop.example/api/pay?to=https://shop.example/", "/api/pay?to=https://shop.example/"],
  ["https://shop.example.test/api/pay", "shop.example.test/api/pay"],
  ["https://shop.example:8443/", "shop.example:8443/"],
  ["http://shop.example/api/pay", "http://shop.example/api/pay"],
])("in a row, %s reads as %s", (url, short) => {
  expect(shortUrl(url, "https://shop.example/checkout")).toBe(short);
});

test("JSON is split for colouring with every character kept, also where it is cut", () => {
  const text = '{\n  "a\\":": "12 null",\n  "b": [-1.5e3, true],\n  "c": "cut';
  const tokens = jsonTokens(text);
  expect(tokens.map((token) => token.text).join("")).toBe(text);
  expect(tokens.flatMap(({ kind, text }) => (kind ? `${kind} ${text}` : []))).toEqual([
    'name "a\\":"',
    'string "12 null"',
    'name "b"',
    "literal -1.5e3",
    "literal true",
    'name "c"',
  ]);
  expect(jsonTokens("[cart] 3 items")).toEqual([{ text: "[cart] 3 items" }]);
});

test.each([
  [19_600, 5, "0:00 0:05 0:10 0:15"],
  [20_100, 5, "0:00 0:05 0:10 0:15"],
  [1200, 3, "0:00.0 0:00.5 0:01.0"],
  [86_400_000, 4, "0:00 6:00:00 12:00:00 18:00:00"],
  [0, 5, "0:00.0"],
  [5000, 0, ""],
])("a ruler of %i ms with room for %i labels reads %j", (durationMs, most, labels) => {
  expect(
    ticksOf(durationMs, most)
      .map((tick) => tick.label)
      .join(" "),
  ).toBe(labels);
});
