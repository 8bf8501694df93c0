import { defineConfig } from "vite";
import { injectable } from "./build/injectable.ts";
import { zipped } from "./build/zipped.ts";

const PAGES = ["popup", "options", "review", "dock", "comment", "film"];

export default defineConfig({
  root: "src",
  publicDir: "../public",
  plugins: [injectable(), zipped("playhead-extension.zip")],
  build: {
    outDir: "../dist/unpacked",
    emptyOutDir: true,
    target: "chrome140",
    license: { fileName: "licenses.txt" },
    modulePreload: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: {
        background: "src/background/main.ts",
        ...Object.fromEntries(PAGES.map((page) => [page, `src/${page}.html`])),
      },
      output: { entryFileNames: "[name].js" },
      // Libraries mark their modules "use client", which means nothing without server rendering.
      onLog: (level, log, report) => (log.code === "MODULE_LEVEL_DIRECTIVE" ? undefined : report(level, log)),
    },
  },
});
