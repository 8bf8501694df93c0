// The least that an extension's review page is: the player, and a recording that no server has seen.

import { type Frame, Player } from "@playhead/player";
import "@playhead/player/theme.css";
import type { Recording } from "@playhead/recording";
import { createRoot } from "react-dom/client";

const root = createRoot(document.querySelector("main") as HTMLElement);
const saved: Frame[] = [];

function review(recording: Recording, video?: { bytes: number[]; durationMs: number }): void {
  const source = video && {
    url: URL.createObjectURL(new Blob([new Uint8Array(video.bytes)], { type: "video/webm" })),
    durationMs: video.durationMs,
  };
  root.render(<Player recording={recording} video={source} onSaveFrame={async (frame) => void saved.push(frame)} />);
}

Object.assign(window, { review, saved });
