import { formatViewport, ifKnown, joinKnown } from "./format";
import { type Fields, asText, fieldsOf, numberOf, textOf } from "./json";

export type Fact = [name: string, value: string | undefined];

const ACTION_NAMES = new Map([
  ["click", "Click"],
  ["input", "Input"],
  ["navigation", "Navigation"],
  ["loading", "Loading"],
  ["document-start", "Page opened"],
  ["document-unload", "Page left"],
  ["visibility", "Visibility"],
  ["annotation", "Comment"],
]);

export function actionName({ action }: Fields): string {
  return ifKnown(textOf(action), (name) => ACTION_NAMES.get(name) ?? name) ?? "Activity";
}

function labelOf(data: Fields): string | undefined {
  return ifKnown(textOf(data.label), (label) => `“${label}”`);
}

/** Such as `button[testId=pay] “Pay”`. */
function targetOf(data: Fields): string | undefined {
  const key = ["testId", "id", "name"].find((name) => textOf(data[name]));
  const element = (textOf(data.tag)?.toLowerCase() ?? "") + (key ? `[${key}=${textOf(data[key])}]` : "");
  return joinKnown([element, labelOf(data)]) || undefined;
}

function valueOf({ value, valueMasked, valueTruncated, checked }: Fields): string | undefined {
  if (typeof checked === "boolean") return checked ? "checked" : "unchecked";
  if (valueMasked === true) return "(masked)";
  if (value === undefined || value === null) return undefined;
  return `“${asText(value)}”${valueTruncated === true ? " (cut short)" : ""}`;
}

export function activityText(data: Fields): string {
  const texts = [data.phase, data.state, data.url, data.body].map(textOf);
  // A label says enough, and leaves room for the value.
  const target = labelOf(data) ?? targetOf(data);
  return joinKnown([target, ifKnown(valueOf(data), (value) => `→ ${value}`), ...texts]);
}

export function activityFacts(data: Fields): Fact[] {
  const [x, y] = [numberOf(data.x), numberOf(data.y)];
  const keys = Object.entries(fieldsOf(data.modifiers)).filter(([, isDown]) => isDown === true);
  return [
    ["Target", targetOf(data) ?? textOf(fieldsOf(data.anchor).selector)],
    ["Role", textOf(data.role)],
    ["Value", valueOf(data)],
    ["Input type", textOf(data.inputType)],
    ["Position", x === undefined || y === undefined ? undefined : `${x}, ${y}`],
    ["Pointer", textOf(data.pointerType)],
    ["Button", ifKnown(numberOf(data.button), (button) => ["main", "middle", "secondary"][button] ?? `${button}`)],
    ["Clicks", ifKnown(numberOf(data.clickCount), String)],
    ["Keys held", keys.map(([key]) => key).join(" + ") || undefined],
    ["Viewport", formatViewport(fieldsOf(data.viewport))],
    ["Phase", textOf(data.phase)],
    ["State", textOf(data.state)],
    ["URL", textOf(data.url)],
    ["Comment", textOf(data.body)],
  ];
}
