import { BlockedAssets } from "../blocked";
import { Canvases } from "./canvases";
import { Contents } from "./contents";
import type { Image } from "./images";
import type { AssetLibrary } from "./library";
import { Sprites } from "./sprites";

/** What one replayed page is given of all that it refers to, and what it is not. */
export class PageAssets {
  readonly blocked = new BlockedAssets();
  readonly canvases = new Canvases();
  readonly contents: Contents;
  readonly sprites: Sprites;
  /** The recorded attributes that decide together what an element shows, by its id. A change names only some. */
  readonly sources = new Map<unknown, Record<string, unknown>>();
  /** What a `picture` element shows from one of its `source` elements, by its id. */
  readonly pictures = new Map<unknown, Image>();

  constructor(
    readonly library: AssetLibrary,
    pageUrl: string | undefined,
  ) {
    this.contents = new Contents(library, pageUrl);
    this.sprites = new Sprites(this.contents);
  }
}
