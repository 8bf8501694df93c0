// The styles of a replayed page, for a copy of it in an SVG image.

/** In the image `:root` is the SVG element, so the copy's root carries this attribute. */
export const ROOT_ATTRIBUTE = "data-playhead-root";

/** An image shows its animations at their start. */
const STILL = "*, ::before, ::after { animation-duration: 0s !important; animation-delay: 0s !important }";

/** From the live sheets, which hold the rules that scripts added. */
export function stylesOf(document: Document, view: Window): string {
  const applies = (media: MediaList): boolean => view.matchMedia(media.mediaText || "all").matches;
  const textOf = (rules: CSSRuleList): string =>
    Array.from(rules, (rule) => {
      if (rule.type !== CSSRule.MEDIA_RULE) return rule.cssText;
      return applies((rule as CSSMediaRule).media) ? textOf((rule as CSSMediaRule).cssRules) : "";
    }).join("\n");
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
  const texts = sheets.filter((sheet) => !sheet.disabled && applies(sheet.media)).map((it) => textOf(it.cssRules));
  return [...texts, STILL].join("\n").replaceAll(/:root(?![\w-])/g, `[${ROOT_ATTRIBUTE}]`);
}

export function force(style: CSSStyleDeclaration, properties: Record<string, string>): void {
  for (const [name, value] of Object.entries(properties)) style.setProperty(name, value, "important");
}

/** For an element that the page's sheets will not reach in the copy. */
export function freeze(style: CSSStyleDeclaration, computed: CSSStyleDeclaration): void {
  style.cssText = Array.from(computed, (name) => `${name}: ${computed.getPropertyValue(name)}`).join(";");
}

/** How far scrolling has moved a sticky element. Nothing scrolls in an image. */
export function stickyShift(element: HTMLElement): Record<string, string> {
  const [stuck, style] = [element.getBoundingClientRect(), element.style.cssText];
  force(element.style, { position: "static" });
  const loose = element.getBoundingClientRect();
  element.style.cssText = style;
  return { position: "relative", inset: `${stuck.top - loose.top}px auto auto ${stuck.left - loose.left}px` };
}

/** An image would draw them at their start, and also where the page has none. */
export function withoutScrollbars({ offsetWidth, clientWidth, clientLeft }: HTMLElement): Record<string, string> {
  const takesRoom = offsetWidth - clientWidth > 2 * clientLeft + 1;
  return { overflow: "hidden", "scrollbar-gutter": takesRoom ? "stable" : "auto" };
}

/** The colour that the browser takes from the root or the body for the whole viewport. */
export function canvasColour(document: Document, view: Window): string {
  const colours = [document.documentElement, document.body].map(
    (it) => it && view.getComputedStyle(it).backgroundColor,
  );
  return colours.find((colour) => colour && colour !== "rgba(0, 0, 0, 0)") ?? "transparent";
}
