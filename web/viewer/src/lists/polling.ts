const FIRST_MS = 1000;
const SLOWEST_MS = 10_000;

interface Polled<T> {
  state: { data?: T; dataUpdateCount: number };
}

/** A `refetchInterval` that slows down, since a draft may stay one for good. */
export function pollWhile<T>(isPending: (data: T) => boolean): (query: Polled<T>) => number | false {
  return ({ state: { data, dataUpdateCount } }) =>
    data !== undefined && isPending(data) && Math.min(FIRST_MS * dataUpdateCount, SLOWEST_MS);
}
