import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type Project, useOperation } from "../api";
import { Empty, exactTime } from "../ui";
import { Field } from "../ui/Field";
import { FilterForm } from "../ui/FilterForm";
import { Loaded } from "../ui/Loaded";
import { Pager, useNumericCursor } from "../ui/Pager";
import { Clipped, type Column, Table } from "../ui/Table";
import { instant, useFilters } from "../ui/useFilters";
import { Heading } from "./Heading";
import { Target } from "./Target";

const ACTIONS = [
  "read",
  "exported",
  "approved",
  "rejected",
  "shared",
  "unshared",
  "held",
  "released",
  "blocked",
  "erased",
  "expired",
  "configured",
];

interface Entry {
  id: number;
  at: string;
  action: string;
  operation: string;
  actorName: string;
  targetKind: string;
  targetId: string;
}

const COLUMNS: Column<Entry>[] = [
  { title: "Time", cell: ({ at }) => <time dateTime={at}>{exactTime(at)}</time> },
  { title: "Who", cell: ({ actorName }) => <Clipped>{actorName}</Clipped> },
  { title: "Action", cell: ({ action }) => <span className="badge">{action}</span> },
  {
    title: "Target",
    kind: "wide",
    cell: ({ targetKind, targetId, action }) => (
      <Target kind={targetKind} id={targetId} isGone={action === "erased" || action === "expired"} />
    ),
  },
  { title: "Operation", cell: ({ operation }) => <code>{operation}</code> },
];

export function Audit({ project }: { project: Project }): ReactNode {
  const filters = useFilters(["action", "target", "from", "to"]);
  const { action, target, from, to } = filters.applied;
  const conditions = {
    action: action || undefined,
    targetId: target || undefined,
    from: instant(from),
    to: instant(to),
  };
  const entries = useOperation<{ items: Entry[]; nextAfter: number | null }>(
    "audit.list",
    { projectId: project.id, ...conditions, after: useNumericCursor(), limit: 50 },
    { placeholderData: keepPreviousData },
  );
  return (
    <>
      <Heading of="audit" about="Who read, exported, shared, approved, held or erased what in this project." />
      <FilterForm filters={filters}>
        <Field label="Action">
          <select {...filters.choice("action")}>
            <option value="">Any</option>
            {ACTIONS.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
        <Field label="Target ID">
          <input size={32} {...filters.text("target")} />
        </Field>
        <Field label="From">
          <input type="datetime-local" {...filters.text("from")} />
        </Field>
        <Field label="To">
          <input type="datetime-local" {...filters.text("to")} />
        </Field>
      </FilterForm>
      <Loaded query={entries}>
        {({ items, nextAfter }) => (
          <div className="stack" aria-busy={entries.isPlaceholderData}>
            {items.length === 0 ? (
              <Empty title={filters.isActive ? "No entries match" : "No entries"} />
            ) : (
              <Table label="Audit trail" rows={items} columns={COLUMNS} />
            )}
            <Pager next={nextAfter} isBusy={entries.isPlaceholderData} />
          </div>
        )}
      </Loaded>
    </>
  );
}
