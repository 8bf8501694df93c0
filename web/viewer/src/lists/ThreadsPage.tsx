import type { Project, Thread } from "@playhead/client";
import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useOperation } from "../api";
import { isFilling } from "../thread";
import { countIn } from "../thread/media/states";
import { counted, Failure, listed, Time } from "../ui";
import { Options } from "../ui/Field";
import { FilterForm } from "../ui/FilterForm";
import { Loaded } from "../ui/Loaded";
import { Pager, useNumericCursor } from "../ui/Pager";
import { Clipped, Table } from "../ui/Table";
import { useFilters } from "../ui/useFilters";
import { Headline, ListPage, NothingListed, PAGE_SIZE } from "./ListPage";
import { pollWhile } from "./polling";
import { useProblems } from "./problems";

const TITLE_LENGTH = 300;

function awaited(thread: Thread): string {
  const { recordings, diagnostics } = thread.pendingEvidence;
  return listed([
    [recordings, "recording"],
    [countIn(thread.assets, "sanitizing"), "media file"],
    [diagnostics, "diagnostic archive"],
  ]);
}

export function ThreadsPage({ project }: { project: Project }): ReactNode {
  const filters = useFilters(["text", "draft"]);
  const { text, draft } = filters.applied;
  const offset = useNumericCursor() ?? 0;
  const threads = useOperation(
    "threads.list",
    {
      projectId: project.id,
      text: text || undefined,
      draft: draft ? draft === "true" : undefined,
      offset,
      limit: PAGE_SIZE,
    },
    {
      placeholderData: keepPreviousData,
      refetchOnWindowFocus: true,
      refetchInterval: pollWhile(({ items }) =>
        items.some((it) => isFilling(it) || it.pendingEvidence.diagnostics > 0),
      ),
    },
  );
  return (
    <ListPage title="Threads" project={project}>
      <FilterForm filters={filters}>
        <input
          type="search"
          className="field"
          aria-label="Search threads"
          placeholder="Search the text, replies, comments or URL"
          {...filters.text("text")}
        />
        <select className="field" aria-label="Show" {...filters.choice("draft")}>
          <Options of={{ "": "All threads", false: "Published", true: "Pending drafts" }} />
        </select>
      </FilterForm>
      <Loaded query={threads}>
        {({ items, total, nextOffset }) => (
          <div className="stack" aria-busy={threads.isPlaceholderData}>
            {items.length > 0 ? (
              <ThreadTable threads={items} />
            ) : (
              <NothingListed things="threads" isFiltered={filters.isActive} />
            )}
            <Pager next={nextOffset} isBusy={threads.isPlaceholderData}>
              {items.length > 0 && `${offset + 1}–${offset + items.length} of ${total.toLocaleString("en")}`}
            </Pager>
          </div>
        )}
      </Loaded>
    </ListPage>
  );
}

function ThreadTable({ threads }: { threads: Thread[] }): ReactNode {
  const problems = useProblems({ rows: threads, by: "threadId", recordings: (thread) => thread.recordingCount });
  return (
    <>
      <Failure error={problems.error} />
      <Table
        label="Threads"
        rows={threads}
        columns={[
          {
            title: "Thread",
            kind: "wide",
            cell: (thread) => (
              <Headline
                href={`/threads/${thread.id}`}
                title={thread.body.trim().slice(0, TITLE_LENGTH) || "Without text"}
              >
                {[...problems.filesOf(thread), thread.context.url].filter(Boolean).join(" · ")}
              </Headline>
            ),
          },
          { title: "State", cell: (thread) => <ThreadState thread={thread} /> },
          ...problems.columns,
          { title: "Recordings", kind: "number", cell: (thread) => thread.recordingCount },
          { title: "Replies", kind: "number", cell: (thread) => thread.replies.length },
          { title: "Author", cell: (thread) => <Clipped>{thread.author.name}</Clipped> },
          { title: "Created", cell: (thread) => <Time value={thread.createdAt} /> },
        ]}
      />
    </>
  );
}

function ThreadState({ thread }: { thread: Thread }): ReactNode {
  const evidence = awaited(thread);
  const unapproved = countIn(thread.assets, "pending");
  return (
    <>
      {thread.draft ? <span className="badge warning">Pending draft</span> : <span className="badge">Published</span>}
      {evidence && <div className="muted">Waiting for {evidence}</div>}
      {unapproved > 0 && <div className="muted">{counted(unapproved, "media file")} to approve</div>}
    </>
  );
}
