import type { Size } from "@playhead/recording";
import type { Place } from "../messages";
import { blackOut, type Box } from "../video/edits";

/** The server's limit. */
const MAX_IMAGE_BYTES = 10 * 2 ** 20;
const PIN_COLOUR = "#dc2636";

export async function drawStill(image: Blob, boxes: Box[], video: Size | undefined, pin?: Place): Promise<Blob> {
  const bitmap = await createImageBitmap(image);
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) throw new Error("The browser gave no canvas to draw on.");
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  if (video) blackOut(context, boxes, video);
  if (pin) {
    const radius = Math.max(canvas.width, canvas.height) / 110;
    context.arc(pin.x * canvas.width, pin.y * canvas.height, radius, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: PIN_COLOUR, strokeStyle: "white", lineWidth: radius / 4 });
    context.fill();
    context.stroke();
  }
  const png = await canvas.convertToBlob({ type: "image/png" });
  return png.size <= MAX_IMAGE_BYTES ? png : canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
}
