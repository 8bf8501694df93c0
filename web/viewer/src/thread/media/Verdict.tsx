import { useMutation } from "@tanstack/react-query";
import { Ban, Check } from "lucide-react";
import type { ReactNode } from "react";
import { type Asset, call, refresh, useCan } from "../../api";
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
  const review = useMutation({
    mutationFn: (redaction: Asset["redaction"]) => call("assets.review", { assetId: asset.id, redaction }),
    onSuccess: () => refresh("threads.get", "assets.list"),
  });
  if (!useCan()("assets.review")) return null;
  // Not `disabled`, which would drop the focus once it is pressed.
  const button = (verdict: Asset["redaction"], isGiven: boolean, content: ReactNode): ReactNode => (
    <button type="button" className="button" aria-disabled={isGiven} onClick={() => isGiven || review.mutate(verdict)}>
      {content}
    </button>
  );
  return (
    <>
      {button(
        "reviewed",
        isCleared(asset),
        <>
          <Check />
          Approve
        </>,
      )}
      {button(
        "rejected",
        asset.redaction === "rejected",
        <>
          <Ban />
          Reject
        </>,
      )}
      <Failure error={review.error} />
    </>
  );
}
