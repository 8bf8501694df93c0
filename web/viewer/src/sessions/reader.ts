import type { SessionReader } from "@playhead/player";
import { call } from "../api";
import { openingOfLarge } from "../api/opening";

/** Past the cache of queries, since the player decides how long a recording stays in memory. */
export const READER: SessionReader = {
  read: (recordingId, signal) => call("recordings.get", { recordingId }, { signal }),
  readOpening(recording) {
    const input = openingOfLarge(recording);
    return input && call("recordings.events", input).then(({ items }) => items);
  },
};
