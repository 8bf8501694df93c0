// The checks that decide a run. They are made after the agent has ended, and ask nothing of it.

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { reasonOf } from "@playhead/capture";
import type { Status } from "@playhead/recording";
import type { APIRequestContext, Page } from "playwright-core";
import { inTime } from "../browser/inPage";
import { locate } from "../browser/selector";
import type { Assertion } from "./scenario";

/** A page may still be drawing what the agent's last action brought about. */
const PAGE_GRACE_MS = 2000;
const OBSERVED_LENGTH = 300;

export interface Sandbox {
  baseUrl: string;
  request: APIRequestContext;
  /** Absent if the agent worked in a browser of its own. */
  page?: Page;
  /** Fills in the parameters of a header. */
  headersOf(headers: Record<string, string> | undefined): Record<string, string>;
}

type Finding = [holds: boolean, observed: string];

export async function verify(assertion: Assertion, sandbox: Sandbox): Promise<{ status: Status; observed: string }> {
  const { page } = sandbox;
  let finding: Finding;
  try {
    if (assertion.type === "http" || assertion.type === "json") finding = await askServer(assertion, sandbox);
    else if (!page) return { status: "unsupported", observed: "A trace has no live page to check." };
    else finding = await withGrace(() => inTime(askPage(assertion, page)));
  } catch (error) {
    finding = [false, reasonOf(error)];
  }
  // A part of a secret would get past redaction, so a long text is left out whole.
  const observed = finding[1].length > OBSERVED_LENGTH ? `a value of ${finding[1].length} characters` : finding[1];
  return { status: finding[0] ? "passed" : "failed", observed };
}

async function withGrace(ask: () => Promise<Finding>): Promise<Finding> {
  for (const deadline = performance.now() + PAGE_GRACE_MS; performance.now() < deadline; await sleep(100)) {
    const finding = await ask().catch(() => undefined);
    if (finding?.[0]) return finding;
  }
  return ask();
}

function fits(
  text: string,
  { equals, contains = "", matches = "" }: { equals?: string; contains?: string; matches?: string },
): boolean {
  return (equals ?? text) === text && text.includes(contains) && new RegExp(matches, "u").test(text);
}

/** A page's own text is never reported, since it may be that of a masked region. */
async function askPage(it: Exclude<Assertion, { type: "http" | "json" }>, page: Page): Promise<Finding> {
  if (page.isClosed()) return [false, "the tab was closed"];
  if (it.type === "url") {
    const equals = it.equals && new URL(it.equals, page.url()).href;
    return [fits(page.url(), { ...it, equals }), page.url()];
  }
  if (it.type === "text") {
    const isVisible = (await page.getByText(it.text).filter({ visible: true }).count()) > 0;
    return [isVisible === it.visible, isVisible ? "visible" : "not visible"];
  }
  const texts = await locate(page, it.selector).filter({ visible: true }).allInnerTexts();
  const others = texts.filter((text) => !fits(text.trim(), it)).length;
  return [
    texts.length === it.count && others === 0,
    `${texts.length} visible${others ? `, ${others} with another text` : ""}`,
  ];
}

async function askServer(it: Extract<Assertion, { type: "http" | "json" }>, sandbox: Sandbox): Promise<Finding> {
  const options = { headers: sandbox.headersOf(it.headers), maxRedirects: 0, timeout: 10_000 };
  const response = await sandbox.request.get(new URL(it.url, sandbox.baseUrl).href, options);
  const status = `status ${response.status()}`;
  if (it.type === "http") {
    const hasBody = fits(await response.text(), it);
    return [response.status() === it.status && hasBody, hasBody ? status : `${status}, with another body`];
  }
  if (!response.ok()) return [false, status];
  const body: unknown = await response.json().catch(() => undefined);
  const keys = it.pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const value = keys.reduce<unknown>(
    (outer, key) => (outer instanceof Object && Object.hasOwn(outer, key) ? Reflect.get(outer, key) : undefined),
    body,
  );
  if (value === undefined) return [false, body === undefined ? "the answer is not JSON" : "there is no such value"];
  const length = Array.isArray(value) || typeof value === "string" ? value.length : undefined;
  const holds = (it.equals === undefined || isDeepStrictEqual(value, it.equals)) && (it.length ?? length) === length;
  // With its key, by which redaction knows a secret.
  return [
    holds,
    it.equals === undefined ? `length ${length ?? "unknown"}` : JSON.stringify({ [keys.at(-1) ?? "body"]: value }),
  ];
}
