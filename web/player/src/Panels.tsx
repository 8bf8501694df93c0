import type { ReactNode } from "react";
import { ViewingContext } from "./hooks";
import type { Layout } from "./layout";
import type { Viewing } from "./model/viewing";
import "./Player.css";

interface Props {
  viewing: Viewing;
  layout: Layout;
  isInert?: boolean;
  /** Absent while the events are being read. */
  feed: ReactNode;
  /** The stage, the seek bar and the controls. */
  children: ReactNode;
}

/** The two cards of a player. */
export function Panels({ viewing, layout, isInert, feed, children }: Props): ReactNode {
  return (
    <ViewingContext value={viewing}>
      <div className="player" data-layout={layout}>
        <div className="player-panels">
          <section className="player-screen card" aria-label="Player" inert={isInert}>
            {children}
          </section>
          <section className="player-inspector card" aria-label="Inspector" aria-busy={!feed}>
            {feed ?? <p className="player-empty muted">Reading events…</p>}
          </section>
        </div>
      </div>
    </ViewingContext>
  );
}
