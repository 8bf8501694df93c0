import { type ReactNode, useState } from "react";
import { type Asset, call, download, type Thread } from "../../api";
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
 * Draws on the newest version that has no marks of its own, and not simply on the first: another client may have
 * replaced that one to cover something.
 */
async function startOf({ asset, versions, points }: Props): Promise<Start> {
  let backdrop = asset;
  for (const { id } of versions.filter(({ id }) => id !== asset.id).reverse()) {
    if (!backdrop.markup) break;
    backdrop = await call<Asset>("assets.get", { assetId: id });
  }
  return {
    image: await download(backdrop.url),
    marks: backdrop === asset ? [] : (asset.markup ?? []),
    pins: points.flatMap(({ number, place }) => (place ? { number, ...place } : [])),
  };
}

export function RevisionEditor(props: Props): ReactNode {
  // As it was when the editor opened, so that a revision made meanwhile is refused and not overwritten.
  const [replaced] = useState(props.asset);
  return (
    <Editor
      load={() => startOf(props)}
      nextNumber={nextPointNumber(props.thread)}
      onSave={(revision) => saveRevision(replaced, revision)}
      onClose={props.onClose}
    />
  );
}
