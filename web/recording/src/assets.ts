// The stylesheets, fonts and images of a page, as docs/page-assets.md gives them.

/** Of the custom rrweb event that holds an asset. */
export const ASSET_TAG = "playhead/asset";
/** The attribute that holds a canvas's picture. */
export const CANVAS_ATTRIBUTE = "_canvas";

/** An image's size and its content come in events of their own. The server empties a content that it withholds. */
export interface AssetPayload {
  url: string;
  _cssText?: string;
  _dataUrl?: string;
  isPersonal?: true;
  /** In CSS pixels. */
  width?: number;
  height?: number;
}

/** An address in CSS, as it is written. */
export interface CssReference {
  address: string;
  /** Of an `@import`: its layer, its `supports` and its media, which may all be absent. */
  conditions?: string;
}

const QUOTED = String.raw`"([^"\n]*)"|'([^'\n]*)'`;
const ADDRESS = String.raw`url\(\s*(?:${QUOTED}|([^\s"'()]+))\s*\)`;
/** Comments and other strings are matched too, so that nothing within them is. */
const REFERENCE = [
  String.raw`@import\s*(?:${ADDRESS}|${QUOTED})([^;{}@]*);?`,
  ADDRESS,
  String.raw`/\*[^]*?(?:\*/|$)|\\.|"[^"\n]*"|'[^'\n]*'`,
].join("|");

/** Puts what `replace` gives, if anything, in the place of each `url()` and each whole `@import` rule. */
export function replaceReferences(css: string, replace: (reference: CssReference) => string | undefined): string {
  if (!/url\(|@import/i.test(css)) return css;
  return css.replace(new RegExp(REFERENCE, "gi"), (whole: string, ...groups: (string | undefined)[]) => {
    const address = [...groups.slice(0, 5), ...groups.slice(6, 9)].find((group) => group !== undefined);
    return address ? (replace({ address, conditions: groups[5]?.trim() }) ?? whole) : whole;
  });
}

/** The address under which an asset is recorded: whole, and without a fragment. Absent if it needs no asset. */
export function assetUrl(address: string, base?: string): string | undefined {
  if (/^\s*(#|data:|$)/i.test(address)) return undefined;
  const isWhole = URL.canParse(address);
  if (!isWhole && !URL.canParse(address, base)) return undefined;
  const { href } = new URL(address, isWhole ? undefined : base);
  return /^(https?|blob):/.test(href) ? href.split("#", 1)[0] : undefined;
}
