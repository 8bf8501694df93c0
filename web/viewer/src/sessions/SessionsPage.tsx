import type { Project, RecordedSession } from "@playhead/client";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Headline } from "../lists/ListPage";
import { SetUp } from "../recorder/SetUp";
import { counted, Empty, Time, useTitle } from "../ui";
import { useParameters } from "../ui/address";
import { FilterForm } from "../ui/FilterForm";
import { Loaded } from "../ui/Loaded";
import { Pager } from "../ui/Pager";
import { Table } from "../ui/Table";
import { Tags } from "../ui/Tags";
import { useFilters } from "../ui/useFilters";
import { lengthOf } from "../ui/words";
import { pathOfSession } from "./address";
import { FILTERS, findSessions } from "./find";
import { SessionState } from "./SessionState";

const FIRST_SEGMENT_POLL_MS = 2000;

export function SessionsPage({ project }: { project: Project }): ReactNode {
  useTitle("Sessions");
  const filters = useFilters(FILTERS);
  const after = useParameters().get("after");
  const isWholeProject = !filters.isActive && !after;
  const found = useQuery({
    queryKey: ["sessions.list", project.id, filters.applied, after],
    queryFn: ({ signal }) => findSessions(project.id, filters.applied, after, signal),
    enabled: !filters.hasLostSubject,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: !filters.isActive,
    refetchInterval: ({ state }) => isWholeProject && state.data?.items.length === 0 && FIRST_SEGMENT_POLL_MS,
  });
  const isEmptyProject = isWholeProject && !found.isPlaceholderData && found.data?.items.length === 0;
  // The steps stay when the first session comes, since they may hold a key that is not shown again.
  const [wasEmpty, setWasEmpty] = useState(false);
  if (isEmptyProject && !wasEmpty) setWasEmpty(true);

  return (
    <>
      <h1>Sessions</h1>
      {wasEmpty && <SetUp project={project} hasSessions={!isEmptyProject} />}
      {!isEmptyProject && (
        <FilterForm filters={filters}>
          <input className="field" aria-label="Subject ID" placeholder="Subject ID" {...filters.text("subject")} />
          <input className="field" aria-label="Session ID" placeholder="Session ID" {...filters.text("session")} />
        </FilterForm>
      )}
      {!filters.hasLostSubject && (
        <Loaded query={found}>
          {({ items, nextAfter }) =>
            !isEmptyProject && (
              <div className="stack" aria-busy={found.isPlaceholderData}>
                {items.length > 0 ? (
                  <SessionTable sessions={items} />
                ) : after ? (
                  <Empty title="No more sessions" />
                ) : (
                  <Empty title="No sessions match">An ID must be whole, and spelled as the site sent it.</Empty>
                )}
                <Pager next={nextAfter} isBusy={found.isPlaceholderData}>
                  {items.length > 0 && `${counted(items.length, "session")}${nextAfter ? ", and more to look at" : ""}`}
                </Pager>
              </div>
            )
          }
        </Loaded>
      )}
    </>
  );
}

/** These are counted from a session's recordings, and so are not known before its first. */
function counting(cell: (session: RecordedSession) => string): (session: RecordedSession) => ReactNode {
  return (session) =>
    session.recordingCount === 0 && session.state === "running" ? (
      <span className="muted">Not yet known</span>
    ) : (
      cell(session)
    );
}

function SessionTable({ sessions }: { sessions: RecordedSession[] }): ReactNode {
  return (
    <Table<RecordedSession & { id: string }>
      label="Sessions"
      rows={sessions.map((session) => ({ ...session, id: session.threadId }))}
      columns={[
        {
          title: "Session",
          kind: "wide",
          cell: (session) => (
            <Headline href={pathOfSession(session)} title={session.url || session.sessionId}>
              <span className="mono">{session.sessionId}</span>
              {session.hasSubject && <span className="badge">identified</span>}
              {session.hasThread && <span className="badge">on Threads</span>}
              <Tags tags={session.tags} />
            </Headline>
          ),
        },
        { title: "State", cell: (session) => <SessionState session={session} /> },
        { title: "Tabs", kind: "number", cell: counting(({ tabCount }) => tabCount.toLocaleString("en")) },
        { title: "Events", kind: "number", cell: counting(({ eventCount }) => eventCount.toLocaleString("en")) },
        { title: "Length", kind: "number", cell: counting(({ durationMs }) => lengthOf(durationMs)) },
        { title: "Started", cell: (session) => <Time value={session.startedAt ?? session.createdAt} /> },
        { title: "Received", cell: (session) => <Time value={session.createdAt} /> },
      ]}
    />
  );
}
