import type { AuditEntry, Input } from "@playhead/client";
import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useCan, useOperation } from "../api";
import { useProjects } from "../shell/projects";
import { Empty, exactTime } from "../ui";
import { Loaded } from "../ui/Loaded";
import { Pager, useNumericCursor } from "../ui/Pager";
import { Clipped, type Column, Table } from "../ui/Table";
import { Target } from "./Target";

const COLUMNS: Column<AuditEntry>[] = [
  { title: "Time", cell: ({ at }) => <time dateTime={at}>{exactTime(at)}</time> },
  { title: "Who", cell: ({ actorName }) => <Clipped>{actorName}</Clipped> },
  { title: "Action", cell: ({ action }) => <span className="badge">{action}</span> },
  {
    title: "Target",
    kind: "wide",
    cell: ({ targetKind, targetId, action }) => (
      <>
        <Target kind={targetKind} id={targetId} isGone={action === "erased" || action === "expired"} />
        {targetKind === "key" && <KeyName id={targetId} />}
      </>
    ),
  },
  { title: "Operation", cell: ({ operation }) => <code>{operation}</code> },
];

const PROJECT_COLUMN: Column<AuditEntry> = {
  title: "Project",
  cell: ({ projectId }) => <ProjectName id={projectId} />,
};

interface Props {
  conditions: Input<"audit.list">;
  /** What stands in place of no entries. */
  lack: string;
}

export function AuditTrail({ conditions, lack }: Props): ReactNode {
  const entries = useOperation(
    "audit.list",
    { ...conditions, after: useNumericCursor(), limit: 50 },
    { placeholderData: keepPreviousData },
  );
  const columns = conditions.projectId ? COLUMNS : [...COLUMNS, PROJECT_COLUMN];
  return (
    <Loaded query={entries}>
      {({ items, nextAfter }) => (
        <div className="stack" aria-busy={entries.isPlaceholderData}>
          {items.length === 0 ? <Empty title={lack} /> : <Table label="Audit trail" rows={items} columns={columns} />}
          <Pager next={nextAfter} isBusy={entries.isPlaceholderData} />
        </div>
      )}
    </Loaded>
  );
}

function KeyName({ id }: { id: string }): ReactNode {
  const keys = useOperation("keys.list", {}, { enabled: useCan()("keys.list") });
  return <div className="muted">{keys.data?.items.find((key) => key.id === id)?.name}</div>;
}

/** An erased project has no name any more. */
function ProjectName({ id }: { id: string | null }): ReactNode {
  const name = useProjects().all?.find((project) => project.id === id)?.name;
  return <Clipped>{name ?? id ?? "All projects"}</Clipped>;
}
