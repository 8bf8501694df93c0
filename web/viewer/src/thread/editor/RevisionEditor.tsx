import type { Asset, Thread } from "@playhead/client";
import { type ReactNode, useRef } from "react";
import { call, download } from "../../api";
import { nameOf } from "../media/Picture";
import { nextPointNumber, type ThreadPoint } from "../points";
import { Editor, type Start } from "./Editor";
import { saveRevision } from "./uploads";

interface Props {
  thread: Thread;
  asset: Asset;
  versions: Asset[];
  points: ThreadPoint[];
  onClose: () => void;
}

/**
 * The newest version that has no marks of its own, and not simply the first: another client may have replaced that
 * one to cover something.
 */
async function backdropOf(latest: Asset, versions: Asset[]): Promise<Asset> {
  let backdrop = latest;
  for (const { id } of versions.slice(0, -1).reverse()) {
    if (!backdrop.markup) break;
    backdrop = await call("assets.get", { assetId: id });
  }
  return backdrop;
}

export function RevisionEditor({ thread, asset, versions, points, onClose }: Props): ReactNode {
  const backdrop = useRef(asset);
  async function load(): Promise<Start> {
    backdrop.current = await backdropOf(asset, versions);
    return {
      image: await download(backdrop.current.url),
      marks: backdrop.current === asset ? [] : (asset.markup ?? []),
      pins: points.flatMap(({ number, place }) => (number && place ? { number, ...place } : [])),
    };
  }
  return (
    <Editor
      title={`Annotate ${nameOf(asset).toLowerCase()}`}
      load={load}
      nextNumber={nextPointNumber(thread)}
      onSave={async (revision, isChanged) => isChanged && saveRevision(asset, backdrop.current, revision)}
      onClose={onClose}
    />
  );
}
