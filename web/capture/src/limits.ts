const MIB = 1024 * 1024;

export const DEFAULT_LIMITS = {
  maxMs: 300_000,
  maxBytes: 12 * MIB,
  maxEvents: 45_000,
  /** Of all replay events together. */
  maxReplayBytes: 10 * MIB,
  /** Of the fonts, images and stylesheets that come beside the replay. They count towards no other size. */
  maxAssetBytes: 3 * MIB,
  /** Of one replay event. */
  maxSnapshotBytes: 6 * MIB,
  /** Of any other event. */
  maxEventBytes: MIB,
  /** JSON values in a full snapshot. */
  maxSnapshotNodes: 500_000,
  /** JSON values in any other event. */
  maxEventNodes: 100_000,
  maxDepth: 256,
};

export type Limits = typeof DEFAULT_LIMITS;

export const MAX_ORIGINS = 5;
export const MAX_KEY_CHARS = 200;
export const MAX_STRING_CHARS = 262_144;
export const MAX_URL_CHARS = 4096;
export const MAX_BODY_CHARS = 16_384;
/** The media types of the bodies that are recorded. */
export const READABLE_TYPE = /^(application\/([\w.-]+\+)?json|text\/plain|application\/x-www-form-urlencoded)\s*(;|$)/i;
/** Of a longer value that is masked, the echoes are found by this much. */
export const MAX_SECRET_CHARS = 4096;

/** Of the fields of an activity. */
export const MAX_CHARS = { tag: 30, attribute: 120, label: 160, value: 2000 };
export const MAX_FALLBACK_ARGS = 12;
export const MAX_VALUES_PER_MESSAGE = 100;

/** The server refuses a screenshot whose boxes have more rectangles. */
export const MAX_RECTS = 20_000;
