import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { chromiumFlags, findChromium } from "@playhead/testing";
import { type BrowserContext, type CDPSession, chromium, expect, type Locator, type Page } from "@playwright/test";
import { unzipSync } from "fflate";

const ZIP = new URL("../../dist/playhead-extension.zip", import.meta.url);

// A popup is not a tab, and Playwright otherwise leaves it alone.
process.env.PW_CHROMIUM_ATTACH_TO_OTHER = "1";

/** For a poll that costs nothing. By default the pauses between tries grow to a second. */
export const PROMPTLY = { intervals: [25] };

const OTHER_EXTENSION = {
  manifest_version: 3,
  name: "Another extension",
  version: "1",
  web_accessible_resources: [{ resources: ["page.html"], matches: ["<all_urls>"] }],
};

/** `limited` is the same without `unlimitedStorage`, under which only a full disk would refuse a write. */
export type Edition = "packaged" | "limited";

/** Writes a folder for each edition, and an extension with just a page into `other`. */
export async function unpack(folder: string): Promise<void> {
  const packaged = Object.entries(unzipSync(await readFile(ZIP)));
  const files: Record<string, string | Uint8Array> = {
    ...Object.fromEntries(
      ["packaged", "limited"].flatMap((edition) => packaged.map(([name, content]) => [`${edition}/${name}`, content])),
    ),
    "other/manifest.json": JSON.stringify(OTHER_EXTENSION),
    "other/page.html": "Another extension",
  };
  files["limited/manifest.json"] = Buffer.from(files["limited/manifest.json"] ?? "")
    .toString()
    .replace(/"unlimitedStorage",/, "");
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
}

/** Chromium with the extension. */
export class Chrome {
  static async launch(folder: string, edition: Edition = "packaged"): Promise<Chrome> {
    const context = await chromium.launchPersistentContext("", {
      executablePath: findChromium(),
      viewport: null,
      ignoreDefaultArgs: ["--disable-extensions", "--disable-back-forward-cache"],
      args: [
        ...chromiumFlags,
        "--window-size=1280,900",
        "--enable-unsafe-extension-debugging",
        "--enable-features=EnablePolicyTestPage",
        `--load-extension=${join(folder, edition)}`,
      ],
    });
    const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
    const cdp = await context.browser()?.newBrowserCDPSession();
    if (!cdp) throw new Error("the context has no browser");
    return new Chrome(context, cdp, new URL(worker.url()).host, folder);
  }

  private constructor(
    readonly context: BrowserContext,
    readonly cdp: CDPSession,
    readonly id: string,
    private readonly folder: string,
  ) {}

  get origin(): string {
    return `chrome-extension://${this.id}`;
  }

  async open(url: string): Promise<Page> {
    const page = await this.context.newPage();
    await page.goto(url.includes(":") ? url : `${this.origin}/${url}`);
    return page;
  }

  /** Runs with the extension's own rights, in a tab that is closed again. */
  async inExtension<T>(script: string): Promise<T> {
    const page = await this.open("manifest.json");
    const result = await page.evaluate<T>(script);
    await page.close();
    return result;
  }

  /** The records in one store of the extension's database. */
  stored<T>(store: string): Promise<T[]> {
    return this.inExtension(`(async () => {
      const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await result(indexedDB.open("playhead"));
      return result(database.transaction("${store}").objectStore("${store}").getAll());
    })()`);
  }

  /** Presses the toolbar's button, which is what lets an extension film a tab. */
  async openPopup(page: Page): Promise<Page> {
    await page.bringToFront();
    const { targetInfos } = await this.cdp.send("Target.getTargets", { filter: [{ type: "tab" }] });
    const targetId = targetInfos.find(({ url }) => url === page.url())?.targetId ?? "";
    const before = this.context.pages();
    await this.cdp.send("Extensions.triggerAction", { id: this.id, targetId });
    return this.pageAt("popup.html", before);
  }

  async pageAt(path: string, except: Page[] = []): Promise<Page> {
    const find = () =>
      this.context.pages().find((it) => !except.includes(it) && it.url().startsWith(`${this.origin}/${path}`));
    await expect.poll(() => find() !== undefined, { message: `${path} opens`, ...PROMPTLY }).toBe(true);
    return find() as Page;
  }

  async pageOfAnotherExtension(): Promise<string> {
    const { id } = await this.cdp.send("Extensions.loadUnpacked", { path: join(this.folder, "other") });
    return `chrome-extension://${id}/page.html`;
  }

  /** Goes through Chrome's own policy service and the extension's schema, and touches no file of this machine. */
  async setPolicy(values: object): Promise<void> {
    const mandatory = { namespace: this.id, source: 2, scope: 1, level: 1 };
    const policies = JSON.stringify(Object.entries(values).map(([name, value]) => ({ ...mandatory, name, value })));
    const page = await this.open("chrome://policy/test");
    await page.evaluate(`import("chrome://resources/js/cr.js")
      .then(({ sendWithPromise }) => sendWithPromise("setLocalTestPolicies", ${JSON.stringify(policies)}, ""))`);
    await page.close();
  }

  async limitStorage(quotaSize: number): Promise<void> {
    const page = await this.open("manifest.json");
    const cdp = await this.context.newCDPSession(page);
    await cdp.send("Storage.overrideQuotaForOrigin", { origin: this.origin, quotaSize });
  }

  async stopWorker(page: Page): Promise<void> {
    const cdp = await this.context.newCDPSession(page);
    await cdp.send("ServiceWorker.enable");
    await cdp.send("ServiceWorker.stopAllWorkers");
    await cdp.detach();
  }
}

/** For a control that closes its popup, which may be gone before the click is acknowledged. */
export async function clickToLeave(control: Locator): Promise<void> {
  await control.click({ noWaitAfter: true }).catch((error) => {
    if (!/has been closed/.test(String(error))) throw error;
  });
}
