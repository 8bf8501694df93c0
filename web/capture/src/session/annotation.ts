import { type Fields, isFields, jsonBytes } from "../json";

const MAX_BODY_CHARS = 10_000;
const MAX_ANCHOR_BYTES = 32_768;

export interface Annotation {
  body: string;
  /** Where on the page it points. */
  anchor?: Fields;
}

/** What a saved frame's `recordingFrame` repeats. */
export interface AnnotationMark {
  annotationId: string;
  atMs: number;
}

export function checkAnnotation({ body, anchor }: Annotation): void {
  if (typeof body !== "string" || body.trim() === "" || body.length > MAX_BODY_CHARS) {
    throw new Error(`body must be a text of 1 to ${MAX_BODY_CHARS} characters`);
  }
  if (anchor !== undefined && (!isFields(anchor) || jsonBytes(anchor) > MAX_ANCHOR_BYTES)) {
    throw new Error(`anchor must be an object of at most ${MAX_ANCHOR_BYTES} bytes`);
  }
}
