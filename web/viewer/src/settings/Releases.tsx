import type { Project, Release } from "@playhead/client";
import { keepPreviousData } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useOperation, useWrite } from "../api";
import { PAGE_SIZE } from "../lists/ListPage";
import { Empty, Time } from "../ui";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/Loaded";
import { Pager, useNumericCursor } from "../ui/Pager";
import { type Column, Table } from "../ui/Table";
import { Heading } from "./Heading";

const COLUMNS: Column<Release & { id: string }>[] = [
  { title: "Release", kind: "wide", cell: ({ name }) => name },
  { title: "Source maps", kind: "number", cell: ({ sourceMaps }) => sourceMaps.toLocaleString("en") },
  { title: "Assets", kind: "number", cell: ({ assets }) => assets.toLocaleString("en") },
  { title: "Created", cell: ({ createdAt }) => <Time value={createdAt} /> },
];

export function Releases({ project }: { project: Project }): ReactNode {
  const offset = useNumericCursor();
  const releases = useOperation(
    "releases.list",
    { projectId: project.id, offset, limit: PAGE_SIZE },
    { placeholderData: keepPreviousData, refetchOnWindowFocus: true },
  );
  const [deleting, setDeleting] = useState<string>();
  const actions = ({ name }: Release): ReactNode => (
    <button type="button" className="button quiet danger" onClick={() => setDeleting(name)}>
      Delete<span className="visually-hidden"> {name}</span>
    </button>
  );
  return (
    <>
      <Heading
        of="releases"
        about={
          <>
            The source maps, stylesheets, fonts and images of your builds. Add one with{" "}
            <code>playhead release upload DIR --name NAME --url-prefix URL</code>
          </>
        }
      />
      <Loaded query={releases}>
        {({ items, nextOffset }) => (
          <div className="stack" aria-busy={releases.isPlaceholderData}>
            {items.length > 0 ? (
              <Table
                label="Releases"
                rows={items.map((release) => ({ id: release.name, ...release }))}
                columns={[...COLUMNS, { title: "Actions", kind: "action", cell: actions }]}
              />
            ) : (
              <Empty title={offset ? "No more releases" : "No releases"} />
            )}
            <Pager next={nextOffset} isBusy={releases.isPlaceholderData} />
          </div>
        )}
      </Loaded>
      {deleting && <Delete projectId={project.id} release={deleting} onClose={() => setDeleting(undefined)} />}
    </>
  );
}

function Delete({ onClose, ...named }: { projectId: string; release: string; onClose: () => void }): ReactNode {
  const deletion = useWrite("releases.delete", "releases.list");
  return (
    <FormDialog
      title="Delete this release?"
      verb="Delete release"
      destroys
      action={deletion}
      onSubmit={() => deletion.mutate(named, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>
        The source maps and assets of <strong>{named.release}</strong> are deleted, so its errors lose their source, and
        its replays what they took from it. Its recordings stay.
      </p>
    </FormDialog>
  );
}
