import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";

const LICENSES = "licenses.txt";

/** The server also carries the SDK's script and its demo page, which `prebuild` has built. */
function withSdk(): Plugin {
  const built = fileURLToPath(new URL("../sdk/dist/site", import.meta.url));
  return {
    name: "with-sdk",
    writeBundle({ dir = "" }) {
      cpSync(built, join(dir, "sdk"), { recursive: true, filter: (path) => !path.endsWith(LICENSES) });
      const known = readFileSync(join(dir, LICENSES), "utf8");
      const [, ...packages] = readFileSync(join(built, LICENSES), "utf8").split(/(?=^## )/m);
      const others = packages.filter((notice) => !known.includes(notice.trim()));
      appendFileSync(join(dir, LICENSES), `\n${others.join("")}`);
    },
  };
}

export default defineConfig({
  plugins: [withSdk()],
  build: {
    // The first versions with `light-dark()`, on which the themes rest.
    target: ["chrome123", "firefox120", "safari17.5"],
    license: { fileName: LICENSES },
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
    rolldownOptions: {
      // Libraries mark their modules "use client", which means nothing without server rendering.
      onLog: (level, log, report) => (log.code === "MODULE_LEVEL_DIRECTIVE" ? undefined : report(level, log)),
    },
  },
});
