import { Ban, Check } from "lucide-react";
import type { ReactNode } from "react";
import { type Asset, useCan, useWrite } from "../../api";
import { Failure } from "../../ui";
import { isCleared } from "./useAssetUrl";

const BADGES: Record<Asset["redaction"], [tone: string, name: string]> = {
  sanitized: ["success", "Masked at capture"],
  reviewed: ["success", "Approved"],
  pending: ["warning", "Awaits approval"],
  rejected: ["danger", "Rejected"],
};

export function RedactionBadge({ asset }: { asset: Asset }): ReactNode {
  const [tone, name] = BADGES[asset.redaction];
  return <span className={`badge ${tone}`}>{name}</span>;
}

export function Verdict({ asset }: { asset: Asset }): ReactNode {
  const review = useWrite("assets.review", "threads.get", "assets.list");
  if (!useCan()("assets.review")) return null;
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
        Only reviewers see it, and the frames saved from it. Its pixels are not redacted.
      </span>
      <div className="row">
        <Verdict asset={asset} />
      </div>
    </div>
  );
}
