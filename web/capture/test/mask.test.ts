import { expect, test } from "vitest";
import { Secrets } from "../src";
import * as data from "../src/mask/data";
import { TextMask } from "../src/mask/text";

const maskData = (value) => data.maskData(value, new TextMask(new Secrets()));

test.each([
  ["https://user:p@ss@shop.example/a?b=1#c", "https://shop.example/a?b=1#c"],
  ["https://pad.example/7#room=2,k3Jq9Zx1Lm8Pw4Tn", "https://pad.example/7#room=2,[redacted]"],
  ["see postgres://app:pw@db/x and a@example.com", "see postgres://db/x and a@example.com"],
  ["/in?access_token=abc&next=1", "/in?access_token=[redacted]&next=1"],
  ["user%5Bpassword%5D=a+b&x=1", "user%5Bpassword%5D=[redacted]&x=1"],
  ["sent bearer abc.def-123 twice", "sent bearer [redacted] twice"],
  ["Authorization: Basic YW5uOnB3MQ==, then", "Authorization: Basic [redacted], then"],
  ["id eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln.", "id [redacted]."],
  ["cardNumber=4242+4242&card%5Bcvc%5D=737&n=1", "cardNumber=[redacted]&card%5Bcvc%5D=[redacted]&n=1"],
  ['{"card_number": "4242", "cvv2": 737}', '{"card_number": "[redacted]", "cvv2": "[redacted]"}'],
  ["apiKey = 'two words' ok", "apiKey = '[redacted]' ok"],
  ['{"password": "a \\" b", "cut', '{"password": "[redacted]", "cut'],
  ['{"secret": "cut off', '{"secret": "[redacted]'],
  ['got {\\"token\\":\\"a b\\"}', 'got {\\"token\\":\\"[redacted]\\"}'],
  [
    '{"a": {"credentials": [1]}, "b": "{\\"passwd\\":1}"}',
    '{"a": {"credentials": ["[redacted]"]}, "b": "{\\"passwd\\":\\"[redacted]\\"}"}',
  ],
])("%s is masked", (text, masked) => {
  expect(maskData(text)).toBe(masked);
  expect(maskData(masked)).toBe(masked);
});

test.each([
  "Forgot your password?",
  "data:image/png;base64,AAcvcAAAAQ==",
  "at readToken (https://shop.example/token.js:2:3)",
  "https://shop.example/@brand/mugs",
  "https://shop.example/#/orders/9f3c2a7d41b8e605",
  '{ "id": 12345678901234567890, "token": null }',
])("%s stays", (text) => {
  expect(maskData(text)).toBe(text);
});

test("secret keys lose their values, and a null stays", () => {
  const keys = ["Set-Cookie", "X-Api-Key", "csrfToken", "session_id", "PASSWD", "proxy-authorization"];
  const all = (value) => Object.fromEntries(keys.map((key) => [key, value]));
  const [given, masked] = [
    { a: 1, type: "short" },
    { a: "[redacted]", type: "short" },
  ];

  expect(maskData([all(given), all(null), { session: 1 }])).toEqual([all(masked), all(null), { session: 1 }]);
});

test("keys and strings are cut, but not within a character", () => {
  expect(maskData({ ["k".repeat(300)]: `${"a".repeat(262_143)}😀` })).toEqual({
    ["k".repeat(200)]: "a".repeat(262_143),
  });
});

// A pattern that backtracks would not finish these.
test.each([
  "eyJ-",
  "token",
  "token ",
  "://a",
  "Bearer ",
  'token="\\',
  'token=\\"\\',
  "http://a#",
  "token=",
  "tokens=a1",
  "a:",
  "cookie: a=",
  "\\",
])("a megabyte of %j is masked and cut", (piece) => {
  expect(maskData(piece.repeat(2 ** 20 / piece.length)).length).toBeLessThanOrEqual(262_144);
});
