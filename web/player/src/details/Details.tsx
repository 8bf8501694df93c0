import { X } from "lucide-react";
import { type ReactNode, type SyntheticEvent, memo } from "react";
import { useViewing } from "../hooks";
import { activityFacts } from "../model/activity";
import { asStored } from "../model/borrowed";
import { environmentFacts } from "../model/environment";
import { formatTime } from "../model/format";
import { fieldsOf } from "../model/json";
import { performanceFacts } from "../model/performance";
import { runSummary } from "../model/run";
import { TAB_NAMES } from "../model/summary";
import type { Entry } from "../model/timeline";
import { ConsoleDetails } from "./ConsoleDetails";
import { Facts, RawJson } from "./parts";
import { RequestDetails } from "./RequestDetails";
import "./Details.css";

interface Props {
  seq: number;
  /** Absent for a replay event. */
  entry: Entry | undefined;
  untilMs: number;
}

function Content({ seq, entry, untilMs }: Props): ReactNode {
  const { recording } = useViewing();
  if (entry?.exchange) return <RequestDetails exchange={entry.exchange} untilMs={untilMs} />;
  const [data, event] = [fieldsOf(entry?.data), recording.events[seq]];
  return (
    <>
      {!entry && <p className="muted">This event is part of the page's replay.</p>}
      {entry?.channel === "console" && <ConsoleDetails seq={seq} data={data} />}
      {entry?.channel === "activity" && <Facts facts={activityFacts(data)} />}
      {entry?.channel === "performance" && <Facts facts={performanceFacts(data)} />}
      {entry?.channel === "run" && <Facts facts={[[runSummary(data).title, runSummary(data).text]]} />}
      {entry?.channel === "environment" && <Facts facts={environmentFacts(recording)} />}
      <RawJson value={event ? asStored(event) : recording.environment} />
    </>
  );
}

export const Details = memo(function Details(props: Props): ReactNode {
  const viewing = useViewing();
  const { seq, entry } = props;
  const event = viewing.recording.events[seq];
  const close = ({ currentTarget }: SyntheticEvent): void => {
    const rows = currentTarget.closest(".feed-body");
    const rowOf = (state: string): HTMLElement | null | undefined => rows?.querySelector(`.feed-row[${state}]`);
    (rowOf("aria-current=true") ?? rowOf("tabindex='0'"))?.focus({ preventScroll: true });
    viewing.close();
  };
  return (
    <section
      className="details"
      aria-label="Event details"
      onKeyDown={(event) => event.key === "Escape" && close(event)}
    >
      <header>
        <span className="player-dot" data-kind={entry?.channel ?? "environment"} />
        <h2>{entry ? TAB_NAMES[entry.channel] : "Replay"}</h2>
        {event && (
          <span className="muted">
            Event {asStored(event).seq}, at {formatTime(event.atMs)}
          </span>
        )}
        <button type="button" className="button quiet" aria-label="Close details" onClick={close}>
          <X />
        </button>
      </header>
      <div className="details-content" tabIndex={0}>
        <Content {...props} />
      </div>
    </section>
  );
});
