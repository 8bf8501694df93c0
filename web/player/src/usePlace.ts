import { useEffect, useEffectEvent } from "react";
import type { Moment } from "./model/moment";
import type { Viewing } from "./model/viewing";

/** Safari refuses a page that changes its address more often. */
const INTERVAL_MS = 400;

/** Calls back when the playhead has moved, or another event is open there. */
export function usePlace(viewing: Viewing, onPlace: ((moment: Moment) => void) | undefined): void {
  const tell = useEffectEvent((moment: Moment) => onPlace?.(moment));
  useEffect(() => {
    let told = viewing.moment();
    let pause: ReturnType<typeof setTimeout> | undefined;
    function look(): void {
      const moment = viewing.moment();
      if (pause !== undefined || (moment.atMs === told.atMs && moment.seq === told.seq)) return;
      told = moment;
      pause = setTimeout(() => {
        pause = undefined;
        look();
      }, INTERVAL_MS);
      tell(moment);
    }
    const stops = [viewing.subscribe(look), viewing.clock.subscribe(look)];
    return () => {
      stops.forEach((stop) => stop());
      clearTimeout(pause);
    };
  }, [viewing]);
}
