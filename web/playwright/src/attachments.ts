// The fixture runs in a worker, and the reporter in Playwright's main process. They talk through a test's attachments.

/** A file with one page's recording. */
export const RECORDING = "playhead-recording";
/** A text that says why a page was not recorded. */
export const PROBLEM = "playhead-problem";
