import type { BrowserContext, Page } from "playwright-core";

/** So that an id is not taken for a position in the list. */
const FIRST_ID = 1234;

export class Tabs {
  private readonly byId = new Map<number, Page>();
  private nextId = FIRST_ID;

  constructor(private readonly context: BrowserContext) {
    const add = (page: Page): void => {
      const id = this.nextId++;
      this.byId.set(id, page);
      page.on("close", () => this.byId.delete(id)).on("crash", () => this.byId.delete(id));
    };
    context.pages().forEach(add);
    context.on("page", add);
  }

  /** Without an id, the one that was opened last. */
  get(id: number | undefined): Page {
    const page = id === undefined ? [...this.byId.values()].at(-1) : this.byId.get(id);
    if (page) return page;
    const open = this.byId.size > 0 ? `the tabs are ${[...this.byId.keys()].join(", ")}` : "open one with browser_tabs";
    throw new Error(`there is no tab${id === undefined ? "" : ` ${id}`}; ${open}`);
  }

  idOf(page: Page): number | undefined {
    return [...this.byId].find(([, it]) => it === page)?.[0];
  }

  open(): Promise<Page> {
    return this.context.newPage();
  }

  list(): Promise<{ tabId: number; url: string; title: string }[]> {
    return Promise.all(
      [...this.byId].map(async ([tabId, page]) => ({
        tabId,
        url: page.url(),
        title: await page.title().catch(() => ""),
      })),
    );
  }
}
