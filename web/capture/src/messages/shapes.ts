// All that a page may say. It cannot pose as the debugger, or add a reviewer's annotation.

import type { EventType } from "@playhead/recording";
import type { FieldValue } from "../echo/typing";
import type { Fields } from "../json";
import { MAX_CHARS, MAX_FALLBACK_ARGS, MAX_SECRET_CHARS, MAX_VALUES_PER_MESSAGE } from "../limits";
import { type FieldRule, RULES } from "../names/vocabulary";
import { FULL_SNAPSHOT, INCREMENTAL, LAST_EVENT_TYPE, META } from "../rrweb";
import {
  anyFields,
  boolean,
  chosenBy,
  fields,
  list,
  nullable,
  number,
  oneOf,
  optional,
  type Shape,
  string,
  text,
} from "./shape";

const attribute = optional(text(MAX_CHARS.attribute));
const word = text(MAX_CHARS.tag);
const target = {
  tag: word,
  role: attribute,
  testId: attribute,
  id: attribute,
  name: attribute,
  label: optional(text(MAX_CHARS.label)),
};

const activity = chosenBy("action", {
  click: {
    ...target,
    button: number,
    clickCount: number,
    pointerType: word,
    modifiers: fields({ alt: boolean, ctrl: boolean, meta: boolean, shift: boolean }),
    x: number,
    y: number,
    viewport: fields({ width: number, height: number, devicePixelRatio: number }),
  },
  input: {
    ...target,
    inputType: text(MAX_CHARS.attribute),
    valueMasked: boolean,
    checked: optional(boolean),
    value: optional(text(MAX_CHARS.value)),
    valueTruncated: optional(boolean),
  },
  navigation: { url: string },
  "document-start": { url: string },
  "document-unload": {},
  visibility: { state: word },
});

const logged = chosenBy("source", {
  "page-fallback": { level: oneOf("debug", "log", "info", "warn", "error"), args: list(string, MAX_FALLBACK_ARGS) },
  "page-error": { level: oneOf("error"), args: list(string, 1) },
});

const timing = {
  phase: oneOf("timing"),
  name: string,
  url: nullable(string),
  durationMs: number,
  startTime: number,
  status: nullable(number),
};
const element = nullable(fields(target));
const rectangle = fields({ x: number, y: number, width: number, height: number });
const interaction = { ...timing, interactionId: number, processingStart: number, processingEnd: number, element };
const entry = chosenBy("entryType", {
  longtask: timing,
  navigation: timing,
  paint: timing,
  "largest-contentful-paint": { ...timing, size: number, element },
  "layout-shift": {
    ...timing,
    value: number,
    hadRecentInput: boolean,
    sources: list(fields({ element, previousRect: rectangle, currentRect: rectangle }), 5),
  },
  event: interaction,
  "first-input": interaction,
});
const milestones = fields({
  phase: oneOf("timing"),
  entryType: oneOf("navigation"),
  name: string,
  durationMs: number,
  domContentLoadedMs: number,
  loadEventMs: number,
  responseStartMs: number,
  responseEndMs: number,
  transferSize: number,
});

const replayType = oneOf(...Array(LAST_EVENT_TYPE + 1).keys());
const REPLAY_DATA: Record<number, Shape<Fields>> = {
  [FULL_SNAPSHOT]: fields({ node: anyFields, initialOffset: fields({ left: number, top: number }) }),
  [INCREMENTAL]: (data) => ({ ...anyFields(data), ...fields({ source: number })(data) }),
  [META]: fields({ href: string, width: number, height: number }),
};

const fieldValue: Shape<FieldValue> = (data) => {
  const { value, rule, isFinished } = anyFields(data);
  return {
    value: text(MAX_SECRET_CHARS)(value),
    rule: optional(oneOf<FieldRule>(...RULES, "bare-name"))(rule),
    isFinished: boolean(isFinished),
  };
};

/** No event: the session only learns from them. */
export const fieldValues = list(fieldValue, MAX_VALUES_PER_MESSAGE);

/** A page cannot speak for an agent's harness. */
export const SHAPES: Record<Exclude<EventType, "run">, Shape<Fields>> = {
  activity,
  console: logged,
  network: chosenBy("entryType", { resource: timing }),
  performance: (data) => ("loadEventMs" in anyFields(data) ? milestones : entry)(data),
  replay(event) {
    const type = replayType(anyFields(event).type);
    return { type, data: (REPLAY_DATA[type] ?? fields({}))(anyFields(event).data) };
  },
};
