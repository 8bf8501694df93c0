/** A UUID of version 4. A page on plain HTTP has no `crypto.randomUUID`. */
export function newId(): string {
  const digit = (): number => (crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) & 15;
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (place) =>
    (place === "x" ? digit() : 8 | (digit() & 3)).toString(16),
  );
}
