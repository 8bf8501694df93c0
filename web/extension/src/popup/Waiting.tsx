import type { ReactNode } from "react";
import { listCaptures } from "../storage/captures";
import { useLoaded } from "../ui/hooks";
import { Failure } from "../ui/parts";

const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

export function Waiting(): ReactNode {
  const { value: captures, error } = useLoaded(listCaptures);
  if (!captures?.length) return <Failure>{error}</Failure>;
  return (
    <section className="popup-waiting">
      <h2>Not sent yet</h2>
      <ul className="plain-list">
        {captures.map(({ id, title, state, draft }) => (
          <li key={id} className="row">
            <a className="grow line" href={`review.html?id=${id}`} target="_blank">
              {title || state.url}
            </a>
            {draft?.sending?.threadId && <span className="badge warning">Pending</span>}
            <span className="hint">{WHEN.format(state.startedAt)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
