import {
  asterisks,
  cut,
  findKeysInFragment,
  isBinaryDataUrl,
  MAX_URL_CHARS,
  merged,
  REDACTED,
  replaced,
  type Secrets,
  type Span,
  type Syntax,
  type TextMasking,
} from "@playhead/capture/parts";

/**
 * Removes what the server cannot: the echoes of values that it only gets as asterisks, and the keys in a fragment.
 * Finding other credentials is left to the server, since it would cost every visitor bytes and time.
 */
export class EchoMask implements TextMasking {
  constructor(readonly secrets: Secrets) {}

  shown(text: string): string {
    return without(text, this.echoesIn(text), asterisks);
  }

  code(text: string): string {
    return without(text, this.echoesIn(text, "code"));
  }

  value(text: string): string {
    return without(text, this.echoesIn(text));
  }

  valueOrAddress(text: string): string {
    return without(text, this.echoesIn(text).concat(findKeysInFragment(text)));
  }

  learnFrom(): void {}

  /** It keeps its origin, by which the server checks the project. */
  pageAddress(): string {
    const { origin, pathname, search, hash } = location;
    const url = origin + pathname + search + hash;
    const spans = this.echoesIn(url).concat(findKeysInFragment(url));
    const afterOrigin = spans.filter(({ start }) => start > origin.length);
    return cut(without(url, afterOrigin), MAX_URL_CHARS);
  }

  private echoesIn(text: string, syntax?: Syntax): Span[] {
    return this.secrets.known.length === 0 || isBinaryDataUrl(text) ? [] : this.secrets.echoesIn(text, syntax);
  }
}

function without(text: string, spans: Span[], replace: (found: string) => string = () => REDACTED): string {
  return spans.length === 0 ? text : replaced(text, merged(spans), replace);
}
