import { type RefObject, createContext, use, useEffect, useState, useSyncExternalStore } from "react";
import type { ClockState } from "./model/clock";
import type { Size } from "./model/outline";
import type { Store } from "./model/store";
import type { Viewing } from "./model/viewing";
import { type Work, runInSlices } from "./model/work";

export const ViewingContext = createContext<Viewing | undefined>(undefined);

export function useViewing(): Viewing {
  const viewing = use(ViewingContext);
  if (!viewing) throw new Error("This component belongs inside a Player.");
  return viewing;
}

/** Renders again only when the selected value changes. */
export function useStore<State extends object, T>(store: Store<State>, select: (state: State) => T): T {
  return useSyncExternalStore(store.subscribe, () => select(store.state));
}

export function useClock<T>(select: (state: ClockState) => T): T {
  return useStore(useViewing().clock, select);
}

/** The result of the latest work to have ended, and whether that is of this `start`. */
export function useSliced<T>(start: (() => Work<T>) | undefined): [result: T | undefined, isCurrent: boolean] {
  const [done, setDone] = useState<{ start: unknown; result: T }>();
  useEffect(() => start && runInSlices(start(), (result) => setDone({ start, result })), [start]);
  return [start && done?.result, done?.start === start];
}

export function useSize(element: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setSize(entry.contentRect));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return size;
}
