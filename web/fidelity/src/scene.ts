import type { SeenElement } from "./observe";

/** A document at one moment. */
export type Scene = SeenElement[];

export const treeOf = (scene: Scene): string[] => scene.map(({ path }) => path);

export const textOf = (scene: Scene): string => scene.map(({ text }) => text).join("\n");

/** All that someone could read with the browser's inspector. */
export const contentOf = (scene: Scene): string =>
  scene.flatMap(({ text, css, attributes }) => [text, css, ...Object.values(attributes)]).join("\n");

export const foundIn = (content: string, values: string[]): string[] =>
  values.filter((value) => content.includes(value));

/**
 * The boxes of `scene`. A mask in a proportional font is not as wide as its text, so where
 * such text differs from that in `other`, only the line's position and height are given.
 */
export function layoutOf(scene: Scene, other: Scene): object[] {
  return scene.map(({ path, box, proportionalText }, index) =>
    proportionalText === other[index]?.proportionalText ? { path, ...box } : { path, y: box.y, height: box.height },
  );
}
