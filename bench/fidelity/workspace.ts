// This folder is no package of `web`, so it reaches that workspace by path.

import { createRequire } from "node:module";
import type * as Pngjs from "../../web/node_modules/@types/pngjs";

export { withoutRepeats } from "../../web/capture/src";
export { startCapture } from "../../web/capture/src/playwright";
export { default as pixelmatch } from "../../web/node_modules/pixelmatch/index.js";
export type { Browser, Page } from "../../web/node_modules/playwright-core";
export type { Recording } from "../../web/recording/src";
export { launchChromium, type Server, startServer } from "../../web/testing/src";

export const { PNG }: typeof Pngjs = createRequire(new URL("../../web/", import.meta.url))("pngjs");
