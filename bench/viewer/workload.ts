// Recordings at the extension's limits: a table of orders that keeps changing, among other channels' events.

import { type EventType, type Recording, type RecordingEvent, recordingOf } from "./workspace";

const EVENTS = 45_000;
const BYTES = 12 * 2 ** 20;
export const DURATION_MS = 290_000;
/** The page's last element says the first from the snapshot on, and the second after the last change. */
export const FOOTER = { id: "footer", first: "Loaded", last: "Done" };

const WORDS = "amber basket copper linen walnut order parcel refund sent packed open lamp stool rug shelf".split(" ");
const COLUMNS = 6;
const STYLES = "body{font:14px sans-serif}td{padding:4px 8px;border-bottom:1px solid #ddd}.late{background:#fee}";

export interface Shape {
  name: string;
  rows: number;
  replayShare: number;
}

export type Event = Omit<RecordingEvent, "seq">;
interface Node {
  id: number;
  [field: string]: unknown;
}

export class Writer {
  private seed = 1;
  private nextId = 1;
  private readonly cells: Node[] = [];
  private readonly rows: Node[] = [];
  private readonly footer = this.text(FOOTER.first);

  constructor(
    private readonly shape: Shape,
    private readonly wordsEach: number,
  ) {}

  events(): Event[] {
    const events = this.opening();
    while (events.length < EVENTS - 1) events.push(...this.next(Math.round((events.length / EVENTS) * DURATION_MS)));
    return [...events.slice(0, EVENTS - 1), this.ending(DURATION_MS)];
  }

  /** The page as it loads. */
  opening(): Event[] {
    const meta = {
      href: "https://shop.example/orders",
      width: 1280,
      height: 720,
    };
    return [this.replay(0, 4, meta), this.replay(0, 2, this.snapshot())];
  }

  /** One change of the page, or the events of one happening on another channel. */
  next(atMs: number): Event[] {
    return this.random() < this.shape.replayShare ? [this.change(atMs)] : this.diagnostics(atMs);
  }

  ending(atMs: number): Event {
    return this.mutation(atMs, { texts: [{ id: this.footer.id, value: FOOTER.last }] });
  }

  private random(): number {
    this.seed = (this.seed * 48_271) % 2_147_483_647;
    return this.seed / 2_147_483_647;
  }

  private pick<T>(items: T[]): T {
    return items[Math.floor(this.random() * items.length)] as T;
  }

  private words(mean: number): string {
    return Array.from({ length: 1 + Math.floor(this.random() * 2 * mean) }, () => this.pick(WORDS)).join(" ");
  }

  private text(textContent: string): Node {
    return { type: 3, id: this.nextId++, textContent };
  }

  private element(tagName: string, childNodes: Node[], attributes: object = {}): Node {
    return { type: 2, id: this.nextId++, tagName, attributes, childNodes };
  }

  private snapshot(): object {
    while (this.rows.length < this.shape.rows) {
      const texts = Array.from({ length: COLUMNS }, () => this.text(this.words(1)));
      const cells = texts.map((text) => this.element("td", [text]));
      this.cells.push(...texts);
      this.rows.push(this.element("tr", cells));
    }
    const table = this.element("table", [this.element("tbody", this.rows)]);
    const body = this.element("body", [table, this.element("p", [this.footer], { id: FOOTER.id })]);
    const html = this.element("html", [this.element("head", [this.element("style", [this.text(STYLES)])]), body]);
    const doctype = {
      type: 1,
      id: this.nextId++,
      name: "html",
      publicId: "",
      systemId: "",
    };
    return {
      node: { type: 0, id: this.nextId++, childNodes: [doctype, html] },
      initialOffset: { left: 0, top: 0 },
    };
  }

  private replay(atMs: number, type: number, data: object): Event {
    return {
      atMs,
      type: "replay",
      data: { type, data, timestamp: Date.UTC(2026, 2, 2, 9) + atMs },
    };
  }

  private mutation(atMs: number, changes: object): Event {
    return this.replay(atMs, 3, {
      source: 0,
      texts: [],
      attributes: [],
      removes: [],
      adds: [],
      ...changes,
    });
  }

  private change(atMs: number): Event {
    const { id } = this.pick(this.rows);
    const [x, y] = [Math.floor(this.random() * 1280), Math.floor(this.random() * 720)];
    const kind = this.random();
    if (kind < 0.3)
      return this.replay(atMs, 3, {
        source: 1,
        positions: [{ x, y, id, timeOffset: 0 }],
      });
    if (kind < 0.6)
      return this.mutation(atMs, {
        texts: [{ id: this.pick(this.cells).id, value: this.words(1) }],
      });
    const attributes = {
      class: this.pick(["late", ""]),
      title: this.words(this.wordsEach),
    };
    return this.mutation(atMs, { attributes: [{ id, attributes }] });
  }

  private diagnostics(atMs: number): Event[] {
    const event = (type: EventType, data: object): Event => ({
      atMs,
      type,
      data,
    });
    const [kind, fails, text] = [this.random(), this.random() < 0.02, this.words(this.wordsEach)];
    if (kind < 0.4)
      return [
        event("console", {
          level: fails ? "error" : "log",
          source: "debugger",
          args: [text],
        }),
      ];
    if (kind < 0.6)
      return [
        event("activity", {
          action: "click",
          tag: "BUTTON",
          label: this.words(1),
          x: 40,
          y: 80,
        }),
      ];
    if (kind < 0.7)
      return [
        event("performance", {
          phase: "timing",
          entryType: "longtask",
          durationMs: 64,
        }),
      ];
    const request = {
      requestId: `request-${atMs}`,
      url: `https://shop.example/api/${this.pick(WORDS)}/${atMs}`,
    };
    const status = fails ? 502 : 200;
    return [
      event("network", {
        phase: "request",
        ...request,
        method: "GET",
        requestHeaders: { accept: "*/*" },
      }),
      event("network", {
        phase: "response",
        ...request,
        status,
        responseHeaders: { "content-type": "text/plain" },
      }),
      event("network", {
        phase: "finished",
        ...request,
        status,
        durationMs: 12,
        responseBody: text,
      }),
    ];
  }
}

/** Its texts are made as long as it takes to reach the size. */
export function recordingLike(shape: Shape): Recording {
  const make = (wordsEach: number): Recording => recordingOf(new Writer(shape, wordsEach).events());
  const size = (wordsEach: number): number => JSON.stringify(make(wordsEach)).length;
  const [short, long] = [size(1), size(21)];
  return make(1 + (20 * (BYTES - short)) / (long - short));
}
