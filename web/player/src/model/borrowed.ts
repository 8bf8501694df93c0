import type { RecordingEvent } from "@playhead/recording";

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
