import type { EventType, Privacy } from "@playhead/recording";
import type { Secrets } from "../echo/secrets";
import { cut, type Fields, isFields } from "../json";
import { MAX_BODY_CHARS } from "../limits";
import type { CapturedEvent } from "../session/state";
import { maskData } from "./data";
import { ReplayMask } from "./replay";
import { TextMask, type TextMasking } from "./text";

/** Their words are capture's, the browser's or a programmer's. Whoever types "finished" must not take it from them. */
const FIXED_FIELDS = new Set([
  ...["action", "phase", "level", "source", "state", "method", "entryType", "resourceType", "mimeType", "protocol"],
  ...["direction", "requestId", "annotationId", "tag", "role", "id", "testId", "inputType", "pointerType"],
]);
/** A run's verdict is read from these, at any depth. */
const FIXED_IN_RUNS = new Set(["kind", "status", "claim", "ending", "cause", "action", "phase", "tagName", "type"]);

/** Masks the events of one recording, in their order. */
export class EventMask {
  private readonly replay: ReplayMask;

  constructor(
    private readonly text: TextMasking,
    privacy: Partial<Privacy> = {},
  ) {
    this.replay = new ReplayMask(text, privacy);
  }

  /** Replay data is masked in place, and any other is copied. */
  apply(type: EventType, data: Fields): Fields {
    const knownBefore = this.text.secrets.known.length;
    const masked = this.once(type, data);
    // The event may echo a secret before the place that names it.
    return this.text.secrets.known.length === knownBefore ? masked : this.once(type, data);
  }

  /** Only takes note of the secrets in a diagnostic. */
  learnFrom(data: Fields): void {
    this.diagnostic(data);
  }

  private once(type: EventType, data: Fields): Fields {
    if (type === "run") return this.ofRun(data) as Fields;
    if (type !== "replay") return this.diagnostic(data);
    this.replay.apply(data);
    return data;
  }

  private diagnostic(data: Fields): Fields {
    const masked = Object.fromEntries(
      Object.entries(data).map(([key, value]) => {
        const isFixed = FIXED_FIELDS.has(key) && typeof value === "string";
        return [key, isFixed ? this.text.code(value) : maskData(value, this.text, key)];
      }),
    );
    const { requestBody } = masked;
    if (typeof requestBody !== "string" || requestBody.length <= MAX_BODY_CHARS) return masked;
    return { ...masked, requestBody: cut(requestBody, MAX_BODY_CHARS), requestBodyTruncated: true };
  }

  private ofRun(value: unknown, key = ""): unknown {
    if (typeof value === "string") return FIXED_IN_RUNS.has(key) ? value : this.text.value(value);
    if (Array.isArray(value)) return value.map((item) => this.ofRun(item, key));
    if (!isFields(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, this.ofRun(field, name)]));
  }
}

/** The events in which `text` masks something, by their positions. */
export function changedBy(text: TextMask, events: CapturedEvent[]): Map<number, CapturedEvent> {
  const [mask, changed] = [new EventMask(text), new Map<number, CapturedEvent>()];
  for (const [position, event] of events.entries()) {
    const changesBefore = text.changes;
    const data = mask.apply(event.type, event.data as Fields);
    if (text.changes > changesBefore) changed.set(position, { ...event, data });
  }
  return changed;
}

/** For a host's own events, which never passed through the session. */
export function withoutEchoes(events: CapturedEvent[], secrets: Secrets): CapturedEvent[] {
  const changed = changedBy(new TextMask(secrets, { onlyEchoes: true }), events);
  return events.map((event, position) => changed.get(position) ?? event);
}
