import type { FrameLocator, Locator, Page } from "playwright-core";
import { z } from "zod";

const text = z.string().min(1);

const Fields = z
  .strictObject({
    testId: text.optional(),
    role: text.optional(),
    name: text.optional().describe("The exact accessible name, with role"),
    label: text.optional(),
    css: text.optional(),
    frames: z.array(text).optional().describe("The CSS selectors of the frames around it, outermost first"),
  })
  .refine(
    ({ testId, role, label, css }) => [testId, role, label, css].filter(Boolean).length === 1,
    "must have one of testId, role, label and css",
  )
  .refine(({ role, name }) => role || !name, { path: ["name"], error: "needs role" });

/** A plain text is CSS. */
export const Selector = z.preprocess((given) => (typeof given === "string" ? { css: given } : given), Fields);
export type Selector = z.output<typeof Selector>;

type Role = Parameters<Page["getByRole"]>[0];

export function locate(page: Page, { testId, role, name, label, css, frames = [] }: Selector): Locator {
  const root = frames.reduce<Page | FrameLocator>((outer, frame) => outer.frameLocator(`css=${frame}`), page);
  if (testId) return root.getByTestId(testId);
  if (role) return root.getByRole(role as Role, { name, exact: true });
  return label ? root.getByLabel(label, { exact: true }) : root.locator(`css=${css}`);
}

/** What `locate` does, as the code that follows `page.`. */
export function codeOf({ testId, role, name, label, css, frames = [] }: Selector): string {
  const quoted = JSON.stringify;
  const inFrames = frames.map((frame) => `frameLocator(${quoted(`css=${frame}`)}).`).join("");
  if (testId) return `${inFrames}getByTestId(${quoted(testId)})`;
  if (role) return `${inFrames}getByRole(${quoted(role)}${name ? `, { name: ${quoted(name)}, exact: true }` : ""})`;
  return inFrames + (label ? `getByLabel(${quoted(label)}, { exact: true })` : `locator(${quoted(`css=${css}`)})`);
}

export function shown({ testId, role, name, label, css }: Selector): string {
  if (role) return name ? `${role} ${JSON.stringify(name)}` : role;
  return testId ? `[data-testid=${JSON.stringify(testId)}]` : label ? `label ${JSON.stringify(label)}` : (css ?? "");
}
