import { assetUrl, replaceReferences } from "@playhead/recording";
import { type Fields, isFields } from "../json";
import { MAX_URL_CHARS } from "../limits";
import { listOf, visitNodes } from "../nodes";
import { FULL_SNAPSHOT, INCREMENTAL, META, MUTATION } from "../rrweb";

/** How the replay uses an address. */
export type Use = "sheet" | "element" | "personal";

export const MOST_ADDRESSES = 20_000;

/** The page reports an `img` by itself, since only it knows which file was chosen. */
const ADDRESSES_OF_TAG = new Map<unknown, string[]>([
  ...["image", "feimage", "use"].map((tag): [string, string[]] => [tag, ["href", "xlink:href"]]),
  ...["body", "table", "td", "th"].map((tag): [string, string[]] => [tag, ["background"]]),
  ["video", ["poster"]],
  ["input", ["src"]],
]);

/** The addresses that the masked replay names. So nothing within a masked region is among them. */
export class AssetUses {
  onUse: (url: string) => void = () => {};
  private readonly uses = new Map<string, Use>();
  /** Of the elements whose later changes may name an asset. */
  private readonly tags = new Map<unknown, unknown>();
  private pageUrl: string | undefined;

  of(url: string): Use | undefined {
    return this.uses.get(url);
  }

  note(address: string, use: Use, base: string | undefined = this.pageUrl): void {
    const url = assetUrl(address, base);
    if (!url || url.length > MAX_URL_CHARS) return;
    const known = this.uses.get(url);
    if (!known && this.uses.size >= MOST_ADDRESSES) return;
    if (!known || use === "personal") this.uses.set(url, use);
    this.onUse(url);
  }

  /** Every text within the value is read as CSS. */
  noteStyles(value: unknown, use: Use, base?: string): void {
    if (typeof value === "string") replaceReferences(value, ({ address }) => void this.note(address, use, base));
    else if (typeof value === "object" && value) Object.values(value).forEach((it) => this.noteStyles(it, use, base));
  }

  noteEvent(event: Fields): void {
    const { type, data } = event;
    if (!isFields(data)) return;
    if (type === META) this.pageUrl = String(data.href);
    if (type === FULL_SNAPSHOT) this.tags.clear();
    visitNodes(event, (node) => this.noteNode(node));
    if (type !== INCREMENTAL) return;
    // Rules that a script adds may be made from a user's data, as a `style` attribute may.
    if (data.source !== MUTATION)
      return this.noteStyles([data.adds, data.set, data.styles, data.replace, data.replaceSync], "element");
    for (const { parentId, node } of listOf(data.adds)) {
      if (this.tags.get(parentId) === "style" && isFields(node)) this.noteStyles(node.textContent, "element");
    }
    for (const { value } of listOf(data.texts)) if (String(value).includes("{")) this.noteStyles(value, "element");
  }

  private noteNode({ id, tagName, attributes }: Fields): void {
    if (!isFields(attributes)) return;
    const tag = tagName ?? this.tags.get(id);
    if (tag === "link" || tag === "style" || ADDRESSES_OF_TAG.has(tag)) this.tags.set(id, tag);
    this.noteStyles(attributes._cssText, tag === "link" ? "sheet" : "element");
    this.noteStyles(attributes.style, "element");
    const isOpenLink = tag === "link" && !attributes._cssText && (!tagName || this.staysUnread(attributes));
    for (const name of isOpenLink ? ["href"] : (ADDRESSES_OF_TAG.get(tag) ?? [])) {
      if (typeof attributes[name] === "string") this.note(attributes[name], "element");
    }
  }

  /** rrweb records a sheet of the page's own origin once it has loaded, though not when a link changes its address. */
  private staysUnread({ rel, as, href }: Fields): boolean {
    const isSheet = /stylesheet/i.test(String(rel)) || as === "style";
    const origin = /^https?:\/\/[^/]*\//.exec(this.pageUrl ?? "")?.[0];
    return isSheet && !(origin && String(href).startsWith(origin));
  }
}
