/** The one element that the extension adds to a page. */
export const HOST_TAG = "playhead-overlay";
