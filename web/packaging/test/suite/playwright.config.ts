// The suites here are copied into a project that has the package installed. Most of their tests fail on purpose.

import type { PlayheadOptions } from "@playhead/playwright";
import { defineConfig } from "@playwright/test";

const { REPORTERS = "[]", USE = "{}", SITE, CHROMIUM } = process.env;

export default defineConfig<PlayheadOptions>({
  timeout: 120_000,
  reporter: JSON.parse(REPORTERS),
  use: { baseURL: SITE, launchOptions: { executablePath: CHROMIUM }, ...JSON.parse(USE) },
  projects: [{ name: "desktop" }],
});
