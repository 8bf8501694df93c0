// Runs in every frame, before its own scripts. Pixels are masked by a style sheet, so that no frame of the video can
// come before its mask.

const NOT_TYPED_IN = ["button", "submit", "reset", "checkbox", "radio"].map((type) => `[type="${type}" i]`).join();
const FIELDS = `
  input:not(${NOT_TYPED_IN}, :placeholder-shown), textarea:not(:placeholder-shown) {
    -webkit-text-security: disc !important;
  }
  select, input:is([type^="date" i], [type="month" i], [type="file" i]),
  [contenteditable]:not([contenteditable="false"]), [contenteditable]:not([contenteditable="false"]) * {
    -webkit-text-fill-color: transparent !important;
  }`;

export function maskPixels(masked: string | undefined): void {
  const sheet = new CSSStyleSheet();
  const blackedOut = `:is(${masked}), :is(${masked}) * { background: #000 !important; filter: brightness(0) !important; }`;
  // An important rule in a layer outranks the page's own, and the first layer outranks later ones.
  sheet.replaceSync(`@layer { ${FIELDS} ${masked ? blackedOut : ""} }`);

  // A page that sets its own sheets would drop this one.
  for (const { prototype } of [Document, ShadowRoot]) {
    const property = Object.getOwnPropertyDescriptor(prototype, "adoptedStyleSheets");
    Object.defineProperty(prototype, "adoptedStyleSheets", {
      ...property,
      set(sheets: Iterable<CSSStyleSheet>) {
        property?.set?.call(this, [...new Set([...sheets, sheet])]);
      },
    });
  }
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    return Object.assign(attachShadow.call(this, options), { adoptedStyleSheets: [] });
  };
  document.adoptedStyleSheets = [...document.adoptedStyleSheets];
}
