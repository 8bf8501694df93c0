import type { ReactNode } from "react";
import { splitAtMarkers } from "./model/redaction";
import "./Evidence.css";

/** Recorded text, with its redaction markers set off. */
export function Evidence({ text }: { text: string }): ReactNode {
  return splitAtMarkers(text).map((part, index) =>
    index % 2 ? (
      <mark key={index} className="evidence-marker" title="Removed by redaction">
        {part}
      </mark>
    ) : (
      part
    ),
  );
}
