import type { Mark } from "@playhead/client";
import type { Place } from "../points";

export interface Pin extends Place {
  number: number;
}

export interface Drawing {
  marks: Mark[];
  /** The one being placed. */
  point?: Place;
}

/** The server's limits. */
export const MOST_MARKS = 200;
const MOST_POINTS_PER_MARK = 2000;

const INK = "#d4145a";
const HALO = "#ffffff";

export function extended({ tool, points }: Mark, place: Place): Mark {
  const kept = tool === "ellipse" ? 1 : MOST_POINTS_PER_MARK - 1;
  return { tool, points: [...points.slice(0, kept), place] };
}

export function paint(canvas: HTMLCanvasElement, image: ImageBitmap, marks: Mark[], pins: Pin[]): void {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("The browser gave no canvas to draw on.");
  const { width, height } = image;
  const unit = Math.max(2, width / 400);
  pen.clearRect(0, 0, width, height);
  pen.drawImage(image, 0, 0);
  pen.lineCap = pen.lineJoin = "round";

  // Each line lies on a wider one, so that it shows on any page.
  const stroke = (colour: string, lineWidth: number): void =>
    Object.assign(pen, { strokeStyle: colour, lineWidth }).stroke();
  for (const { tool, points } of marks) {
    const places = points.map(({ x, y }) => ({ x: x * width, y: y * height }));
    const [from, to] = [places[0], places.at(-1)];
    pen.beginPath();
    if (tool === "pencil") places.forEach(({ x, y }) => pen.lineTo(x, y));
    else if (from && to) {
      const [across, down] = [(to.x - from.x) / 2, (to.y - from.y) / 2];
      pen.ellipse(from.x + across, from.y + down, Math.abs(across), Math.abs(down), 0, 0, 2 * Math.PI);
    }
    stroke(HALO, unit * 2);
    stroke(INK, unit * 1.25);
  }

  Object.assign(pen, { font: `600 ${unit * 5}px Inter, sans-serif`, textAlign: "center", textBaseline: "middle" });
  for (const { number, x, y } of pins) {
    pen.beginPath();
    pen.arc(x * width, y * height, unit * 5, 0, 2 * Math.PI);
    pen.fillStyle = INK;
    pen.fill();
    stroke(HALO, unit * 0.7);
    pen.fillStyle = HALO;
    pen.fillText(String(number), x * width, y * height);
  }
}

export function pngOf(image: ImageBitmap, marks: Mark[], pins: Pin[]): Promise<Blob> {
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  paint(canvas, image, marks, pins);
  return new Promise((resolve, reject) =>
    canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("The image is too large for this browser.")))),
  );
}
