import type { Page } from "playwright-core";
import { cardPrefix, fetched, harmless, passwordPrefix, served, typed } from "./planted";

export interface Step {
  name: string;
  act(page: Page): Promise<void>;
  /** What the page holds after this step, beside what it held from the start. */
  secrets: string[];
  harmlessText: string[];
}

export async function openShop(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.locator("#wallet .saved").waitFor();
}

export const secretsFromTheStart = Object.values(served);

export const steps: Step[] = [
  {
    name: "the page has loaded",
    act: (page) => page.locator("#email").focus(),
    secrets: [],
    harmlessText: [harmless.passwordHint],
  },
  {
    name: "the password is half typed",
    async act(page) {
      await page.locator("#email").pressSequentially(typed.email);
      await page.locator("#password").pressSequentially(passwordPrefix);
    },
    secrets: [typed.email, passwordPrefix],
    harmlessText: [harmless.passwordHint],
  },
  {
    name: "the password is revealed and accepted",
    async act(page) {
      await page.keyboard.type(typed.password.slice(passwordPrefix.length));
      await page.locator("#reveal").click();
      await page.locator("#enter").click();
      await page.locator("#latest").waitFor();
    },
    secrets: [typed.email, typed.password, ...Object.values(fetched)],
    harmlessText: [harmless.laterOrder, "Accepted", "just now"],
  },
  {
    name: "the card is half typed",
    act: (page) => page.locator("#card").pressSequentially(cardPrefix),
    secrets: [cardPrefix],
    harmlessText: ["Basket is open"],
  },
  {
    name: "the order is paid",
    async act(page) {
      await page.keyboard.type(typed.card.slice(cardPrefix.length));
      await page.locator("#note").pressSequentially(harmless.deliveryNote);
      await page.locator("#shipping").selectOption("courier");
      await page.frameLocator("#refund").locator("#code").pressSequentially(typed.oneTimeCode);
      await page.locator("#pay").click();
    },
    secrets: [...Object.values(typed), ...Object.values(fetched)],
    harmlessText: [harmless.deliveryNote, "Charged", "in full", ...harmless.staffNotes, ...harmless.chatMessages],
  },
];
