// What an agent sees of a page: its accessibility tree, with a ref and a place for each element.

import { isSecretKey } from "@playhead/capture";
import type { Point, Rect } from "@playhead/recording";
import type { Page } from "playwright-core";

const FIELD_ROLES = ["textbox", "searchbox", "combobox", "spinbutton", "slider", "listbox"];
const CONTROL_ROLES = [...FIELD_ROLES, "button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "option"];
const STATES = ["checked", "selected", "pressed", "expanded", "disabled"] as const;

type Raw = string | (Omit<Seen, "depth" | "parent" | "ownBox"> & { children?: Raw[] });

export interface Seen extends Partial<Record<(typeof STATES)[number], boolean | string>> {
  depth: number;
  parent?: Seen;
  role: string;
  name?: string;
  text?: string;
  ref?: string;
  cursor?: string;
  /** In the viewport, and in its own frame. */
  box?: Rect;
  ownBox?: Rect;
}

/** Refs stay the same from one look to the next. */
export async function look(page: Page): Promise<Seen[]> {
  const all: Seen[] = [];
  const add = (raw: Raw, parent: Seen | undefined, origin: Point): void => {
    const { children = [], ...fields } = typeof raw === "string" ? { role: "text", text: raw, box: undefined } : raw;
    const box = fields.box && { ...fields.box, x: fields.box.x + origin.x, y: fields.box.y + origin.y };
    const seen = { ...fields, box, ownBox: fields.box, parent, depth: parent ? parent.depth + 1 : 0 };
    all.push(seen);
    for (const child of children) add(child, seen, seen.role === "iframe" && box ? box : origin);
  };
  for (const raw of (await page.ariaSnapshotJSON({ mode: "ai", boxes: true })) as Raw[])
    add(raw, undefined, { x: 0, y: 0 });
  return all;
}

export function isControl({ role, ref, cursor }: Seen): boolean {
  return ref !== undefined && (CONTROL_ROLES.includes(role) || cursor === "pointer");
}

/** Whether its text, or that of a field around it, is a value that was typed or chosen. */
export function isInField(seen: Seen | undefined): boolean {
  return seen !== undefined && (FIELD_ROLES.includes(seen.role) || isInField(seen.parent));
}

/** The smallest control at the point. */
export function controlAt(all: Seen[], { x, y }: Point): Seen | undefined {
  const area = ({ box }: Seen): number => (box?.width ?? 0) * (box?.height ?? 0);
  const holds = ({ box }: Seen): boolean =>
    !!box && x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
  return all.filter((seen) => isControl(seen) && holds(seen)).sort((one, other) => area(one) - area(other))[0];
}

/** What is typed into a secret field is not shown back. */
export function render(all: Seen[], secrets: ReadonlySet<string>, withBoxes: boolean): string {
  const line = (seen: Seen): string => {
    const { depth, role, name, text, ref, box } = seen;
    const isHidden = isInField(seen) && (secrets.has(text ?? "") || isSecretKey(name ?? ""));
    const parts = [
      role,
      name && JSON.stringify(name),
      ...STATES.map((state) => seen[state] && `[${state}${seen[state] === true ? "" : `=${seen[state]}`}]`),
      ref && `[ref=${ref}]`,
      withBoxes && ref && box && `[box=${box.x},${box.y},${box.width},${box.height}]`,
    ];
    return `${"  ".repeat(depth)}- ${parts.filter(Boolean).join(" ")}${text ? `: ${isHidden ? "[secret]" : JSON.stringify(text)}` : ""}`;
  };
  return all.map(line).join("\n");
}
