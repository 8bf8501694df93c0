import AxeBuilder from "@axe-core/playwright";
import { type Api, type Server, startServer } from "@playhead/testing";
import { test as base, expect, type Locator, type Page, type WorkerFixture } from "@playwright/test";

export { expect };

interface Fixtures {
  /** A project of this test's own. */
  projectId: string;
  /** Signs the page's context in, and has it start in the test's project. */
  signIn(api?: Api): Promise<void>;
  /** Uncaught errors of any page. The test fails if one is left in it. */
  pageErrors: Error[];
}

/** One for each worker. */
export const serverFixture: [WorkerFixture<Server, object>, { scope: "worker"; timeout: number }] = [
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async ({}, use) => {
    const server = await startServer();
    await use(server);
    await server.stop();
  },
  { scope: "worker", timeout: 90_000 },
];

export const test = base.extend<Fixtures, { server: Server }>({
  server: serverFixture,
  page: async ({ page }, use) => {
    await use(page);
    // A poll that is still being answered by a route would fail the test as the page closes.
    if (!page.isClosed()) await page.unrouteAll({ behavior: "ignoreErrors" });
  },
  baseURL: ({ server }, use) => use(server.url),
  projectId: async ({ server }, use) => use(await server.admin.newProject()),
  signIn: ({ context, server, projectId }, use) =>
    use(async ({ url, key } = server.admin) => {
      const answer = await context.request.post(`${url}/api/session`, { data: { key }, headers: { origin: url } });
      await expect(answer).toBeOK();
      await context.addInitScript(
        ([origin, id]) => {
          if (window === top && location.origin === origin) localStorage["playhead.project"] ??= id;
        },
        [url, projectId],
      );
    }),
  pageErrors: [
    async ({ context }, use) => {
      const errors: Error[] = [];
      context.on("weberror", (failure) => errors.push(failure.error()));
      await use(errors);
      expect(errors, "uncaught errors in the page").toEqual([]);
    },
    { auto: true },
  ],
});

function setTheme(page: Page, theme: string | null): Promise<void> {
  return page.evaluate(async (theme) => {
    if (theme) document.documentElement.dataset.theme = theme;
    else delete document.documentElement.dataset.theme;
    const transitions = document.getAnimations().filter((animation) => animation instanceof CSSTransition);
    await Promise.allSettled(transitions.map((transition) => transition.finished));
  }, theme);
}

/** Runs axe in both themes. It cannot enter a frame that runs no script, so frames are left out. */
export async function expectAccessible(page: Page): Promise<void> {
  const before = await page.locator("html").getAttribute("data-theme");
  for (const theme of ["light", "dark"]) {
    await setTheme(page, theme);
    const axe = new AxeBuilder({ page }).options({ iframes: false, resultTypes: ["violations"] });
    const { violations } = await axe.exclude("iframe").setLegacyMode().analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
    expect(serious, `axe in the ${theme} theme`).toEqual([]);
  }
  await setTheme(page, before);
}

/** `fill` alone selects behind a code editor's back, so the editor's next update would undo the selection. */
export async function typeOver(editor: Locator, text: string): Promise<void> {
  await editor.press("Control+a");
  await editor.fill(text);
}
