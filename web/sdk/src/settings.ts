import type { Privacy } from "@playhead/recording";
import type { Options } from "./api";
import type { Endpoint } from "./endpoint";
import { warn } from "./guard";

interface Config extends Privacy {
  enabled: boolean;
  sampleRate: number;
  errorSampleRate: number;
  requireConsent: boolean;
  maskSelectors: string[];
  blockSelectors: string[];
}

/** The project's settings, with what the page adds. */
export interface Settings {
  sampleRate: number;
  errorSampleRate: number;
  requireConsent: boolean;
  privacy: Privacy;
  /** One selector for the masked and the blocked regions together. It is empty if there are none. */
  masked: string;
  blocked: string;
  /** Nobody can tell what an invalid selector was meant to hide, so everything is masked, or blocked. */
  invalid?: "mask" | "block";
}

/** Gives nothing if the project does not record, or the server did not say. */
export async function fetchSettings(endpoint: Endpoint, options: Options): Promise<Settings | undefined> {
  try {
    const response = await endpoint.getConfig();
    if (!response.ok) return void warn(`the server answered ${response.status}, so nothing is recorded`);
    const config: Config = await response.json();
    return config.enabled ? combined(config, options) : undefined;
  } catch {
    return undefined;
  }
}

function combined(config: Config, options: Options): Settings {
  const masks = config.maskSelectors.concat(options.maskSelectors ?? []);
  const blocks = config.blockSelectors.concat(options.blockSelectors ?? []);
  const broken = masks.concat(blocks).filter((selector) => !isValid(selector));
  broken.forEach((selector) => warn(`"${selector}" is no valid selector, so the whole page is hidden`));
  const isBroken = broken.length > 0;
  return {
    ...config,
    requireConsent: Boolean(config.requireConsent || options.requireConsent),
    privacy: {
      maskInputs: config.maskInputs !== false || isBroken,
      maskText: Boolean(config.maskText || options.maskText) || isBroken,
      networkBodies: config.networkBodies === true && !isBroken,
    },
    masked: masks.concat(blocks).filter(isValid).join(),
    blocked: blocks.filter(isValid).join(),
    invalid: isBroken ? (blocks.every(isValid) ? "mask" : "block") : undefined,
  };
}

/** A browser closes an open bracket or quote by itself, and such a selector would swallow those that follow it. */
function isValid(selector: string): boolean {
  try {
    return typeof selector === "string" && document.createElement("playhead").matches(`${selector},playhead`);
  } catch {
    return false;
  }
}
