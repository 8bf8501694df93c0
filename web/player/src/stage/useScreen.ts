import { useEffect, useMemo, useState } from "react";
import { useStore } from "../hooks";
import { type Blanks, type Reason, blankThroughout, videoBlanks } from "../model/blanks";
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
  const { recording, clock } = viewing;
  const [medium, setMedium] = useState<Medium>(recording.video ? "video" : "replay");
  const [replay] = useState(() => new ReplayDriver(viewing));
  const [video] = useState(() => new VideoDriver(clock, recording.video));
  // The opening of a recording lacks the assets that come later in it.
  useEffect(() => replay.refresh(), [replay, recording]);
  const { error, decodedMs } = useStore(video, (state) => state);
  const isUnbuilt = useStore(replay, (state) => state.isUnbuilt) && medium === "replay";
  const statedMs = source && "url" in source ? source.durationMs : Infinity;
  const videoMs = Math.min(statedMs, (decodedMs ?? Infinity) + LAST_FRAME_MS);
  const unavailable = source && "unavailable" in source ? source.unavailable : undefined;
  const isLookedUp = source !== undefined;

  const blanks = useMemo(() => {
    if (medium === "replay" || !recording.video) return viewing.replayBlanks();
    if (!isLookedUp) return blankThroughout("Loading the video…", "");
    if (unavailable !== undefined) return blankThroughout("Video unavailable", unavailable);
    if (error)
      return blankThroughout("The video cannot be played", `The browser could not load or decode it: ${error}`);
    return videoBlanks(recording.video, recording.durationMs, videoMs);
  }, [medium, viewing, recording, isLookedUp, unavailable, error, videoMs]);

  const [hasPainted, setPainted] = useState(() => medium === "video" || blanks.at(clock.state.atMs) !== undefined);
  const isBuilt = useStore(replay, (state) => state.size !== undefined);
  // A session learns that it has no picture only once it has tried to read one.
  const isCovered = useStore(clock, ({ atMs }) => !hasPainted && blanks.at(atMs) !== undefined);
  const hasContent = isBuilt || isCovered;
  useEffect(() => {
    if (!hasContent || hasPainted) return;
    // A timer set just before a paint runs just after it.
    const request = requestAnimationFrame(() => setTimeout(() => setPainted(true)));
    return () => cancelAnimationFrame(request);
  }, [hasContent, hasPainted]);

  return {
    medium,
    setMedium: recording.video && viewing.hasReplay ? setMedium : undefined,
    source,
    replay,
    video,
    blanks,
    hasPainted,
    coverAt: (atMs) => blanks.at(atMs) ?? (isUnbuilt ? UNBUILT : undefined),
    videoTimeAt: (atMs) => recording.video && videoTimeOf(recording.video, atMs, videoMs),
  };
}
