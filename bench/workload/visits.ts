// What a visitor does on each page: one step, chosen by chance.

import type { Hand } from "../../web/capture/scripts/hand";
import type { Page } from "../../web/node_modules/playwright-core";
import type { Chance } from "./chance";

export class Visitor {
  constructor(
    private readonly page: Page,
    private readonly hand: Hand,
    private readonly chance: Chance,
  ) {}

  grid(): Promise<void> {
    return this.chance.of([
      () => this.clickAny(".tabulator-col"),
      () => this.clickAny(".tabulator-page:enabled"),
      () => this.clickAny(".tabulator-cell"),
      () => this.clickAny(".tabulator-cell"),
      () => this.search(),
    ])();
  }

  editor(): Promise<void> {
    const write = async (): Promise<void> => {
      await this.clickAny(".ql-editor p");
      await this.page.keyboard.type(`${this.chance.words(8)}.\n`, { delay: 70 });
    };
    return this.chance.of([write, write, () => this.clickAny(".ql-bold, .ql-italic"), () => this.search()])();
  }

  calendar(): Promise<void> {
    return this.chance.of([() => this.clickAny(".fc-button"), () => this.clickAny(".fc-event"), () => this.search()])();
  }

  shop(): Promise<void> {
    return this.clickAny("[data-testid^=add-], header a");
  }

  private async clickAny(selector: string): Promise<void> {
    const matches = this.page.locator(selector).filter({ visible: true });
    const count = await matches.count();
    if (count > 0) await this.hand.click(matches.nth(this.chance.below(Math.min(count, 60))));
  }

  private async search(): Promise<void> {
    await this.hand.type(this.page.getByLabel("Search"), `${this.chance.words(1)}\n`);
  }
}
