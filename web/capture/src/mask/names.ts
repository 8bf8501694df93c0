const SEPARATORS = ["", "_", "-", " "];

const spellings = (names: string[]): string[] => [
  ...new Set(names.flatMap((name) => SEPARATORS.map((separator) => name.replaceAll(" ", separator)))),
];

/** A key or a form field whose name contains one of these holds a secret. */
export const SECRET_WORDS = spellings([
  "password",
  "passwd",
  "secret",
  "token",
  "authorization",
  "cookie",
  "api key",
  "credential",
  "session id",
  "card number",
  "credit card",
  "cc number",
  "cvc",
  "cvv",
  "security code",
  "one time code",
]);

const SECRET_KEY = new RegExp(SECRET_WORDS.join("|"), "i");

export function isSecretKey(key: string): boolean {
  return SECRET_KEY.test(key);
}
