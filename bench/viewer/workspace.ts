// This folder is no package of `web`, so it reaches that workspace by path.

export type { Browser, BrowserContext, Page } from "../../web/node_modules/playwright-core";
export { SESSION_PATH } from "../../web/client/src";
export type { EventType, Recording, RecordingEvent } from "../../web/recording/src";
export { launchChromium, recordingOf, type Server, startServer, VisitorTab } from "../../web/testing/src";

export const RRWEB = new URL("../../web/node_modules/@rrweb/replay/", import.meta.url);
