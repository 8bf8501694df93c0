/** How a workspace's sources become a package. All paths are within the workspace. */
export interface Recipe {
  platform: "node" | "browser";
  /** The source of each import path, such as `./page`. */
  modules?: Record<string, string>;
  /** The source of each command. */
  commands?: Record<string, string>;
  /** Is exported under its file's name, followed by the styles that the modules import. */
  stylesheet?: string;
  /** Dependencies of which the user's app must have only one copy. */
  peers?: Record<string, string>;
}

/** By the workspace's folder. The SDK is not here, since it has a build of its own. */
export const RECIPES: Record<string, Recipe> = {
  capture: {
    platform: "node",
    modules: { ".": "src/index.ts", "./page": "src/page/index.ts", "./playwright": "src/playwright/index.ts" },
  },
  client: { platform: "browser", modules: { ".": "src/index.ts" } },
  player: {
    platform: "browser",
    modules: { ".": "src/index.ts" },
    stylesheet: "src/theme.css",
    peers: { react: "^19.0.0" },
  },
  playwright: { platform: "node", modules: { ".": "src/index.ts", "./reporter": "src/reporter/index.ts" } },
  agent: { platform: "node", commands: { "playhead-agent": "src/main.ts" } },
};

/** The name of an import path's files in the package, without their endings. */
export function fileNameOf(importPath: string): string {
  return importPath === "." ? "index" : importPath.slice("./".length);
}

export function byFileName(modules: Recipe["modules"] = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(modules).map(([importPath, source]) => [fileNameOf(importPath), source]));
}
