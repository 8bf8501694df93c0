import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import type { BrowserContext, BrowserType } from "playwright-core";

const PROGRAMS = ["google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome.exe"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/opt/google/chrome/chrome",
  ...["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"].flatMap((name) => {
    const folder = process.env[name];
    return folder ? join(folder, "Google/Chrome/Application/chrome.exe") : [];
  }),
];

export interface BrowserOptions {
  headed?: boolean;
  /** More flags for the browser. */
  browserFlag?: string[];
}

export interface Browser {
  context: BrowserContext;
  /** Only if one was asked for. */
  cdpUrl?: string;
  close(): Promise<void>;
}

function findBrowser(chromium: BrowserType): string {
  const { CHROMIUM, PATH = "" } = process.env;
  if (CHROMIUM && !existsSync(CHROMIUM)) throw new Error(`CHROMIUM is ${CHROMIUM}, and there is no such file`);
  const onPath = PROGRAMS.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = CHROMIUM || [...onPath, ...USUAL_PLACES, chromium.executablePath()].find((path) => existsSync(path));
  if (!found) throw new Error("neither Chrome nor Chromium was found; install one, or set CHROMIUM to its path");
  return found;
}

/** Each start has an empty profile, which goes with it. */
export async function launchBrowser(
  { headed, browserFlag = [] }: BrowserOptions,
  page: { locale?: string; viewport?: { width: number; height: number }; withCdp?: boolean } = {},
): Promise<Browser> {
  // It takes a second to load, which most commands can do without.
  const { chromium } = await import("playwright-core");
  const executablePath = findBrowser(chromium);
  const profile = await mkdtemp(join(tmpdir(), "playhead-agent-"));
  const forget = (): Promise<void> => rm(profile, { recursive: true, force: true, maxRetries: 5 });
  const { withCdp, ...emulated } = page;
  try {
    const context = await chromium.launchPersistentContext(profile, {
      ...emulated,
      executablePath,
      headless: !headed,
      // Chrome refuses its sandbox to root.
      chromiumSandbox: process.getuid?.() !== 0 && !browserFlag.includes("--no-sandbox"),
      args: [...browserFlag, ...(withCdp ? ["--remote-debugging-port=0"] : [])],
      // A run that is interrupted still needs its browser, for the assertions.
      handleSIGINT: false,
      handleSIGTERM: false,
    });
    const port = withCdp && parseInt(await readFile(join(profile, "DevToolsActivePort"), "utf8"));
    return {
      context,
      cdpUrl: port ? `http://127.0.0.1:${port}` : undefined,
      close: () => context.close().finally(forget),
    };
  } catch (error) {
    await forget();
    throw error;
  }
}
