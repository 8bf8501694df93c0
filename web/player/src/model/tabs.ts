// A recording may hold several browser tabs, whose node ids overlap. One is on the stage at a time.

import type { RecordingEvent } from "@playhead/recording";
import { EventType, IncrementalSource, MouseInteractions } from "@rrweb/types";
import { fieldsOf, itemsOf, numberOf } from "./json";

/** Absent in a recording of one tab. */
export type WindowId = string | number | undefined;

/** A resize is not among them, since it reaches the tabs in the background too. */
const IN_FRONT: unknown[] = [
  IncrementalSource.MouseMove,
  IncrementalSource.MouseInteraction,
  IncrementalSource.Scroll,
  IncrementalSource.Input,
  IncrementalSource.TouchMove,
  IncrementalSource.Drag,
  IncrementalSource.Selection,
];

export function windowIdOf({ data }: RecordingEvent): WindowId {
  const { windowId } = fieldsOf(data);
  return typeof windowId === "string" || typeof windowId === "number" ? windowId : undefined;
}

/** The server made it, to begin a recording with the page as the one before left it. */
export function isCarried({ data }: RecordingEvent): boolean {
  return fieldsOf(data).carried === true;
}

/** When a replay event shows that the person was using its tab, if it does. */
export function usedAtMs(event: RecordingEvent): number | undefined {
  const { type, data } = fieldsOf(event.data);
  const { source, type: interaction, userTriggered, positions } = fieldsOf(data);
  if (type !== EventType.IncrementalSnapshot || !IN_FRONT.includes(source) || userTriggered === false) return undefined;
  if (source === IncrementalSource.MouseInteraction && interaction === MouseInteractions.Blur) return undefined;
  // A batch of pointer positions may be reported after its tab was left.
  return event.atMs + (numberOf(fieldsOf(itemsOf(positions).at(-1)).timeOffset) ?? 0);
}
