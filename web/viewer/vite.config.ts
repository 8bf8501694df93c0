import { defineConfig } from "vite";

export default defineConfig({
  build: {
    // The first versions with `light-dark()`, on which the themes rest.
    target: ["chrome123", "firefox120", "safari17.5"],
    license: { fileName: "licenses.txt" },
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
    rolldownOptions: {
      // Libraries mark their modules "use client", which means nothing without server rendering.
      onLog: (level, log, report) => (log.code === "MODULE_LEVEL_DIRECTIVE" ? undefined : report(level, log)),
    },
  },
});
