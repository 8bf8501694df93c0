import { base64Decoded, base64Like } from "../echo/base64";
import { percentDecoded } from "../echo/escapes";
import type { Syntax } from "../echo/search";
import type { Secrets } from "../echo/secrets";
import { cut } from "../json";
import { MAX_URL_CHARS } from "../limits";
import type { Class } from "../names/vocabulary";
import { findCredentials, findKeysInFragment } from "./credentials";
import { Finder, type Learn } from "./finder";
import { asterisks, merged, REDACTED, replaced, type Span } from "./spans";

interface Options {
  /** For text whose credentials were masked before, or are left to the server. */
  onlyEchoes?: boolean;
  /** By how many characters all texts together may grow. Past that, asterisks stand for the marker. */
  room?: number;
}

/** What masking an event needs. */
export type TextMasking = Pick<TextMask, "secrets" | "shown" | "code" | "value" | "valueOrAddress" | "learnFrom">;

/** Masks the credentials in single texts, and the echoes of all that it or the page has masked. */
export class TextMask {
  /** How many texts it has changed. */
  changes = 0;
  growth = 0;

  constructor(
    readonly secrets: Secrets,
    private readonly options: Options = {},
  ) {}

  /** What the page shows keeps its length. */
  shown(text: string): string {
    return this.replace(text, this.spansIn(text, "text"), asterisks);
  }

  code(text: string): string {
    return this.marked(text, this.spansIn(text, "code"));
  }

  /** `of` is what its name makes of it. */
  value(text: string, of?: Class): string {
    return this.marked(text, this.spansOfValue(text, of));
  }

  /** As `value`, for a text that may be a recorded address. */
  valueOrAddress(text: string, of?: Class): string {
    const keys = this.options.onlyEchoes ? [] : findKeysInFragment(text);
    return this.marked(text, this.spansOfValue(text, of).concat(keys));
  }

  /** The address of the recording itself. It keeps its origin, by which the server finds the project. */
  address(url: string): string {
    const pathStart = url.indexOf("/", "https://".length);
    const spans = this.spansIn(url, "text").concat(findKeysInFragment(url));
    return cut(
      this.marked(
        url,
        spans.filter(({ start, isUserinfo }) => isUserinfo || start > pathStart),
      ),
      MAX_URL_CHARS,
    );
  }

  /** For a text that goes whole, and may still show a secret that echoes elsewhere. */
  learnFrom(text: string, of?: Class): void {
    if (!this.named(text, of)) findCredentials(text, "text", this.learn);
  }

  private spansOfValue(text: string, of: Class | undefined): Span[] {
    const named = this.named(text, of);
    return named ? named.concat(this.secrets.echoesIn(text)) : this.spansIn(text, "text");
  }

  private named(text: string, of: Class | undefined): Span[] | undefined {
    if (!of || this.options.onlyEchoes) return undefined;
    const finder = new Finder(text, this.learn);
    return finder.removeNamed(0, text.length, of) ? finder.spans : undefined;
  }

  private spansIn(text: string, syntax: Syntax): Span[] {
    if (text.length < 2 || isBinaryDataUrl(text)) return [];
    const found = this.options.onlyEchoes ? [] : findCredentials(text, syntax, this.learn);
    return found.concat(this.secrets.echoesIn(text, syntax));
  }

  private marked(text: string, spans: Span[]): string {
    return this.replace(text, spans, (found, { within, isUserinfo }) => {
      if (isUserinfo) return "";
      const marker = within ? withoutWithin(found, within) : REDACTED;
      const growth = Math.max(0, marker.length - found.length);
      if (this.growth + growth > (this.options.room ?? Infinity)) return asterisks(found);
      this.growth += growth;
      return marker;
    });
  }

  private replace(text: string, spans: Span[], replace: (found: string, span: Span) => string): string {
    if (spans.length === 0) return text;
    this.changes += 1;
    return replaced(text, merged(spans), replace);
  }

  private readonly learn: Learn = (value, rule) => this.secrets.learn(value, rule, "seen");
}

/** Base64 is written anew, so that the rest of what it holds stays. */
function withoutWithin(found: string, within: Span[]): string {
  const run = percentDecoded(found);
  const decoded = base64Decoded(run);
  if (decoded === undefined) return REDACTED;
  const encoded = base64Like(
    run,
    replaced(decoded, within, () => REDACTED),
  );
  return run === found ? encoded : encodeURIComponent(encoded);
}

/** Pictures and fonts, in which any match would be chance. */
export function isBinaryDataUrl(text: string): boolean {
  if (!text.startsWith("data:")) return false;
  const start = /^data:(image|font|audio|video)\/(?!svg)[\w.+-]{1,18};base64,/.exec(text)?.[0].length;
  return start !== undefined && !/[^a-z\d+/=]/i.test(text.slice(start));
}
