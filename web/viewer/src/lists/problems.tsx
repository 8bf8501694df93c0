import { type Answer, isApiError } from "@playhead/client";
import type { ReactNode } from "react";
import { useOperation } from "../api";
import type { Column } from "../ui/Table";
import { pollWhile } from "./polling";

type Count = "errors" | "failedRequests";

interface Subject<Row> {
  rows: Row[];
  by: "threadId" | "recordingId";
  /** How many recordings a row stands for. */
  recordings(row: Row): number;
}

interface Problems<Row> {
  /** Those of errors and of failed requests. */
  columns: Column<Row>[];
  /** Why they cannot be filled, if so. */
  error: unknown;
  /** The names of the files from which a row's recordings were imported, which come with the counts. */
  filesOf(row: Row): string[];
}

export function useProblems<Row extends { id: string }>({ rows, by, recordings }: Subject<Row>): Problems<Row> {
  const expected = rows.reduce((sum, row) => sum + recordings(row), 0);
  const { data, error } = useOperation(
    "recordings.problems",
    { [`${by}s`]: rows.filter((row) => recordings(row) > 0).map(({ id }) => id) },
    { enabled: expected > 0, refetchInterval: pollWhile(({ items }) => items.length < expected) },
  );
  const itemsOf = (row: Row): Answer<"recordings.problems">["items"] =>
    data?.items.filter((item) => item[by] === row.id) ?? [];
  const column = (title: string, count: Count): Column<Row> => ({
    title,
    kind: "number",
    cell(row) {
      if (recordings(row) === 0) return <span className="muted">no recording</span>;
      if (!data) return <span className="muted">{error ? "not known" : "…"}</span>;
      const counts = itemsOf(row).map((item) => item[count]);
      return <Total counts={counts} recordings={recordings(row)} />;
    },
  });
  return {
    columns: [column("Errors", "errors"), column("Failed requests", "failedRequests")],
    error: isApiError(error, "FORBIDDEN") ? null : error,
    filesOf: (row) => itemsOf(row).flatMap(({ tags }) => tags.file ?? []),
  };
}

/** `counts` has one for each indexed recording. */
function Total({ counts, recordings }: { counts: (number | null)[]; recordings: number }): ReactNode {
  const known = counts.filter((count) => count !== null);
  if (known.length === 0) {
    return <span className="muted">{counts.length < recordings ? "not indexed" : "not captured"}</span>;
  }
  const total = known.reduce((sum, count) => sum + count);
  return (
    <>
      <span className={total > 0 ? "badge danger" : undefined}>{total.toLocaleString("en")}</span>
      {known.length < recordings && (
        <span className="muted" title="The other recordings are not indexed, or did not capture this">
          {` in ${known.length} of ${recordings}`}
        </span>
      )}
    </>
  );
}
