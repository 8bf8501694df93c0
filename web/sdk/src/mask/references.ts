// The build puts this in the place of `entities/decode`, whose table of names would be a third of the script.

/** Those that a program writes when it escapes text. */
const NAMED: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'" };

/** Of one character reference. Gives back what it cannot decode. */
export function decodeHTMLStrict(reference: string): string {
  const code = reference[1] === "#" ? Number(`0${reference.slice(2, -1)}`) : NaN;
  return code <= 0x10ffff ? String.fromCodePoint(code) : (NAMED[reference] ?? reference);
}
