import type { Lookups } from "@playhead/player";
import { call } from "./client";
import { loadAssets } from "./pageAssets";

export const LOOKUPS: Lookups = {
  loadAssets,
  loadStack: (event, signal) => call("recordings.stack", event, { signal }),
  loadTracing: (event, signal) => call("recordings.tracing", event, { signal }),
};
