import { force } from "../picture-styles";
import { boxOf } from "./images";

/**
 * Where scripts are off, a canvas has neither pixels nor a size. So an empty image of its size becomes its content, and
 * its picture, if one was recorded, goes behind that.
 */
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

  /** A recorded change may resize it, or replace its `style`. */
  noteChange(id: unknown): void {
    this.undrawn.add(id);
  }

  /** Only the last of a seek's pictures is decoded. */
  draw(nodeOf: (id: unknown) => Node | null): void {
    for (const id of this.undrawn) {
      const [canvas, picture] = [nodeOf(id) as HTMLCanvasElement | null, this.pictures.get(id)];
      if (!canvas?.style) continue;
      force(canvas.style, { content: `url("${boxOf(canvas).value}")` });
      if (!this.pictures.has(id)) continue;
      force(canvas.style, {
        "background-image": picture ? `url(${JSON.stringify(picture)})` : "",
        "background-size": "100% 100%",
        "background-origin": "content-box",
        "background-repeat": "no-repeat",
      });
    }
    this.undrawn.clear();
  }
}
