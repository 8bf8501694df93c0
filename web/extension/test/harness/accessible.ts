import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Runs axe in both themes. It cannot enter the replay, which runs no script, so frames are left out. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(() =>
      Promise.allSettled(
        document
          .getAnimations()
          .filter((it) => it instanceof CSSTransition)
          .map((it) => it.finished),
      ),
    );
    const axe = new AxeBuilder({ page }).options({ iframes: false, resultTypes: ["violations"] });
    const { violations } = await axe.exclude("iframe").setLegacyMode().analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(
      serious.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id} at ${target}`)),
      colorScheme,
    ).toEqual([]);
  }
}
