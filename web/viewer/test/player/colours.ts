/** Runs in a page: the red, green and blue at these places of an image. */
export async function coloursAt({
  src,
  places,
}: {
  src: string;
  places: [x: number, y: number][];
}): Promise<number[][]> {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context?.drawImage(image, 0, 0);
  return places.map(([x, y]) => [...(context?.getImageData(x, y, 1, 1).data.slice(0, 3) ?? [])]);
}
