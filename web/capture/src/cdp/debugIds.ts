import { type DebugId, isDebugId, registeredDebugIds, REGISTRIES } from "../page/debugIds";
import type { Debugger } from "./connection";

const MOST_SCRIPTS = 1000;
const LONGEST_EVALUATION_MS = 1000;

/** Finds the debug ids of scripts, once for each script of a document. */
export class DebugIds {
  private readonly known = new Map<string, Promise<string | undefined>>();
  /** By address, while the scripts are being listed. */
  private listed?: Map<string, string>;
  private listing?: Promise<Map<string, string>>;

  constructor(private readonly cdp: Debugger) {
    // After a deployment, the same address may be another script.
    cdp.on("Page.frameNavigated", () => this.known.clear());
    cdp.on("Debugger.scriptParsed", ({ url, buildId }) => void (isDebugId(buildId) && this.listed?.set(url, buildId)));
  }

  /** Leaves out a script without one. */
  async of(scripts: string[], contextId: number | undefined): Promise<DebugId[]> {
    const urls = [...new Set(scripts)];
    const fresh = urls.filter((url) => !this.known.has(url)).slice(0, MOST_SCRIPTS - this.known.size);
    const lookup = this.lookUp(fresh, contextId);
    const idOf = async (url: string): Promise<string | undefined> => (await lookup).get(url);
    for (const url of fresh) this.known.set(url, idOf(url));
    const found = await Promise.all(urls.map(async (url) => ({ url, debugId: await this.known.get(url) })));
    return found.filter((it): it is DebugId => it.debugId !== undefined);
  }

  private async lookUp(urls: string[], contextId: number | undefined): Promise<Map<string, string>> {
    if (urls.length === 0) return new Map();
    const registered = registeredDebugIds(urls, await this.registries(contextId));
    const commented = registered.length < urls.length ? await (this.listing ??= this.listScripts()) : [];
    return new Map([...commented, ...registered.map(({ url, debugId }) => [url, debugId] as const)]);
  }

  private async registries(contextId: number | undefined): Promise<unknown[]> {
    const expression = `[${REGISTRIES.map((name) => `this.${name}`).join()}]`;
    const options = { returnByValue: true, silent: true, timeout: LONGEST_EVALUATION_MS };
    const answer = await this.cdp.send("Runtime.evaluate", { expression, contextId, ...options }).catch(() => null);
    return Array.isArray(answer?.result.value) ? answer.result.value : [];
  }

  /**
   * Only the `Debugger` domain knows a script's `//# debugId=` comment. It slows the page and stops at a `debugger`
   * statement, so it is on just while it names the scripts, and is turned off without waiting for that.
   */
  private async listScripts(): Promise<Map<string, string>> {
    const listed = (this.listed = new Map());
    const on = this.cdp.send("Debugger.enable", { maxScriptsCacheSize: 0 });
    await Promise.allSettled([on, this.cdp.send("Debugger.disable")]);
    this.listed = this.listing = undefined;
    return listed;
  }
}
