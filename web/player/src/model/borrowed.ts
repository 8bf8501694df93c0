import type { Recording, RecordingEvent } from "@playhead/recording";

/** An event of one recording among those of others, with a `seq` and a time that fit there. */
export interface BorrowedEvent extends RecordingEvent {
  stored: RecordingEvent;
  lender: { recordingId: string; tabId: string };
}

/** As its own recording has it. */
export function asStored(event: RecordingEvent): RecordingEvent {
  return (event as Partial<BorrowedEvent>).stored ?? event;
}

export function lenderOf(event: RecordingEvent | undefined): BorrowedEvent["lender"] | undefined {
  return (event as Partial<BorrowedEvent> | undefined)?.lender;
}

/** An event's own recording, and its number there. */
export type EventName = { recordingId: string; seq: number };

/** Of the event that has this `seq` among those of the recording, which may be borrowed. */
export function nameOfEvent({ id, events }: Recording, seq: number): EventName {
  const event = events[seq];
  return { recordingId: lenderOf(event)?.recordingId ?? id, seq: event ? asStored(event).seq : seq };
}
