// A stylesheet is sent once. Later, `{"repeats": N}` stands for the Nth text that is spelled out, counted from 0.

import type { Recording } from "@playhead/recording";
import { jsonBytes } from "../json";

/** The server refuses a recording whose repeats add more. */
const MAX_REPEATED_BYTES = 64 * 2 ** 20;
/** A shorter text takes little more room than a reference. */
const SHORTEST_REPEAT = 64;

/** Is given the replay events of one recording, in their order. */
export class Repeats {
  private readonly firsts = new Map<string, { repeats: number; bytes: number }>();
  private spelled = 0;
  private room = MAX_REPEATED_BYTES;

  stringify(event: unknown): string {
    return JSON.stringify(event, (key, value) =>
      key === "_cssText" && typeof value === "string" ? this.sent(value) : value,
    );
  }

  private sent(sheet: string): unknown {
    const first = this.firsts.get(sheet);
    if (first && first.bytes <= this.room) {
      this.room -= first.bytes;
      return { repeats: first.repeats };
    }
    if (!first && sheet.length >= SHORTEST_REPEAT)
      this.firsts.set(sheet, { repeats: this.spelled, bytes: jsonBytes(sheet) });
    this.spelled += 1;
    return sheet;
  }
}

/** For an upload or a file. The server spells the repeats out again, but a player cannot. */
export function withoutRepeats(recording: Recording): Recording {
  const repeats = new Repeats();
  const events = recording.events.map((event) =>
    event.type === "replay" ? { ...event, data: JSON.parse(repeats.stringify(event.data)) } : event,
  );
  return { ...recording, events };
}
