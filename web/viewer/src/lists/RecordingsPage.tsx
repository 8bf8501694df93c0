import type { Project, Summary } from "@playhead/client";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { isInPipeline } from "../import/ImportQueue";
import { linkToMoment } from "../sessions/address";
import { counted, Failure, Time } from "../ui";
import { useParameters } from "../ui/address";
import { Loaded } from "../ui/Loaded";
import { Pager } from "../ui/Pager";
import { Table } from "../ui/Table";
import { Tags } from "../ui/Tags";
import { useFilters } from "../ui/useFilters";
import { lengthOf } from "../ui/words";
import { Headline, ListPage, NothingListed, PAGE_SIZE } from "./ListPage";
import { pollWhile } from "./polling";
import { useProblems } from "./problems";
import { RecordingFilters } from "./RecordingFilters";
import { RecordingState } from "./RecordingState";
import { FILTERS, type Found, search } from "./search";
import { Snippet } from "./Snippet";

export function RecordingsPage({ project }: { project: Project }): ReactNode {
  const filters = useFilters(FILTERS);
  const place = { projectId: project.id, after: useParameters().get("after"), limit: PAGE_SIZE };
  const found = useQuery<Found>({
    queryKey: ["recordings.search", filters.applied, place],
    queryFn: ({ signal }) => search(filters.applied, place, signal),
    enabled: !filters.hasLostSubject,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: !filters.isActive,
    refetchInterval: pollWhile(({ items }) => items.some(isInPipeline)),
  });
  return (
    <ListPage title="Recordings" project={project}>
      <RecordingFilters filters={filters} />
      {!filters.hasLostSubject && (
        <Loaded query={found}>
          {({ items, nextAfter }) => (
            <div className="stack" aria-busy={found.isPlaceholderData}>
              {items.length > 0 ? (
                <RecordingTable recordings={items} words={filters.applied.text || filters.applied.url} />
              ) : (
                <NothingListed things="recordings" isFiltered={filters.isActive} />
              )}
              <Pager next={nextAfter} isBusy={found.isPlaceholderData}>
                {items.length > 0 && `${counted(items.length, "recording")}${nextAfter ? ", and more to look at" : ""}`}
              </Pager>
            </div>
          )}
        </Loaded>
      )}
    </ListPage>
  );
}

/** The page's text has no row in the feed, so it opens at its time alone. */
function linkTo({ id, hit }: Summary): string {
  const seq = hit?.place === "page" ? undefined : hit?.seq;
  return linkToMoment(`/recordings/${id}`, { atMs: hit?.atMs ?? undefined, seq: seq ?? undefined });
}

function Subject({ recording, words }: { recording: Summary; words: string }): ReactNode {
  const { id, url, mode, hit } = recording;
  const { file, ...tags } = recording.tags;
  return (
    <>
      <Headline href={linkTo(recording)} title={file || url || id}>
        {file && url && `${url} · `}
        {mode === "video" ? "Video" : "DOM replay"} <span className="mono">{id}</span>
        <Tags tags={tags} />
      </Headline>
      {hit && <Snippet hit={hit} words={words} />}
    </>
  );
}

function RecordingTable({ recordings, words }: { recordings: Summary[]; words: string }): ReactNode {
  const problems = useProblems({ rows: recordings, by: "recordingId", recordings: () => 1 });
  return (
    <>
      <Failure error={problems.error} />
      <Table
        label="Recordings"
        rows={recordings}
        columns={[
          { title: "Recording", kind: "wide", cell: (it) => <Subject recording={it} words={words} /> },
          { title: "State", cell: (recording) => <RecordingState recording={recording} /> },
          ...problems.columns,
          { title: "Events", kind: "number", cell: (recording) => recording.eventCount.toLocaleString("en") },
          { title: "Length", kind: "number", cell: (recording) => lengthOf(recording.durationMs) },
          { title: "Started", cell: (recording) => <Time value={recording.startedAt} /> },
          { title: "Received", cell: (recording) => <Time value={recording.createdAt} /> },
        ]}
      />
    </>
  );
}
