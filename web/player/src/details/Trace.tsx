import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { useViewing } from "../hooks";
import { Facts } from "./parts";
import { useLookup } from "./useLookup";

/** The ids by which the request that begins at `seq` is found on the server's side. */
export function Trace({ seq }: { seq: number }): ReactNode {
  const { answer, failure } = useLookup(useViewing().lookups.loadTracing, seq);
  if (failure) return <p className="details-note muted">Its trace could not be read: {failure}</p>;
  if (!answer) return null;
  return (
    <>
      <Facts
        facts={[
          ["Trace ID", answer.traceId ?? undefined],
          ["Server request ID", answer.serverRequestId ?? undefined],
        ]}
      />
      {answer.link && (
        <div className="details-links">
          <a className="button" href={answer.link} target="_blank" rel="noreferrer">
            <ExternalLink />
            Open in tracing tool
          </a>
        </div>
      )}
    </>
  );
}
