import type { Moment } from "@playhead/player";
import { useState } from "react";
import { numberIn } from "../ui/numberIn";

interface Choice {
  /** Of the recording. */
  id: string | undefined;
  moment: Partial<Moment>;
}

/** The recording to show and where it opens: as the address says, until another is chosen. */
export function useChoice(usualId: string | undefined): [Choice, (id: string, atMs?: number) => void] {
  const [choice, setChoice] = useState<Choice>(() => {
    const query = new URLSearchParams(location.search);
    return {
      id: query.get("recording") || usualId,
      moment: { atMs: numberIn(query, "t"), seq: numberIn(query, "seq") },
    };
  });
  // Only the first to arrive: a later one must not take the place of the one being watched.
  if (!choice.id && usualId) setChoice({ ...choice, id: usualId });

  function choose(id: string, atMs?: number): void {
    setChoice({ id, moment: { atMs } });
    const address = new URL(location.href);
    address.searchParams.set("recording", id);
    for (const name of ["t", "seq"]) address.searchParams.delete(name);
    history.replaceState(history.state, "", address);
  }
  return [choice, choose];
}
