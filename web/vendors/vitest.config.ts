import { defineConfig } from "vitest/config";

export default defineConfig({
  // Each file starts a browser, which is slow on a small or busy machine.
  test: {
    maxWorkers: 2,
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 90_000, interval: 500 } },
  },
});
