// A script of one line, its source map, and the errors that come through it.

import { type Api, pageEvents, recordingOf } from "@playhead/testing";
import type { Recording } from "@playhead/recording";
import { logged, MARKUP } from "../evidence";
import type { Event } from "../player/events";

export const DAY = 86_400_000;
export const SCRIPT = "https://shop.example/assets/index-39nHV6xc.js";
export const NO_PRICE = "TypeError: The item has no price";
export const FAULTY_LINE = `    sum += item.price.cents; // ${MARKUP}`;

const CART = `export function total(items) {
  let sum = 0;
  for (const item of items) {
${FAULTY_LINE}
  }
  return sum;
}
`;
const CHECKOUT = `import { total } from "./cart";

export function pay(cart) {
  return charge(total(cart.items));
}
`;
const LIBRARY = `export function dispatch(listener) {
  listener();
}
`;

const MAP = {
  version: 3,
  sources: ["../src/cart.js", "../src/checkout.js", "../node_modules/events/index.js"],
  sourcesContent: [CART, CHECKOUT, LIBRARY],
  names: [],
  // From columns 0, 10 and 20 of the script: line 4 of the first file, line 4 of the second, and line 2 of the third.
  mappings: "AAGI,UCAF,UCFA",
};

export function uploadMap(api: Api, projectId: string, release: string) {
  const mapBase64 = Buffer.from(JSON.stringify(MAP)).toString("base64");
  return api.call("releases.uploadMap", { projectId, release, url: SCRIPT, mapBase64 });
}

/** It comes through both of the site's files, and twice through the library. */
export function thrown(atMs: number): Event {
  const frames = [1, 11, 21, 22].map((column, index) => `\n    at ${"abcd"[index]} (${SCRIPT}:1:${column})`);
  return logged(atMs, "error", NO_PRICE + frames.join(""));
}

/** A visit that began so long ago, and whose page says "Paying" from one second on. */
export function visitWith(events: Event[], agoMs: number, release?: string): Recording {
  const about = { startedAt: new Date(Date.now() - agoMs).toJSON(), ...(release && { tags: { release } }) };
  return recordingOf([...pageEvents("Cart", [[1000, "Paying"]]), ...events], about);
}
