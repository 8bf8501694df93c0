import { framesOf } from "./stacks";

/** What a build calls a script and its source map, wherever they are served. */
export interface DebugId {
  url: string;
  debugId: string;
}

/** The globals that bundlers' plug-ins fill. Each script files its id under the stack of an error that it has made. */
export const REGISTRIES = ["_sentryDebugIds", "_debugIds"];

export const isDebugId = (value: unknown): value is string =>
  typeof value === "string" && /^[\da-f-]{32,36}$/i.test(value);

/** Of those scripts that are in one of the registries. */
export function registeredDebugIds(urls: string[], registries: unknown[]): DebugId[] {
  const entries = registries.flatMap((registry) => Object.entries(registry ?? {}));
  return [...new Set(urls)].flatMap((url) => {
    const debugId = entries.findLast(([stack]) => stack.includes(url) && framesOf(stack)[0]?.url === url)?.[1];
    return isDebugId(debugId) ? [{ url, debugId }] : [];
  });
}
