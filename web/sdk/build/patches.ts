export type Patch = [part: RegExp, replacement: string];

/** A version of the library in which a part is missing, or is no longer the only one, fails the build. */
export function patched(library: string, code: string, patches: Patch[]): string {
  for (const [part, replacement] of patches) {
    const count = code.match(new RegExp(part, "gm"))?.length ?? 0;
    if (part.global ? count === 0 : count !== 1) throw new Error(`${library} has ${part} ${count} times`);
    code = code.replace(part, replacement);
  }
  return code;
}

export const wholeFunction = (name: string): RegExp => new RegExp(`^function ${name}\\([^]*?^\\}`, "m");

/** The named methods of any class. */
export const methods = (...names: string[]): RegExp =>
  new RegExp(`^ {2}(${names.join("|")})\\(.*\\{$[^]*?^ {2}\\}$`, "gm");
