import { force } from "../picture-styles";

/** Where scripts are off, a canvas shows no pixels. So its picture, if one was recorded, goes behind it. */
export class Canvases {
  private readonly pictures = new Map<unknown, string | undefined>();
  private readonly undrawn = new Set<unknown>();

  has(id: unknown): boolean {
    return this.pictures.get(id) !== undefined;
  }

  /** Without a picture, the canvas loses the one that it had. */
  note(id: unknown, picture: string | undefined): void {
    this.pictures.set(id, picture);
    this.undrawn.add(id);
  }

  /** A recorded change of its `style`, or a move, takes the picture off. */
  noteChange(id: unknown): void {
    if (this.has(id)) this.undrawn.add(id);
  }

  /** Only the last of a seek's pictures is decoded. */
  draw(nodeOf: (id: unknown) => Node | null): void {
    for (const id of this.undrawn) {
      const [style, picture] = [(nodeOf(id) as HTMLElement | null)?.style, this.pictures.get(id)];
      if (!style) continue;
      force(style, {
        "background-image": picture ? `url(${JSON.stringify(picture)})` : "",
        "background-size": "100% 100%",
        "background-origin": "content-box",
        "background-repeat": "no-repeat",
      });
    }
    this.undrawn.clear();
  }
}
