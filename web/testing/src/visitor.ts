import type { RecordingEvent } from "@playhead/recording";
import type { Api } from "./api";

interface Place {
  sessionId: string;
  tabId: string;
  /** The epoch time from which the events' `atMs` count. */
  startMs: number;
  url?: string;
}

/** One tab of a visitor's browser, which sends segments with a recorder's key as the SDK does. */
export class VisitorTab {
  private index = 0;

  constructor(
    private readonly recorder: Api,
    private readonly place: Place,
  ) {}

  /** `fields` go into the segment, such as `final` or `subjectId`. A refusal throws with its status. */
  async send(events: Omit<RecordingEvent, "seq">[], fields: object = {}): Promise<void> {
    const { startMs, url = "https://shop.example/checkout", ...names } = this.place;
    const stamped = events.map(({ atMs, type, data }) => {
      const timestamp = startMs + atMs;
      return { timestamp, type, data: type === "replay" ? { ...(data as object), timestamp } : data };
    });
    const segment = { ...names, url, index: this.index++, events: stamped, ...fields };
    const address = `${this.recorder.url}/ingest/v1/segments?key=${this.recorder.key}`;
    const request = { method: "POST", headers: { origin: new URL(url).origin }, body: JSON.stringify(segment) };
    // eslint-disable-next-line no-restricted-globals -- a recorded page's request is no call of the API
    const reply = await fetch(`${address}&sentAt=${Date.now()}`, request);
    const answer = await reply.text();
    if (!reply.ok) throw new Error(`the segment was refused with ${reply.status}: ${answer}`);
  }

  /** The next segment is never sent. */
  lose(): void {
    this.index++;
  }
}
