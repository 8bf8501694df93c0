import "./Receipt.css";
import type { Covered, Erasure, SignedReceipt } from "@playhead/client";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { useOperation } from "../api";
import { Failure } from "./Failure";
import { Loading } from "./Loading";
import { saveFile } from "./saveFile";
import { Time } from "./Time";
import { listed } from "./words";

const WAIT_MS = 5000;

export function erasedThings(erasure: Covered): string {
  const things = listed([
    [erasure.threads.length, "thread"],
    [erasure.recordings.length, "recording"],
    [erasure.assets.length, "media file"],
    [erasure.archives.length, "diagnostic archive"],
    [erasure.packets.length, "diagnostic packet"],
    [erasure.clearedThreads.length, "shared thread's text", "shared threads' texts"],
  ]);
  return things || "nothing";
}

/** Fetches the receipt if the erasure came without it, and waits until there is one. */
export function Receipt({ erasure: given }: { erasure: Erasure }): ReactNode {
  const followed = useOperation(
    "erasures.get",
    { erasureId: given.id, waitMs: WAIT_MS },
    {
      enabled: !given.receipt && given.state !== "planned",
      refetchInterval: ({ state }) => (state.data?.receipt || state.error ? false : 500),
    },
  );
  const erasure = given.receipt ? given : (followed.data ?? given);
  const things = erasedThings(erasure);

  if (erasure.state === "planned") return <p className="notice">This would erase {things}.</p>;
  if (erasure.receipt) return <Signed erasure={erasure} receipt={erasure.receipt} />;
  return (
    <div className="stack">
      {erasure.state === "erasing" && <p className="notice warning">Erasing {things}, which no read finds any more.</p>}
      <Failure error={followed.error} />
      {!followed.error && (
        <Loading>
          {erasure.waitingFor ? `The receipt waits for ${erasure.waitingFor}.` : "Waiting for the receipt…"}
        </Loading>
      )}
    </div>
  );
}

function Signed({ erasure, receipt }: { erasure: Erasure; receipt: SignedReceipt }): ReactNode {
  const name = `receipt-${erasure.id}.json`;
  const save = (): void => saveFile(name, new Blob([JSON.stringify(receipt, null, 2)], { type: "application/json" }));
  return (
    <div className="receipt stack">
      <p role="status" className="notice success">
        Erased {erasedThings(erasure)}.
      </p>
      <p className="muted">
        Asked by {erasure.requestedBy?.name ?? "the retention sweeper"}, and signed <Time value={receipt.issuedAt} />.
      </p>
      <h3>Stores checked</h3>
      <dl>
        {receipt.stores.map(({ store, found, checked }) => (
          <div key={store}>
            <dt>{store}</dt>
            <dd>
              {checked} {found > 0 && <span className="badge danger">{found} left</span>}
            </dd>
          </div>
        ))}
      </dl>
      <h3>Not reached</h3>
      <ul>
        {receipt.notReached.map((place) => (
          <li key={place}>{place}</li>
        ))}
      </ul>
      <div className="row spread">
        <span className="muted">
          Check it with <code>playhead verify FILE --public-key KEY</code>
        </span>
        <button type="button" className="button" onClick={save}>
          <Download />
          Download receipt
        </button>
      </div>
    </div>
  );
}
