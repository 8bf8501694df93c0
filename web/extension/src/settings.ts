import { MAX_ORIGINS, originOf, type Pictures } from "@playhead/capture";
import type { Privacy } from "@playhead/recording";

export const APPEARANCES = ["device", "light", "dark"] as const;

export interface Site {
  site: string;
  redirects: string[];
}

export interface Settings extends Privacy, Pictures {
  server: string;
  key: string;
  /** Its name or its id. */
  project: string;
  origins: Site[];
  appearance: (typeof APPEARANCES)[number];
}

export interface Loaded {
  settings: Settings;
  /** Set by the company, and so not by the user. */
  managed: (keyof Settings)[];
}

const FORMAT_VERSION = 1;
const DEFAULTS: Settings = {
  server: "",
  key: "",
  project: "",
  origins: [],
  appearance: "device",
  maskText: false,
  maskInputs: true,
  networkBodies: false,
  canvas: false,
  personalImages: false,
};
const NAMES = Object.keys(DEFAULTS) as (keyof Settings)[];

export async function loadSettings(): Promise<Loaded> {
  const [own, managed] = await Promise.all([chrome.storage.local.get(NAMES), chrome.storage.managed.get(NAMES)]);
  return { settings: { ...DEFAULTS, ...own, ...managed }, managed: NAMES.filter((name) => name in managed) };
}

export function saveSettings(changes: Partial<Settings>): Promise<void> {
  return chrome.storage.local.set({ ...changes, formatVersion: FORMAT_VERSION });
}

export function isSetUp({ server, key, project }: Settings): boolean {
  return Boolean(server && key && project);
}

/** An origin and no more, since a path would suggest that only part of a site is recorded. */
export function parseOrigin(text: string): string {
  const origin = originOf(text.trim());
  if (!origin || text.includes("*") || new URL(text.trim()).href !== `${origin}/`) {
    throw new Error(`"${text.trim()}" is not an exact origin, such as https://login.example.com.`);
  }
  return origin;
}

export function parseRedirects(site: string, lines: string[]): string[] {
  const origins = new Set(lines.filter((line) => line.trim()).map(parseOrigin));
  origins.delete(site);
  if (origins.size >= MAX_ORIGINS) throw new Error(`A site can have up to ${MAX_ORIGINS - 1} redirect origins.`);
  return [...origins];
}

export function redirectsOf({ origins }: Settings, site: string): string[] {
  return origins.find((entry) => originOf(entry.site) === site)?.redirects ?? [];
}

export function withRedirects({ origins }: Settings, site: string, redirects: string[]): Site[] {
  const others = origins.filter((entry) => entry.site !== site);
  return redirects.length > 0 ? [...others, { site, redirects }] : others;
}
