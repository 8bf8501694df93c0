import { defineConfig } from "vitest/config";

export default defineConfig({
  // Each file starts browsers, which is slow on a small or busy machine.
  test: { include: ["test/*.test.ts"], fileParallelism: false, testTimeout: 240_000, hookTimeout: 120_000 },
});
