import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";

async function packagesIn(entry: string) {
  const stdin = { contents: `export * from "${entry}"`, resolveDir: fileURLToPath(new URL(".", import.meta.url)) };
  const { metafile } = await build({ stdin, bundle: true, write: false, metafile: true, platform: "browser" });
  const packageOf = (path) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? [];
  return [...new Set(Object.keys(metafile.inputs).flatMap(packageOf))];
}

test("the session and the page's recorder bundle for a browser, and only the recorder brings rrweb", async () => {
  expect(await packagesIn("@playhead/capture")).toEqual(["entities", "eventsource-parser"]);
  expect(await packagesIn("@playhead/capture/page")).toEqual(["@rrweb/record"]);
});
