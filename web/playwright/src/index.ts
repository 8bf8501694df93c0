export { expect } from "@playwright/test";
export type { PlayheadOptions, RecordingOptions } from "./fixture/options";
export { test } from "./fixture/test";
export type { ReporterOptions } from "./reporter/options";
export type { Selection } from "./selection";
