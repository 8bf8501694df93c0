import { fileURLToPath } from "node:url";
import { defineConfig, type EnvironmentOptions } from "vite";
import { npmPackage } from "./build/npmPackage.ts";
import { patchedRrweb } from "./build/rrweb/index.ts";
import { trimmedFflate } from "./build/trimmedFflate.ts";

const bundle = (entry: string, format: "iife" | "es", file: string, outDir: string): EnvironmentOptions => ({
  consumer: "client",
  build: {
    lib: { entry, formats: [format], name: "playheadSdk", fileName: () => file },
    outDir,
    // The first versions with `CompressionStream`.
    target: ["chrome111", "firefox115", "safari16.4"],
    // Its output compresses best, and the script has 45 kB. A site minifies the module itself.
    minify: format === "iife" && "terser",
    terserOptions: { ecma: 2020, safari10: false, compress: { passes: 3, keep_fargs: false } },
    emptyOutDir: false,
    copyPublicDir: entry.startsWith("demo/"),
    license: !entry.startsWith("demo/") && { fileName: "licenses.txt" },
    reportCompressedSize: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
});

export default defineConfig({
  logLevel: "warn",
  publicDir: "demo/public",
  plugins: [patchedRrweb(), trimmedFflate(), npmPackage()],
  resolve: { alias: { "entities/decode": fileURLToPath(new URL("src/mask/references.ts", import.meta.url)) } },
  builder: {},
  environments: {
    client: bundle("src/script.ts", "iife", "playhead.js", "dist/site"),
    demo: bundle("demo/demo.ts", "iife", "demo.js", "dist/site"),
    npm: bundle("src/index.ts", "es", "index.js", "dist/package"),
  },
});
