// A flow as a Playwright test. Whatever was recorded goes in as a string literal, never as code or a comment.

import { codeOf } from "../browser/selector";
import { type Flow, openingOf, type Step } from "./format";
import { allParametersOf, partsOf, variableOf } from "./parameters";

const PARAMETER = `function parameter(variable: string): string {
  const value = process.env[variable];
  if (value === undefined) throw new Error(\`Set \${variable} to run this test\`);
  return value;
}`;

const SETTLED = `/** Acts, and then gives the requests that this sets off a few seconds to end. */
async function settled(page: Page, act: () => Promise<unknown>): Promise<void> {
  const pending = new Set<Request>();
  let lastChange = 0;
  const begin = (request: Request) => ((lastChange = Date.now()), void pending.add(request));
  const end = (request: Request) => ((lastChange = Date.now()), void pending.delete(request));
  page.on("request", begin).on("requestfinished", end).on("requestfailed", end);
  await act();
  const deadline = (lastChange = Date.now()) + 3000;
  while (Date.now() < deadline && (pending.size > 0 || Date.now() - lastChange < 150)) await sleep(20);
  page.off("request", begin).off("requestfinished", end).off("requestfailed", end);
  await page.waitForLoadState();
}`;

const quoted = (text: string): string =>
  JSON.stringify(text).replace(/[\u2028\u2029]/g, (it) => `\\u${it.charCodeAt(0).toString(16)}`);

export function toPlaywright(flow: Flow): string {
  const names = allParametersOf(flow);
  const values = names.map((name) => `  ${name}: parameter(${quoted(variableOf(name))}),`);
  const steps = [openingOf(flow) ?? [], flow.steps].flat();
  const body = [
    `test.setTimeout(${30_000 + 3000 * steps.length});`,
    ...(names.length > 0 ? ["const params = {", ...values, "};"] : []),
    ...steps.flatMap(linesOf),
  ];
  return `${[
    'import { setTimeout as sleep } from "node:timers/promises";\nimport { expect, type Page, type Request, test } from "@playwright/test";',
    `test(${quoted(flow.name)}, async ({ page }) => {\n${body.map((line) => `  ${line}\n`).join("")}});`,
    ...(names.length > 0 ? [PARAMETER] : []),
    SETTLED,
  ].join("\n\n")}\n`;
}

function expressionOf(template: string | string[]): string {
  if (Array.isArray(template)) return `[${template.map(expressionOf).join(", ")}]`;
  return (
    partsOf(template)
      .map((part) => ("text" in part ? quoted(part.text) : `params.${part.parameter}`))
      .join(" + ") || '""'
  );
}

function linesOf(step: Step): string[] {
  const element = "selector" in step && step.selector ? `page.${codeOf(step.selector)}` : undefined;
  const acting = (code: string): string[] => [`await settled(page, () => ${code});`];
  switch (step.action) {
    case "navigate":
      return acting(`page.goto(${expressionOf(step.url)})`);
    case "click":
      return acting(`${element}.click()`);
    case "fill":
      return [`await ${element}.fill(${expressionOf(step.text)});`];
    case "select":
      return acting(`${element}.selectOption(${expressionOf(step.value)})`);
    case "key":
      return acting(`${element ?? "page.keyboard"}.press(${expressionOf(step.key)})`);
    case "checkpoint":
      return [`await test.step(${quoted(`Checkpoint: ${step.label}`)}, () => {});`];
    case "wait": {
      const { timeMs, url, text, textGone, timeoutMs = 10_000 } = step;
      const timeout = `{ timeout: ${timeoutMs} }`;
      const visible = (text: string): string =>
        `page.getByText(${expressionOf(text)}).filter({ visible: true }).first()`;
      return [
        timeMs && `await sleep(${timeMs});`,
        url && `await expect(page).toHaveURL(({ href }) => href.includes(${expressionOf(url)}), ${timeout});`,
        text && `await expect(${visible(text)}).toBeVisible(${timeout});`,
        textGone && `await expect(${visible(textGone)}).toBeHidden(${timeout});`,
        element && `await expect(${element}).toBeVisible(${timeout});`,
      ].filter((line) => typeof line === "string");
    }
  }
}
