import type { Project, Webhook } from "@playhead/client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCan, useOperation, useWrite } from "../api";
import { counted, Empty, Failure, Time } from "../ui";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/Loaded";
import { type Column, Table } from "../ui/Table";
import { Heading } from "./Heading";
import { EVENTS, NewWebhook } from "./NewWebhook";

const COLUMNS: Column<Webhook>[] = [
  {
    title: "To",
    cell: ({ origin, format, projectId }) => (
      <>
        {origin} {format === "slack" && <span className="badge">Slack</span>}{" "}
        {projectId === null && <span className="badge">all projects</span>}
      </>
    ),
  },
  { title: "Events", kind: "wide", cell: ({ events }) => events.map((event) => EVENTS[event]).join(", ") },
  { title: "Deliveries", kind: "wide", cell: (webhook) => <Deliveries of={webhook} /> },
  { title: "Created", cell: ({ createdAt }) => <Time value={createdAt} /> },
];

export function Webhooks({ project }: { project: Project }): ReactNode {
  const can = useCan();
  const webhooks = useOperation("webhooks.list", {});
  const trial = useWrite("webhooks.test");
  const [isCreating, setCreating] = useState(false);
  const [removing, setRemoving] = useState<Webhook>();
  const actions = (webhook: Webhook): ReactNode => (
    <>
      {can("webhooks.test") && (
        <button type="button" className="button quiet" onClick={() => trial.mutate({ webhookId: webhook.id })}>
          Test<span className="visually-hidden"> {webhook.origin}</span>
        </button>
      )}
      {can("webhooks.remove") && (
        <button type="button" className="button quiet danger" onClick={() => setRemoving(webhook)}>
          Remove<span className="visually-hidden"> {webhook.origin}</span>
        </button>
      )}
    </>
  );
  const failure = trial.data?.failure;
  return (
    <>
      <Heading of="webhooks" about="They tell Slack or your own service what happened, with ids and a link.">
        {can("webhooks.create") && (
          <button type="button" className="button primary" onClick={() => setCreating(true)}>
            <Plus />
            New webhook
          </button>
        )}
      </Heading>
      <Failure error={failure ? new Error(`The target did not take the message: ${failure.cause}`) : trial.error} />
      {(trial.isPending || failure === null) && (
        <p role="status" className="notice">
          {trial.isPending ? "Sending a test message…" : "The target took the message."}
        </p>
      )}
      <Loaded query={webhooks}>
        {({ items }) => {
          const rows = items.filter(({ projectId }) => (projectId ?? project.id) === project.id);
          if (rows.length === 0) return <Empty title="No webhooks" />;
          return (
            <Table
              label="Webhooks"
              rows={rows}
              columns={[...COLUMNS, { title: "Actions", kind: "action", cell: actions }]}
            />
          );
        }}
      </Loaded>
      {isCreating && <NewWebhook project={project} onClose={() => setCreating(false)} />}
      {removing && <Remove webhook={removing} onClose={() => setRemoving(undefined)} />}
    </>
  );
}

function Deliveries({ of: { deliveredAt, waiting, givenUp, lastFailure } }: { of: Webhook }): ReactNode {
  return (
    <>
      {deliveredAt ? <Time value={deliveredAt} /> : "None yet"}{" "}
      {waiting > 0 && <span className="badge warning">{counted(waiting, "message")} waiting</span>}{" "}
      {givenUp > 0 && <span className="badge danger">{counted(givenUp, "message")} given up</span>}
      {lastFailure && waiting + givenUp > 0 && (
        <div className="muted">
          <Time value={lastFailure.at} />: {lastFailure.cause}
        </div>
      )}
    </>
  );
}

function Remove({ webhook, onClose }: { webhook: Webhook; onClose: () => void }): ReactNode {
  const remove = useWrite("webhooks.remove", "webhooks.list");
  const submit = (): void => remove.mutate({ webhookId: webhook.id }, { onSuccess: onClose });
  return (
    <FormDialog
      title="Remove this webhook?"
      verb="Remove webhook"
      destroys
      action={remove}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>
        <strong>{webhook.origin}</strong> gets no further message, and those that wait for it are dropped.
      </p>
    </FormDialog>
  );
}
