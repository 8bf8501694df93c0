import "./PointText.css";
import { Evidence } from "@playhead/player";
import { MapPin } from "lucide-react";
import type { ReactNode } from "react";
import type { ThreadPoint } from "./points";

export function PointText({ number, body }: Pick<ThreadPoint, "number" | "body">): ReactNode {
  return (
    <div className="point">
      <span className="point-pin">{number ?? <MapPin role="img" aria-label="Made while recording" />}</span>
      <p className="thread-text">
        <Evidence text={body} />
      </p>
    </div>
  );
}
