import { useEffect, useMemo, useState } from "react";
import { useStore } from "../hooks";
import { type Blanks, type Reason, blankThroughout, replayBlanks, videoBlanks } from "../model/blanks";
import { videoTimeOf } from "../model/video";
import type { Viewing } from "../model/viewing";
import { ReplayDriver } from "../replay/driver";
import type { Medium, VideoSource } from "../types";
import { VideoDriver } from "./VideoDriver";

/** What is on the stage, and where it has nothing to show. */
export interface Screen {
  medium: Medium;
  /** Absent if there is only one. */
  setMedium: ((medium: Medium) => void) | undefined;
  source: VideoSource | undefined;
  replay: ReplayDriver;
  video: VideoDriver;
  blanks: Blanks;
  /** Work on the whole recording waits for this. */
  hasPainted: boolean;
  /** Why the stage is covered at that time. */
  coverAt(atMs: number): Reason | undefined;
  videoTimeAt(atMs: number): number | undefined;
}

/** A video's last frame lasts a little beyond its own time. */
const LAST_FRAME_MS = 250;
const UNBUILT: Reason = { title: "Broken snapshot", detail: "The page could not be rebuilt from this snapshot." };

export function useScreen(viewing: Viewing, source: VideoSource | undefined): Screen {
  const { recording, outline, clock } = viewing;
  const [medium, setMedium] = useState<Medium>(recording.video ? "video" : "replay");
  const [replay] = useState(() => new ReplayDriver(viewing));
  const [video] = useState(() => new VideoDriver(clock, recording.video));
  const { error, decodedMs } = useStore(video, (state) => state);
  const isUnbuilt = useStore(replay, (state) => state.isUnbuilt) && medium === "replay";
  const statedMs = source && "url" in source ? source.durationMs : Infinity;
  const videoMs = Math.min(statedMs, (decodedMs ?? Infinity) + LAST_FRAME_MS);
  const unavailable = source && "unavailable" in source ? source.unavailable : undefined;
  const isLookedUp = source !== undefined;

  const blanks = useMemo(() => {
    if (medium === "replay" || !recording.video) return replayBlanks(recording, outline);
    if (!isLookedUp) return blankThroughout("Loading the video…", "");
    if (unavailable !== undefined) return blankThroughout("Video unavailable", unavailable);
    if (error)
      return blankThroughout("The video cannot be played", `The browser could not load or decode it: ${error}`);
    return videoBlanks(recording.video, recording.durationMs, videoMs);
  }, [medium, recording, outline, isLookedUp, unavailable, error, videoMs]);

  const [hasPainted, setPainted] = useState(() => medium === "video" || blanks.at(clock.state.atMs) !== undefined);
  const isBuilt = useStore(replay, (state) => state.size !== undefined);
  useEffect(() => {
    if (!isBuilt || hasPainted) return;
    // A timer set just before a paint runs just after it.
    const request = requestAnimationFrame(() => setTimeout(() => setPainted(true)));
    return () => cancelAnimationFrame(request);
  }, [isBuilt, hasPainted]);

  return {
    medium,
    setMedium: recording.video && outline.snapshots.length ? setMedium : undefined,
    source,
    replay,
    video,
    blanks,
    hasPainted,
    coverAt: (atMs) => blanks.at(atMs) ?? (isUnbuilt ? UNBUILT : undefined),
    videoTimeAt: (atMs) => recording.video && videoTimeOf(recording.video, atMs, videoMs),
  };
}
