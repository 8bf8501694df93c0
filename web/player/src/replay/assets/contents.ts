// Puts an asset's content in the place of its address. The frame's policy, and not this, stops what is left over.

import { assetUrl, type CssReference, replaceReferences } from "@playhead/recording";
import { eagerCss } from "../eager-layout";
import type { Asset, AssetLibrary } from "./library";

/** A small recording can name a large asset very often. Past this, a page's assets count as missing. */
const MOST_CHARACTERS = 256 * 2 ** 20;
/** So that small sheets which import each other use that up too. */
const IMPORT_COST = 2 ** 16;
const DEEPEST_IMPORT = 16;
const CONDITIONS = /^(layer(?:\(([^)]*)\))?)?\s*(?:supports(\((?:[^()]|\([^()]*\))*\)))?([^]*)$/i;

const hasContent = ({ cssText, dataUrl }: Asset): boolean => Boolean(cssText ?? dataUrl);

/** Always one rule, since a script's later changes count a sheet's rules. */
function underConditions(css: string, conditions: string): string {
  const [, layer, layerName = "", supports, media] = CONDITIONS.exec(conditions) ?? [];
  const layered = layer ? `@layer ${layerName} {${css}\n}` : css;
  return `@media ${media?.trim() || "all"} {${supports ? `@supports ${supports} {${layered}\n}` : layered}\n}`;
}

/** The assets of one replayed page. */
export class Contents {
  /** For each address that had no content, whether its size was known. */
  private readonly missed = new Map<string, boolean>();
  private room = MOST_CHARACTERS;

  constructor(
    private readonly library: AssetLibrary,
    /** What the page's relative addresses start from. */
    public base: string | undefined,
  ) {}

  /** The library now has something that the page went without. */
  get isOutdated(): boolean {
    return [...this.missed].some(([url, hadSize]) => {
      const asset = this.library.find(url);
      return hasContent(asset) || (!hadSize && asset.size !== undefined);
    });
  }

  find(address: string, base: string | undefined = this.base): Asset {
    const url = assetUrl(address, base);
    if (!url) return {};
    const asset = this.library.find(url);
    if (!hasContent(asset) && !this.missed.has(url)) this.missed.set(url, asset.size !== undefined);
    return asset;
  }

  /** Of an image or a font. It holds nothing that could end a quoted string or a `srcset` candidate. */
  dataUrl(address: string, base?: string): string | undefined {
    const { dataUrl } = this.find(address, base);
    if (!dataUrl || !/^data:(image|font|application)\//i.test(dataUrl) || !this.spend(dataUrl.length)) return undefined;
    const fragment = /#.*/.exec(address)?.[0] ?? "";
    return (dataUrl + fragment).replace(/[\s"\\]/g, encodeURIComponent);
  }

  /** The text of a stylesheet that was not recorded in its element. `importers` are the sheets that led to it. */
  sheet(address: string, importers: string[] = []): string | undefined {
    const url = assetUrl(address, importers.at(-1) ?? this.base);
    if (!url || importers.includes(url) || importers.length > DEEPEST_IMPORT) return undefined;
    const { cssText } = this.find(url);
    return cssText && this.spend(cssText.length + IMPORT_COST) ? this.filled(cssText, [...importers, url]) : undefined;
  }

  /** A sheet, a rule, a `style` attribute or a property's value. Anything but a text stays. */
  css(css: unknown): unknown {
    return typeof css === "string" ? this.filled(css, []) : css;
  }

  private filled(css: string, sheets: string[]): string {
    return replaceReferences(eagerCss(css), (reference) => this.replacement(reference, sheets));
  }

  private replacement({ address, conditions }: CssReference, sheets: string[]): string | undefined {
    const base = sheets.at(-1) ?? this.base;
    const url = assetUrl(address, base);
    if (!url) return undefined;
    // What is missing keeps its whole address, by which the policy reports it.
    if (conditions === undefined) return `url("${this.dataUrl(address, base) ?? url}")`;
    const imported = this.sheet(address, sheets);
    return imported === undefined ? `@import url("${url}") ${conditions};` : underConditions(imported, conditions);
  }

  private spend(characters: number): boolean {
    if (characters > this.room) return false;
    this.room -= characters;
    return true;
  }
}
