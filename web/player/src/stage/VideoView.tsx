import { type ReactNode, useEffect, useRef } from "react";
import { useViewing } from "../hooks";
import type { VideoDriver } from "./VideoDriver";

export function VideoView({
  driver,
  url,
  durationMs,
}: {
  driver: VideoDriver;
  url: string;
  durationMs: number;
}): ReactNode {
  const viewing = useViewing();
  const element = useRef<HTMLVideoElement>(null);
  useEffect(() => (element.current ? driver.attach(element.current, durationMs) : undefined), [driver, durationMs]);
  return (
    <video
      ref={element}
      className="stage-video"
      src={url}
      preload="auto"
      muted
      playsInline
      disablePictureInPicture
      onLoadedData={() => viewing.noteFrame()}
    />
  );
}
