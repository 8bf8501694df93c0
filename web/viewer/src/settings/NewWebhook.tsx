import "./choices.css";
import type { Project, Webhook } from "@playhead/client";
import { type ReactNode, useState } from "react";
import { useCreate, useSession } from "../api";
import { Field, Options } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Secret } from "./Secret";

type WebhookEvent = Webhook["events"][number];

export const EVENTS: Record<WebhookEvent, string> = {
  "error_group.new": "A new error group",
  "erasure.finished": "An erasure finished",
  "session.ended": "A session ended",
};
const FORMATS = { "": "By the URL", json: "JSON", slack: "Slack message" };

export function NewWebhook({ project, onClose }: { project: Project; onClose: () => void }): ReactNode {
  const offersAll = useSession()?.key.projectIds === null;
  const [url, setUrl] = useState("");
  const [events, setEvents] = useState<WebhookEvent[]>(["error_group.new"]);
  const [format, setFormat] = useState<Webhook["format"] | "">("");
  const [isForAll, setForAll] = useState(false);
  const create = useCreate("webhooks.create", {
    list: "webhooks.list",
    input: {},
    isSame: ({ origin }) => origin === new URL(url).origin,
    ifDone: "The first try made this webhook, but its secret was lost on the way. Remove it, and make another.",
  });
  if (create.data) {
    return <Secret title="The webhook's signing secret" label="Secret" secret={create.data.secret} onClose={onClose} />;
  }

  const reach = isForAll ? { allProjects: true } : { projectId: project.id };
  const submit = (): void => create.mutate({ url, events, format: format || undefined, ...reach });
  return (
    <FormDialog title="New webhook" verb="Create webhook" action={create} onSubmit={submit} onClose={onClose}>
      <Field label="URL" hint="Only its host is shown afterwards.">
        <input
          type="url"
          required
          data-autofocus
          autoComplete="off"
          value={url}
          onChange={({ target }) => setUrl(target.value)}
        />
      </Field>
      <fieldset className="choices">
        <legend>Events</legend>
        {(Object.keys(EVENTS) as WebhookEvent[]).map((event) => (
          <label key={event} className="check">
            <input
              type="checkbox"
              required={events.length === 0}
              checked={events.includes(event)}
              onChange={({ target }) =>
                setEvents(target.checked ? [...events, event] : events.filter((it) => it !== event))
              }
            />
            {EVENTS[event]}
          </label>
        ))}
      </fieldset>
      <Field label="Format" hint="A URL of Slack's gets a Slack message, and any other JSON.">
        <select value={format} onChange={({ target }) => setFormat(target.value as typeof format)}>
          <Options of={FORMATS} />
        </select>
      </Field>
      {offersAll && (
        <label className="check">
          <input type="checkbox" checked={isForAll} onChange={({ target }) => setForAll(target.checked)} />
          For all projects, later ones too
        </label>
      )}
    </FormDialog>
  );
}
