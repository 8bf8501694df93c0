import type { ReactNode } from "react";
import { useStore } from "../hooks";
import { formatCount, formatTime } from "../model/format";
import type { ReplayDriver } from "../replay/driver";

export function BrokenNotice({ driver }: { driver: ReplayDriver }): ReactNode {
  const broken = useStore(driver, (state) => state.broken);
  const count = useStore(driver, (state) => state.brokenCount);
  if (!broken) return null;
  return (
    <p className="stage-notice notice warning" role="status">
      {formatCount(count, "replay event")} could not be played, so the page may differ from what was seen. Event{" "}
      {broken.seq}, at {formatTime(broken.atMs)}: {broken.cause}
    </p>
  );
}
