import type { Privacy } from "@playhead/recording";
import { Secrets } from "../echo/secrets";
import { DEFAULT_LIMITS, type Limits, MAX_ORIGINS } from "../limits";
import { TextMask } from "../mask/text";
import { FIRST_COVERAGE } from "./coverage";
import type { Pictures, SessionState } from "./state";

export interface SessionOptions {
  /** The page that the recording is of. Its origin is approved. */
  url: string;
  /** Up to four more approved origins. */
  origins?: string[];
  /** For a host whose own events begin earlier, in milliseconds since the epoch. */
  startedAt?: number;
  privacy?: Partial<Privacy>;
  pictures?: Partial<Pictures>;
  limits?: Partial<Limits>;
  environment: SessionState["environment"];
}

const DEFAULT_PRIVACY: Privacy = { maskText: false, maskInputs: true, networkBodies: false };
const NO_PICTURES: Pictures = { canvas: false, personalImages: false };

/** Only an http(s) URL has one. */
export function originOf(url: string): string | undefined {
  return /^https?:/i.test(url) && URL.canParse(url) ? new URL(url).origin : undefined;
}

/** `secrets` learns those of the address. */
export function firstState(options: SessionOptions, secrets: Secrets): SessionState {
  const { url, origins = [], startedAt = Date.now(), privacy, pictures, limits, environment } = options;
  const approved = [...new Set([checkedOrigin("url", url), ...origins.map((it) => checkedOrigin("origins", it))])];
  if (approved.length > MAX_ORIGINS) throw new Error(`origins: at most ${MAX_ORIGINS - 1} beside the page's own`);
  const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) > 0;
  const isBoolean = (value: unknown): boolean => typeof value === "boolean";
  return {
    id: crypto.randomUUID(),
    startedAt,
    url: new TextMask(secrets).address(new URL(url).href),
    origins: approved,
    privacy: merged("privacy", DEFAULT_PRIVACY, privacy, isBoolean, "true or false"),
    pictures: merged("pictures", NO_PICTURES, pictures, isBoolean, "true or false"),
    limits: merged("limits", DEFAULT_LIMITS, limits, isCount, "a whole number above 0"),
    environment,
    coverage: FIRST_COVERAGE,
    gaps: [],
    pauses: [],
  };
}

/** Any picture may show text, so none is recorded where the page's text is masked. */
export function picturesOf({ pictures = NO_PICTURES, privacy }: SessionState): Pictures {
  return privacy.maskText ? NO_PICTURES : pictures;
}

function checkedOrigin(option: string, url: string): string {
  const origin = originOf(url);
  if (!origin)
    throw new Error(`${option}: "${new TextMask(new Secrets()).valueOrAddress(url)}" is not an http or https address`);
  return origin;
}

/** Refuses unknown names, so that a misspelt `maskText` does not record text. */
function merged<T extends object>(
  option: string,
  defaults: T,
  chosen: Partial<T> | undefined,
  isValid: (value: unknown) => boolean,
  rule: string,
): T {
  const given = Object.entries(chosen ?? {}).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!(name in defaults)) throw new Error(`${option}.${name} is none of ${Object.keys(defaults).join(", ")}`);
    if (!isValid(value)) throw new Error(`${option}.${name} must be ${rule}`);
  }
  return { ...defaults, ...Object.fromEntries(given) };
}
