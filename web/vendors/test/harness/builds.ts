// A small app that throws, and its minified builds with source maps.

import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { build as esbuild } from "esbuild";
import { build as vite } from "vite";
import { onTestFinished } from "vitest";
import webpack from "webpack";
import { listen } from "./site";

const SOURCES = {
  "cart.js": `// Prices are in cents.
export class Cart {
  lines = [];

  add(name, cents) {
    this.lines.push({ name, cents });
  }

  totalWith(voucher) {
    const sum = this.lines.reduce((all, line) => all + line.cents, 0);
    return sum - voucher.discount.cents;
  }
}
`,
  "main.js": `import { Cart } from "./cart.js";

const cart = new Cart();
cart.add("Mug", 1200);

function showTotal(event) {
  event.target.textContent = cart.totalWith(event.target.dataset);
}

for (const name of ["click", "keyup"]) document.querySelector("button").addEventListener(name, showTotal);
`,
};

/** Each writes `dist/app.js` and its map. */
export const BUNDLERS = {
  Vite: (root: string) =>
    vite({
      root,
      configFile: false,
      logLevel: "warn",
      build: {
        sourcemap: true,
        rolldownOptions: { input: join(root, "src/main.js"), output: { entryFileNames: "app.js" } },
      },
    }),
  async webpack(context: string) {
    const config = { context, mode: "production", devtool: "source-map", entry: { app: "./src/main.js" } };
    const stats = await promisify(webpack)({ ...config, output: { path: join(context, "dist") } });
    if (stats.hasErrors()) throw new Error(stats.toString());
  },
  esbuild: (absWorkingDir: string, more = {}) =>
    esbuild({
      absWorkingDir,
      entryPoints: ["src/main.js"],
      outfile: "dist/app.js",
      bundle: true,
      minify: true,
      sourcemap: true,
      ...more,
    }),
};

/** As a bundler's plug-in marks a script: the comment is for the upload, and the registry for the page. */
export const withDebugId = (debugId: string) => (root: string) =>
  BUNDLERS.esbuild(root, {
    banner: { js: `(window._sentryDebugIds ||= {})[new Error().stack] = "${debugId}";` },
    footer: { js: `//# debugId=${debugId}` },
  });

/** Gives the build's folder. */
export async function built(bundle: (root: string) => Promise<unknown>) {
  const root = await mkdtemp(join(tmpdir(), "playhead-build-"));
  onTestFinished(() => rm(root, { recursive: true }));
  await mkdir(join(root, "src"));
  for (const [name, code] of Object.entries(SOURCES)) await writeFile(join(root, "src", name), code);
  await bundle(root);
  return join(root, "dist");
}

/** Serves a page with this head, and the build's script under `/assets`. The map is not public. */
export async function serveBuild(folder: string, head: string) {
  const page = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${head}
    <button>Show the total</button><script type="module" src="/assets/app.js"></script>`;
  const script = await readFile(join(folder, "app.js"), "utf8");
  const address = await listen(({ url }, response) => {
    const [type, body] = url === "/assets/app.js" ? ["text/javascript", script] : ["text/html", page];
    response.writeHead(200, { "content-type": type }).end(body);
  });
  return `http://${address}`;
}
