import { isApiError, type Key, type Project } from "@playhead/client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan, useOperation, useSession, useWrite } from "../api";
import { useProjects } from "../shell/projects";
import { counted, Time } from "../ui";
import { Confirmation } from "../ui/Confirmation";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/Loaded";
import { Clipped, Table } from "../ui/Table";
import { Heading } from "./Heading";
import { NewKey } from "./NewKey";

function stateOf({ revokedAt, expiresAt }: Key): "Active" | "Expired" | "Revoked" {
  if (revokedAt) return "Revoked";
  return expiresAt && Date.parse(expiresAt) <= Date.now() ? "Expired" : "Active";
}

export function Keys({ project }: { project: Project }): ReactNode {
  const can = useCan();
  const own = useSession()?.key;
  const ownId = own?.id;
  const projects = useProjects().all;
  const keys = useOperation("keys.list", {});
  const [isCreating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<Key>();
  const nameOf = (id: string): string => projects?.find((other) => other.id === id)?.name ?? id;

  return (
    <>
      <Heading of="keys" about="The keys that reach this project. A key signs in here, and calls the API.">
        {can("keys.create") && (
          <button type="button" className="button primary" onClick={() => setCreating(true)}>
            <Plus />
            New key
          </button>
        )}
      </Heading>
      {own?.projectIds && (
        <p className="notice">
          Others can reach this project too: keys that also reach a project which yours does not, such as the server's
          administrator's, and people with single sign-on. They are not listed here. The audit trail shows their reads.
        </p>
      )}
      <Loaded query={keys}>
        {({ items }) => (
          <Table
            label="Keys"
            rows={items.filter(({ projectIds }) => projectIds?.includes(project.id) ?? true)}
            columns={[
              {
                title: "Name",
                kind: "wide",
                cell: ({ id, name }) => (
                  <>
                    {name} {id === ownId && <span className="badge">yours</span>}
                  </>
                ),
              },
              {
                title: "Role",
                cell: ({ role, scopes }) =>
                  role ?? <span title={scopes.join(", ")}>{counted(scopes.length, "scope")}</span>,
              },
              {
                title: "Projects",
                cell: (key) => <Clipped>{key.projectIds?.map(nameOf).join(", ") ?? "All"}</Clipped>,
              },
              { title: "Created", cell: (key) => <Time value={key.createdAt} /> },
              { title: "Expires", cell: (key) => (key.expiresAt ? <Time value={key.expiresAt} /> : "Never") },
              {
                title: "State",
                cell: (key) => (
                  <span className={stateOf(key) === "Active" ? "badge success" : "badge"}>{stateOf(key)}</span>
                ),
              },
              {
                title: "Actions",
                kind: "action",
                cell: (key) =>
                  can("keys.revoke") &&
                  stateOf(key) === "Active" && (
                    <button type="button" className="button quiet danger" onClick={() => setRevoking(key)}>
                      Revoke<span className="visually-hidden"> {key.name}</span>
                    </button>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
      {isCreating && <NewKey project={project} onClose={() => setCreating(false)} />}
      {revoking && <Revoke target={revoking} isOwn={revoking.id === ownId} onClose={() => setRevoking(undefined)} />}
    </>
  );
}

function Revoke({ target, isOwn, onClose }: { target: Key; isOwn: boolean; onClose: () => void }): ReactNode {
  const revoke = useWrite("keys.revoke", "keys.list");
  const [isLast, setLast] = useState(false);

  function askIfLast(error: Error): void {
    if (!isApiError(error, "LAST_ADMINISTRATOR")) return;
    setLast(true);
    revoke.reset();
  }

  const submit = (): void =>
    revoke.mutate({ keyId: target.id, confirmLast: isLast }, { onSuccess: onClose, onError: askIfLast });
  return (
    <FormDialog
      title={isLast ? "Revoke the last administrator's key?" : "Revoke this key?"}
      verb="Revoke key"
      destroys
      action={revoke}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>
        <strong>{target.name}</strong> stops working at once, and whoever signed in with it is signed out. This cannot
        be undone.
      </p>
      {isOwn && <p className="notice warning">You are signed in with this key.</p>}
      {isLast && (
        <>
          <p role="alert" className="notice danger">
            It is not revoked yet, because no other administrator's key of all projects works. Make one first. Without
            one, the only way back in is to restart the server with a new secret in <code>PLAYHEAD_ADMIN_KEY</code>.
          </p>
          <Confirmation>Revoke it, and leave the server without an administrator</Confirmation>
        </>
      )}
    </FormDialog>
  );
}
