import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { PageOptions } from "../page/options";
import type { Names } from "./inject";

let bundle: Promise<string> | undefined;

async function buildBundle(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("./inject.ts", import.meta.url))],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    globalName: "recorder",
  });
  return outputFiles.map(({ text }) => text).join("");
}

export type PageScript = (options: PageOptions, names: Names) => string;

/** The recorder is bundled once a process. */
export async function loadPageScript(): Promise<PageScript> {
  const code = await (bundle ??= buildBundle());
  return (options, names) => `(() => { ${code}; recorder.inject(...${JSON.stringify([options, names])}); })()`;
}
