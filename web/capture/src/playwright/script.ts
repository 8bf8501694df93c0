import { bundleForPage } from "../bundle";
import type { PageOptions } from "../page/options";
import type { Names } from "./inject";

export type PageScript = (options: PageOptions, names: Names) => string;

export async function loadPageScript(): Promise<PageScript> {
  const recorder = await bundleForPage(new URL("./inject.ts", import.meta.url));
  return (options, names) => `${recorder}.inject(...${JSON.stringify([options, names])})`;
}
