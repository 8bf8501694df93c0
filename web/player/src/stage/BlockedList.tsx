import { ImageOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Evidence } from "../Evidence";
import { useStore } from "../hooks";
import { formatCount } from "../model/format";
import { Popup } from "../Popup";
import type { ReplayDriver } from "../replay/driver";
import "./BlockedList.css";

const MOST_LISTED = 200;

export function BlockedList({ driver }: { driver: ReplayDriver }): ReactNode {
  const assets = useStore(driver, (state) => state.blocked);
  const hasFailed = useStore(driver.library, (state) => state.hasFailed);
  const [opener, setOpener] = useState<HTMLElement>();
  if (!assets.length) return null;
  return (
    <div className="blocked">
      <button
        type="button"
        className="blocked-count badge warning"
        aria-haspopup="dialog"
        aria-expanded={opener !== undefined}
        onClick={(event) => setOpener(opener ? undefined : event.currentTarget)}
      >
        <ImageOff />
        {formatCount(assets.length, "asset")} blocked
      </button>
      {opener && (
        <Popup label="Blocked assets" className="blocked-popup" opener={opener} onClose={() => setOpener(undefined)}>
          <p className="muted">
            These were withheld or not recorded. The replay fetches nothing, so the page may look different.
            {hasFailed && " The assets of the project's releases could not be read. Reload to try again."}
          </p>
          <ul tabIndex={0} aria-label="Assets">
            {assets.slice(0, MOST_LISTED).map(({ kind, url }, index) => (
              <li key={index}>
                <span className="muted">{kind}</span>{" "}
                {url ? (
                  <code>
                    <Evidence text={url} />
                  </code>
                ) : (
                  <span>No address was recorded</span>
                )}
              </li>
            ))}
          </ul>
          {assets.length > MOST_LISTED && <p className="muted">And {formatCount(assets.length - MOST_LISTED)} more.</p>}
        </Popup>
      )}
    </div>
  );
}
