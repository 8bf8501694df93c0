import { defineConfig } from "vitest/config";

export default defineConfig({
  // Each file starts browsers, which is slow on a small or busy machine.
  test: {
    include: ["test/*.test.ts"],
    globalSetup: "test/bundle.ts",
    maxWorkers: 2,
    testTimeout: 480_000,
    hookTimeout: 120_000,
  },
});
