import type { Asset, Thread } from "@playhead/client";
import { type ReactNode, useRef } from "react";
import { download } from "../../api";
import { nameOf } from "../media/Picture";
import { nextPointNumber, type ThreadPoint } from "../points";
import { Editor, type Start } from "./Editor";
import { backdropOf, pinsOf } from "./layers";
import { saveRevision } from "./uploads";

interface Props {
  thread: Thread;
  asset: Asset;
  versions: Asset[];
  points: ThreadPoint[];
  onClose: () => void;
}

export function RevisionEditor({ thread, asset, versions, points, onClose }: Props): ReactNode {
  const backdrop = useRef(asset);
  async function load(): Promise<Start> {
    backdrop.current = await backdropOf(asset, versions);
    return {
      image: await download(backdrop.current.url),
      marks: backdrop.current === asset ? [] : (asset.markup ?? []),
      pins: pinsOf(points),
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
