import { useEffect, useState } from "react";
import { useViewing } from "../hooks";
import { nameOfEvent } from "../model/borrowed";
import { messageOf } from "../model/format";
import type { EventLookup } from "../model/lookups";

/** It has neither while the answer is awaited. */
interface Outcome<T> {
  answer?: T;
  failure?: string;
}

/** Asks about the event that has this `seq` in the feed. Without a lookup it asks nothing. */
export function useLookup<T>(lookup: EventLookup<T> | undefined, feedSeq: number): Outcome<T> {
  const { recordingId, seq } = nameOfEvent(useViewing().recording, feedSeq);
  const [outcome, setOutcome] = useState<Outcome<T>>({});
  useEffect(() => {
    const stop = new AbortController();
    lookup?.({ recordingId, seq }, stop.signal).then(
      (answer) => stop.signal.aborted || setOutcome({ answer }),
      (error: unknown) => stop.signal.aborted || setOutcome({ failure: messageOf(error) }),
    );
    return () => stop.abort();
  }, [lookup, recordingId, seq]);
  return outcome;
}
