const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true });

const binaryOf = (text: string): string => Array.from(encoder.encode(text), (it) => String.fromCharCode(it)).join("");

export const urlSafe = (base64: string): string => base64.replaceAll("+", "-").replaceAll("/", "_");

/** Gives nothing unless the run spells text. Either alphabet will do. */
export function base64Decoded(run: string): string | undefined {
  const digits = run.replace(/==?$/, "").replaceAll("-", "+").replaceAll("_", "/");
  try {
    // A run that was cut off may end in a character that spells no whole byte.
    const binary = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
    if (/[^\t\n\r -\xf4]|(^|[^\x80-\xff])[\x80-\xc1]|[\xc2-\xff][^\x80-\xbf]/.test(binary)) return undefined;
    return decoder.decode(Uint8Array.from(binary, (byte) => byte.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

/** In the alphabet and with the padding of `model`. */
export function base64Like(model: string, text: string): string {
  const encoded = btoa(binaryOf(text));
  if (/[-_]/.test(model)) return urlSafe(encoded).replace(/==?$/, "");
  return model.length % 4 === 0 ? encoded : encoded.replace(/==?$/, "");
}

/** The characters that the value alone decides, for each of the three places where it can start in a group. */
export function base64Spellings(value: string): string[] {
  const binary = binaryOf(value);
  return [0, 1, 2].flatMap((offset) => {
    const encoded = btoa("\0".repeat(offset) + binary);
    const own = encoded.slice(Math.ceil((offset * 8) / 6), Math.floor(((offset + binary.length) * 8) / 6));
    return /[+/]/.test(own) ? [own, urlSafe(own)] : [own];
  });
}
