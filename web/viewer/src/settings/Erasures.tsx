import type { Erasure, Project } from "@playhead/client";
import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useOperation } from "../api";
import { pollWhile } from "../lists/polling";
import { Dialog, Empty, erasedThings, Receipt, Time } from "../ui";
import { setParameters, useParameters } from "../ui/address";
import { Loaded } from "../ui/Loaded";
import { Pager, useNumericCursor } from "../ui/Pager";
import { Clipped, type Column, Table } from "../ui/Table";
import { Heading } from "./Heading";
import { Target } from "./Target";

const COLUMNS: Column<Erasure>[] = [
  { title: "Asked", cell: (erasure) => <Time value={erasure.requestedAt} /> },
  { title: "By", cell: (erasure) => <Clipped>{erasure.requestedBy?.name ?? "the sweeper"}</Clipped> },
  { title: "Of", cell: (erasure) => <Target kind={erasure.scope} id={erasure.target} isGone /> },
  {
    title: "Covers",
    kind: "wide",
    cell: (erasure) => (
      <>
        {erasedThings(erasure)}
        {erasure.waitingFor && <div className="muted">Waits for {erasure.waitingFor}</div>}
      </>
    ),
  },
  {
    title: "State",
    cell: ({ state }) =>
      state === "erased" ? (
        <span className="badge success">Erased</span>
      ) : (
        <span className="badge warning">Erasing</span>
      ),
  },
];

export function Erasures({ project }: { project: Project }): ReactNode {
  const openedId = useParameters().get("erasure");
  const erasures = useOperation(
    "erasures.list",
    { projectId: project.id, offset: useNumericCursor(), limit: 50 },
    {
      placeholderData: keepPreviousData,
      refetchInterval: pollWhile(({ items }) => items.some(({ state }) => state === "erasing")),
    },
  );
  const receiptButton = (erasure: Erasure): ReactNode => (
    <button type="button" className="button quiet" onClick={() => setParameters({ erasure: erasure.id })}>
      Receipt
    </button>
  );
  return (
    <>
      <Heading of="erasures" about="Each deletion and expiry, with a signed receipt once every store is found clean." />
      <Loaded query={erasures}>
        {({ items, nextOffset }) => (
          <>
            {items.length === 0 ? (
              <Empty title="No erasures" />
            ) : (
              <Table
                label="Erasures"
                rows={items}
                columns={[...COLUMNS, { title: "Actions", kind: "action", cell: receiptButton }]}
              />
            )}
            <Pager next={nextOffset} isBusy={erasures.isPlaceholderData} />
          </>
        )}
      </Loaded>
      {openedId && <Opened erasureId={openedId} />}
    </>
  );
}

/** It is read by its id, since a link may name one on another page, or of a project that is gone. */
function Opened({ erasureId }: { erasureId: string }): ReactNode {
  const erasure = useOperation("erasures.get", { erasureId });
  return (
    <Dialog title="Erasure receipt" onClose={() => setParameters({ erasure: "" })}>
      <Loaded query={erasure}>{(loaded) => <Receipt erasure={loaded} />}</Loaded>
    </Dialog>
  );
}
