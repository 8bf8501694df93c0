import type { ErrorGroup } from "@playhead/client";
import { Evidence } from "@playhead/player";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useCan } from "../api";
import { Headline } from "../lists/ListPage";
import { linkToMoment, pathOfSession } from "../sessions/address";
import { counted, Time } from "../ui";
import { Clipped, type Column, Table } from "../ui/Table";
import { STATUS_NAMES } from "./filters";
import { type Steps, Trend } from "./Trend";

const TONES = { open: "", returned: "danger", resolved: "success" };

interface Props {
  projectId: string;
  groups: ErrorGroup[];
  steps: Steps;
  onChange: (group: ErrorGroup, isResolved: boolean) => void;
}

function linkToLatest(projectId: string, { latest }: ErrorGroup): string {
  const { sessionId, threadId, recordingId, seq, atMs } = latest;
  // `atMs` is on the recording's clock, and a session has another.
  return sessionId === null
    ? linkToMoment(`/recordings/${recordingId}`, { atMs, seq })
    : linkToMoment(pathOfSession({ projectId, sessionId, threadId }), { recordingId, seq });
}

export function ErrorTable({ projectId, groups, steps, onChange }: Props): ReactNode {
  const can = useCan();
  const occurrences = ({ errorGroup, occurrences }: ErrorGroup): ReactNode =>
    can("recordings.search") ? (
      <Link
        href={`/recordings?${new URLSearchParams({ project: projectId, errorGroup })}`}
        aria-label={`${counted(occurrences, "time")}: list the recordings`}
        title="List the recordings"
      >
        {occurrences.toLocaleString("en")}
      </Link>
    ) : (
      occurrences.toLocaleString("en")
    );
  const columns: Column<ErrorGroup & { id: string }>[] = [
    {
      title: "Error",
      kind: "wide",
      cell: (group) => (
        <Headline href={linkToLatest(projectId, group)} title={group.latest.message || "Without a message"}>
          <span className="mono" title={group.latest.location ?? undefined}>
            <Evidence text={group.latest.location ?? "No place was recorded"} />
          </span>
        </Headline>
      ),
    },
    { title: "People", kind: "number", cell: ({ people }) => <strong>{people.toLocaleString("en")}</strong> },
    { title: "Times", kind: "number", cell: occurrences },
    { title: "Trend", cell: ({ trend }) => <Trend counts={trend} {...steps} /> },
    { title: "First seen", cell: (group) => <Sighting at={group.firstSeenAt} release={group.firstRelease} /> },
    { title: "Last seen", cell: (group) => <Sighting at={group.latest.at} release={group.lastRelease} /> },
    { title: "Status", cell: ({ status }) => <span className={`badge ${TONES[status]}`}>{STATUS_NAMES[status]}</span> },
  ];
  if (can("errors.resolve")) {
    columns.push({ title: "Actions", kind: "action", cell: (group) => <Toggle group={group} onChange={onChange} /> });
  }
  return <Table label="Errors" rows={groups.map((group) => ({ id: group.errorGroup, ...group }))} columns={columns} />;
}

function Sighting({ at, release }: { at: string; release: string | null }): ReactNode {
  return (
    <>
      <Time value={at} />
      <div className="muted">{release === null ? "no release" : <Clipped>{release}</Clipped>}</div>
    </>
  );
}

function Toggle({ group, onChange }: { group: ErrorGroup } & Pick<Props, "onChange">): ReactNode {
  const resolves = group.status !== "resolved";
  return (
    // The second click of a double click would hit the row that has moved up.
    <button type="button" className="button" onClick={({ detail }) => detail < 2 && onChange(group, resolves)}>
      {resolves ? "Resolve" : "Reopen"}
      <span className="visually-hidden"> {group.latest.message}</span>
    </button>
  );
}
