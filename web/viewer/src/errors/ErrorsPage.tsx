import type { ErrorGroup, Project } from "@playhead/client";
import { keepPreviousData, useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { call, refresh, useOperation } from "../api";
import { PAGE_SIZE } from "../lists/ListPage";
import { Empty, Failure, useTitle } from "../ui";
import { Options } from "../ui/Field";
import { Loaded } from "../ui/Loaded";
import { Pager, useNumericCursor } from "../ui/Pager";
import { useFilters } from "../ui/useFilters";
import { ErrorTable } from "./ErrorTable";
import { conditionsOf, FILTERS, periodOf, PERIODS, STATUSES } from "./filters";
import "./errors.css";

interface Change {
  group: ErrorGroup;
  isResolved: boolean;
}

export function ErrorsPage({ project }: { project: Project }): ReactNode {
  useTitle("Errors");
  const filters = useFilters(FILTERS);
  const conditions = conditionsOf(filters.applied);
  const offset = useNumericCursor() ?? 0;
  const errors = useOperation(
    "errors.list",
    { projectId: project.id, ...conditions, offset, limit: PAGE_SIZE },
    { placeholderData: keepPreviousData, refetchOnWindowFocus: true },
  );
  const [lastChange, setLastChange] = useState<Change>();
  // Not `useWrite`, which would drop a click on another row while the list is being read again.
  const resolving = useMutation({
    async mutationFn(change: Change) {
      const { group, isResolved } = change;
      await call("errors.resolve", { projectId: project.id, errorGroup: group.errorGroup, isResolved });
      await refresh("errors.list");
      setLastChange(change);
    },
  });
  const change = (group: ErrorGroup, isResolved: boolean): void => resolving.mutate({ group, isResolved });

  return (
    <>
      <h1>Errors</h1>
      <div role="search" className="row errors-filters">
        <select className="field" aria-label="Status" {...filters.choice("status")}>
          <Options of={STATUSES} />
        </select>
        <select
          className="field"
          aria-label="Period"
          {...filters.choice("days")}
          value={periodOf(filters.applied.days)}
        >
          <Options of={PERIODS} />
        </select>
        {lastChange && <Changed change={lastChange} onUndo={() => change(lastChange.group, !lastChange.isResolved)} />}
      </div>
      <Failure error={resolving.error} />
      <Loaded query={errors}>
        {({ items, nextOffset, isCut, ...steps }) => (
          <div className="stack" aria-busy={errors.isPlaceholderData}>
            {isCut && <p className="notice warning">Only the 10,000 errors that reached the most people are listed.</p>}
            {items.length > 0 ? (
              <ErrorTable projectId={project.id} groups={items} steps={steps} onChange={change} />
            ) : (
              <NoErrors isLaterPage={offset > 0} isFiltered={Boolean(conditions.days ?? conditions.statuses)} />
            )}
            <Pager next={nextOffset} isBusy={errors.isPlaceholderData}>
              {items.length > 0 && `${offset + 1}–${offset + items.length}, those that reached the most people first`}
            </Pager>
          </div>
        )}
      </Loaded>
    </>
  );
}

/** The row may have left the list, and the focus with it. */
function Changed({ change, onUndo }: { change: Change; onUndo: () => void }): ReactNode {
  const undo = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const wait = setTimeout(
      () => document.activeElement === document.body && undo.current?.focus({ preventScroll: true }),
    );
    return () => clearTimeout(wait);
  }, [change]);
  return (
    <>
      <span role="status" className="muted errors-changed">
        {change.isResolved ? "Resolved" : "Reopened"}: {change.group.latest.message}
      </span>
      <button ref={undo} type="button" className="button" onClick={onUndo}>
        Undo
      </button>
    </>
  );
}

function NoErrors({ isLaterPage, isFiltered }: { isLaterPage: boolean; isFiltered: boolean }): ReactNode {
  if (isLaterPage) return <Empty title="No more errors" />;
  if (isFiltered) return <Empty title="No errors match">Try another status, or a longer period.</Empty>;
  return <Empty title="No errors were captured">This page lists those in the consoles of indexed recordings.</Empty>;
}
