import { cut } from "../json";
import { MAX_CHARS } from "../limits";
import { isField, isSecret } from "./fields";
import type { PageContext } from "./options";
import { describe, targetOf, touchesMask } from "./target";

export function recordActivity(context: PageContext): void {
  const onClick = (event: PointerEvent | MouseEvent): void => reportClick(context, event);
  context.listen("click", onClick);
  context.listen("auxclick", onClick);

  // A `change` that repeats the last `input` adds nothing.
  const lastStates = new WeakMap<Element, string>();
  const onInput = (event: Event): void => {
    const [field] = event.composedPath();
    if (!(field instanceof HTMLElement) || !(isField(field) || field.isContentEditable)) return;
    const value = isField(field) ? field.value : field.innerText;
    const isChoice = field instanceof HTMLInputElement && ["checkbox", "radio"].includes(field.type);
    const checked = isChoice ? field.checked : undefined;
    const isRepeat = event.type === "change" && lastStates.get(field) === `${checked} ${value}`;
    lastStates.set(field, `${checked} ${value}`);
    if (isRepeat) return;
    const valueMasked = context.privacy.maskInputs || isSecret(field) || touchesMask(field, context.masked);
    context.send("activity", {
      action: "input",
      ...describe(field, context),
      inputType: (event as InputEvent).inputType || "change",
      valueMasked,
      checked,
      ...(!valueMasked && { value: cut(value, MAX_CHARS.value), valueTruncated: value.length > MAX_CHARS.value }),
    });
  };
  context.listen("input", onInput);
  context.listen("change", onInput);
}

function reportClick(context: PageContext, event: PointerEvent | MouseEvent): void {
  const target = targetOf(event);
  // A script's `click()` is nobody's action.
  if (!target || !event.isTrusted) return;
  context.send("activity", {
    action: "click",
    ...describe(target, context),
    button: event.button,
    clickCount: event.detail,
    pointerType: ("pointerType" in event && event.pointerType) || "mouse",
    modifiers: { alt: event.altKey, ctrl: event.ctrlKey, meta: event.metaKey, shift: event.shiftKey },
    x: event.clientX,
    y: event.clientY,
    viewport: { width: innerWidth, height: innerHeight, devicePixelRatio },
  });
}
