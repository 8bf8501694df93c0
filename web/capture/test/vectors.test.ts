// The server's tests read the same file.

import { expect, test } from "vitest";
import vectors from "../../../crates/redact/data/vectors.json";
import { classify, type Place } from "../src/names/classify";
import { dataOf } from "./harness";
import { logged, newSession } from "./sessions";

test.each(vectors.names)("$name as a $place names $rule", ({ name, place, rule }) => {
  expect(classify(name, place as Place)?.rule ?? null).toBe(rule);
});

test.each(vectors.texts)("$text", ({ text, gone, kept }) => {
  const session = newSession();
  session.add("console", logged(text));

  const [masked] = dataOf(session.finish(), "console")[0].args;
  expect(gone.filter((part) => masked.includes(part))).toEqual([]);
  expect(kept.filter((part) => !masked.includes(part))).toEqual([]);
});
