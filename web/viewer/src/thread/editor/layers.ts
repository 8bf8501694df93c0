// An annotated image is drawn from a backdrop, marks and pins, and can be drawn again without some of them.

import type { Asset, Thread } from "@playhead/client";
import { call, download } from "../../api";
import { mayDrawOn } from "../media/states";
import { listAll, versionsOf } from "../media/versions";
import { pointsOf, type ThreadPoint } from "../points";
import { type Pin, pngOf } from "./drawing";
import { saveRevision } from "./uploads";

/**
 * The newest version that has no marks of its own, and not simply the first: another client may have replaced that
 * one to cover something.
 */
export async function backdropOf(latest: Asset, versions: Asset[]): Promise<Asset> {
  let backdrop = latest;
  for (const { id } of versions.slice(0, -1).reverse()) {
    if (!backdrop.markup) break;
    backdrop = await call("assets.get", { assetId: id });
  }
  return backdrop;
}

export function pinsOf(points: ThreadPoint[]): Pin[] {
  return points.flatMap(({ number, place }) => (number && place ? { number, ...place } : []));
}

/**
 * Saves a version of the point's image that has only the pins of the thread, which lacks that point. An image stays as
 * it is if the key may not draw on it, or if another client has drawn its pins in.
 */
export async function takePinOff(thread: Thread, point: ThreadPoint, can: (scope: string) => boolean): Promise<void> {
  if (!point.place || !can("assets.list")) return;
  const versions = await listAll(thread.id);
  const captureId = versions.find(({ id }) => id === point.assetId)?.captureId;
  const latest = thread.assets.find((asset) => asset.captureId === captureId);
  if (!latest || !mayDrawOn(latest, can)) return;
  const backdrop = await backdropOf(latest, versionsOf(latest, versions) ?? []);
  if (backdrop === latest) return;
  const pins = pinsOf(pointsOf(thread, versions).filter((other) => other.captureId === captureId));
  const [image, markup] = [await createImageBitmap(await download(backdrop.url)), latest.markup ?? []];
  await saveRevision(latest, backdrop, { draw: () => pngOf(image, markup, pins), markup });
}
