import type { Asset } from "@playhead/client";
import { Ban, Check } from "lucide-react";
import type { ReactNode } from "react";
import { useCan, useWrite } from "../../api";
import { Failure } from "../../ui";
import { isCleared, isSanitizing } from "./states";

const BADGES: Record<Asset["redaction"], [tone: string, name: string]> = {
  pending: ["warning", "Awaits approval"],
  sanitizing: ["", "Being redacted"],
  sanitized: ["success", "Redacted by the server"],
  reviewed: ["success", "Approved"],
  rejected: ["danger", "Rejected"],
};

export const VIDEO_VERDICT = "A verdict on a video covers its frames, and all other images of its recording.";

export function RedactionBadge({ asset }: { asset: Asset }): ReactNode {
  const [tone, name] = BADGES[asset.redaction];
  // The server changes no pixel of a video. It clears one whose recording had nothing to remove.
  const isUntouched = asset.redaction === "sanitized" && asset.rendition === "tabVideo";
  return <span className={`badge ${tone}`}>{isUntouched ? "Nothing found to redact" : name}</span>;
}

export function Verdict({ asset }: { asset: Asset }): ReactNode {
  const review = useWrite("assets.review", "threads.get", "assets.list");
  if (!useCan()("assets.review") || isSanitizing(asset)) return null;
  // Not `disabled`, which would drop the focus once it is pressed.
  const giving = (redaction: Asset["redaction"], isGiven: boolean): object => ({
    "aria-disabled": isGiven,
    onClick: () => isGiven || review.mutate({ assetId: asset.id, redaction }),
  });
  return (
    <>
      <button type="button" className="button" {...giving("reviewed", isCleared(asset))}>
        <Check />
        Approve
      </button>
      <button type="button" className="button" {...giving("rejected", asset.redaction === "rejected")}>
        <Ban />
        Reject
      </button>
      <Failure error={review.error} />
    </>
  );
}

/** A reviewer's player shows a withheld video like any other, so this tells that others do not see it. */
export function WithheldVideo({ asset }: { asset: Asset }): ReactNode {
  if (!useCan()("assets.review") || isCleared(asset)) return null;
  return (
    <div role="group" aria-label="Withheld video" className="notice warning row spread">
      <span>
        <strong>{asset.redaction === "pending" ? "This video awaits approval." : "This video is rejected."}</strong>{" "}
        Only reviewers see it, and its pixels are not redacted. {VIDEO_VERDICT}
      </span>
      <div className="row">
        <Verdict asset={asset} />
      </div>
    </div>
  );
}
