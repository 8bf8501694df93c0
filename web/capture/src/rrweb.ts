// The numbers of rrweb's EventType and IncrementalSource.
export const FULL_SNAPSHOT = 2;
export const INCREMENTAL = 3;
export const META = 4;
export const CUSTOM = 5;
export const LAST_EVENT_TYPE = 6;
export const MUTATION = 0;
export const INPUT = 5;
