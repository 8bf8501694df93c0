import type { RequestListener } from "node:http";
import { text } from "node:stream/consumers";
import type { Page } from "playwright-core";

/** An app, a visit to it, and what a recording of that visit should lose and keep. All values are made up. */
export interface App {
  /** Gives its address. It stops with the test. */
  start(): Promise<string>;
  visit(page: Page, url: string): Promise<void>;
  /** Each in every spelling that the app gives it. */
  secrets: string[];
  evidence: string[];
}

export const escapeHtml = (value: string) => value.replace(/[&<>"'!]/g, (it) => `&#${it.charCodeAt(0)};`);

/** Answers with a page that is made of the posted form. */
export function pageOfForm(render: (form: URLSearchParams) => string): RequestListener {
  return async (request, response) => {
    const html = render(new URLSearchParams(await text(request)));
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
    response.end(`<!doctype html><link rel="icon" href="data:,">${html}`);
  };
}

export async function typeInto(page: Page, values: Record<string, string>) {
  for (const [selector, value] of Object.entries(values)) await page.locator(selector).pressSequentially(value);
}
