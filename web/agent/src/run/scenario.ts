import { originOf } from "@playhead/capture";
import { z } from "zod";
import { Selector, shown } from "../browser/selector";
import { versionOf } from "../input";

const KBIT = 1000 / 8;

/** Latency in milliseconds, and bytes a second. */
export const NETWORKS = {
  none: undefined,
  "fast-4g": { latency: 60, downloadThroughput: 9000 * KBIT, uploadThroughput: 1500 * KBIT },
  "slow-4g": { latency: 150, downloadThroughput: 1600 * KBIT, uploadThroughput: 750 * KBIT },
  "3g": { latency: 400, downloadThroughput: 400 * KBIT, uploadThroughput: 400 * KBIT },
};

/** Those that can be switched off. */
export const RECORDERS = ["screenshots", "video", "accessibility", "profile"] as const;
export type Recorder = (typeof RECORDERS)[number];

const name = z.string().min(1).max(200);
const text = z.string().min(1).max(4000);
const address = text.refine(
  (it) => originOf(it) && !new URL(it).username,
  "must be an http or https address, without a user",
);
const side = z.int().min(100).max(4096);
const title = name.optional();

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source, "u"));
  } catch {
    return false;
  }
}

function isLocale(tag: string): boolean {
  try {
    return Intl.getCanonicalLocales(tag).length === 1;
  } catch {
    return false;
  }
}

const COMPARISONS = {
  equals: text.optional(),
  contains: text.optional(),
  matches: text.refine(isPattern, "must be a regular expression").optional(),
};
const compares = (it: Record<string, unknown>): boolean =>
  Object.keys(COMPARISONS).some((field) => it[field] !== undefined);
const REQUEST = { url: text, headers: z.record(z.string(), z.string()).optional() };

const Assertion = z.discriminatedUnion("type", [
  z
    .strictObject({ type: z.literal("url"), title, ...COMPARISONS })
    .refine(compares, "needs equals, contains or matches"),
  z.strictObject({ type: z.literal("text"), title, text, visible: z.boolean().default(true) }),
  z.strictObject({
    type: z.literal("element"),
    title,
    selector: Selector,
    count: z.int().min(0).default(1),
    ...COMPARISONS,
  }),
  z.strictObject({
    type: z.literal("http"),
    title,
    ...REQUEST,
    status: z.int().min(100).max(599).default(200),
    ...COMPARISONS,
  }),
  z
    .strictObject({
      type: z.literal("json"),
      title,
      ...REQUEST,
      pointer: z.string().regex(/^(\/.*)?$/s, "must be a JSON pointer, such as /orders/0/id"),
      equals: z.json().optional(),
      length: z.int().min(0).optional(),
    })
    .refine((it) => it.equals !== undefined || it.length !== undefined, "needs equals or length"),
]);
export type Assertion = z.output<typeof Assertion>;

export const Scenario = z.strictObject({
  version: versionOf("scenarios", 1),
  name,
  goal: z.string().min(1).max(10_000),
  url: address,
  origins: z.array(address).max(4).default([]),
  fixture: name,
  setup: z
    .array(
      z.strictObject({
        ...REQUEST,
        method: z.enum(["GET", "POST", "PUT", "DELETE"]).default("POST"),
        body: z.json().optional(),
      }),
    )
    .default([]),
  release: name,
  locale: name.refine(isLocale, "must be a language tag, such as en-US").default("en-US"),
  viewport: z.strictObject({ width: side, height: side }).default({ width: 1280, height: 720 }),
  network: z.enum(Object.keys(NETWORKS) as (keyof typeof NETWORKS)[]).default("none"),
  masks: z.array(z.string().min(1).max(1000)).max(100).default([]),
  criticality: z.enum(["standard", "critical"]).default("standard"),
  timeoutMs: z
    .int()
    .min(1)
    .max(23 * 3_600_000)
    .default(300_000),
  assertions: z.array(Assertion).max(100).default([]),
});
export type Scenario = z.output<typeof Scenario>;

export function titleOf(it: Assertion): string {
  const fields = ["equals", "contains", "matches", "length"].filter((field) => Reflect.get(it, field) !== undefined);
  const conditions = fields
    .map((field) => ` ${field === "length" ? "has length" : field} ${JSON.stringify(Reflect.get(it, field))}`)
    .join(" and");
  if (it.title) return it.title;
  if (it.type === "url") return `The address${conditions}`;
  if (it.type === "text") return `${JSON.stringify(it.text)} is ${it.visible ? "" : "not "}visible`;
  if (it.type === "element") return `${shown(it.selector)}${conditions || ` shows ${it.count} times`}`;
  return it.type === "http"
    ? `${it.url} answers ${it.status}${conditions && ` and${conditions}`}`
    : `${it.pointer} of ${it.url}${conditions}`;
}
