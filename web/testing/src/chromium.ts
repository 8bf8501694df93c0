import { type Browser, chromium } from "playwright-core";
import { findProgram } from "./programs";

/** Flags with which Chromium finds no host but this machine. */
export const loopbackOnly = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"];

/** Chromium reads only its last `--disable-features`, so ours repeats Playwright's. A test in `capture` compares them. */
const OFF_IN_PLAYWRIGHT = [
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "HttpsFirstBalancedModeAutoEnable",
  "LensOverlay",
  "MediaRouter",
  "PaintHolding",
  "SuppressFullscreenFromUnfocusedView",
  "ThirdPartyStoragePartitioning",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "TcpPortRandomizationWin",
  "OptimizationHints",
  "NetworkTimeServiceQuerying",
  "AimEnabled",
  "PreconnectToSearch",
  "msForceBrowserSignIn",
  "msEdgeUpdateLaunchServicesPreferredVersion",
];
/** For each window Chromium would load the address bar's two popups, and start a process to spare. */
const UNUSED = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"];

/** The flags of every test's browser. */
export const chromiumFlags = [...loopbackOnly, `--disable-features=${[...OFF_IN_PLAYWRIGHT, ...UNUSED]}`];

export function findChromium(): string {
  return findProgram("Chromium", "CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args: chromiumFlags });
}
