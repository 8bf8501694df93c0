import "./choices.css";
import type { Project, Role } from "@playhead/client";
import { type ReactNode, useState } from "react";
import { useCreate, useSession } from "../api";
import { useProjects } from "../shell/projects";
import { counted } from "../ui";
import { Field } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Secret } from "./Secret";

const DAY_MS = 86_400_000;
const LIFETIMES_IN_DAYS = [1, 7, 30, 90, 365];

const ROLES: Record<Role, string> = {
  viewer: "Reads threads and recordings.",
  reviewer: "Also uploads, replies, annotates and approves media.",
  analyst: "Reads, and runs SQL.",
  uploader: "Uploads, and reads no recording.",
  recorder: "Sends a site's sessions to one project, and reads nothing. It may be public.",
  admin: "Does everything, including settings and erasure.",
};

export function NewKey({ project, onClose }: { project: Project; onClose: () => void }): ReactNode {
  const own = useSession()?.key;
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("viewer");
  const [projectIds, setProjectIds] = useState<string[] | "all">([project.id]);
  const [days, setDays] = useState("");
  const create = useCreate("keys.create", {
    list: "keys.list",
    input: {},
    isSame: (key) => key.name === name.trim() && key.revokedAt === null,
    ifDone: "The first try made this key, but its secret was lost on the way. Revoke it in the list, and make another.",
  });
  if (create.data)
    return <Secret title={`The key of ${create.data.name}`} label="Key" secret={create.data.key} onClose={onClose} />;

  // No key outlives the one that made it.
  const longest = own?.expiresAt ?? undefined;
  const lifetimes = LIFETIMES_IN_DAYS.filter((days) => !longest || Date.now() + days * DAY_MS < Date.parse(longest));
  const reach = role === "recorder" ? [project.id] : projectIds;
  const submit = (): void =>
    create.mutate({
      name: name.trim(),
      role,
      ...(reach === "all" ? { allProjects: true } : { projectIds: reach }),
      expiresAt: days ? new Date(Date.now() + Number(days) * DAY_MS).toISOString() : longest,
    });

  return (
    <FormDialog title="New key" verb="Create key" action={create} onSubmit={submit} onClose={onClose}>
      <Field label="Name" hint="Comments and the audit trail show it.">
        <input required data-autofocus value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <Field label="Role" hint={ROLES[role]}>
        <select value={role} onChange={({ target }) => setRole(target.value as Role)}>
          {Object.keys(ROLES).map((role) => (
            <option key={role}>{role}</option>
          ))}
        </select>
      </Field>
      {role === "recorder" ? (
        <p className="notice">It records into {project.name}.</p>
      ) : (
        <ProjectChoice chosen={projectIds} onChange={setProjectIds} offersAll={own?.projectIds === null} />
      )}
      <Field label="Expires">
        <select value={days} onChange={({ target }) => setDays(target.value)}>
          <option value="">{longest ? "When your key does" : "Never"}</option>
          {lifetimes.map((days) => (
            <option key={days} value={days}>
              In {counted(days, "day")}
            </option>
          ))}
        </select>
      </Field>
    </FormDialog>
  );
}

interface ChoiceProps {
  chosen: string[] | "all";
  onChange: (chosen: string[] | "all") => void;
  offersAll: boolean;
}

function ProjectChoice({ chosen, onChange, offersAll }: ChoiceProps): ReactNode {
  const projects = useProjects().all ?? [];
  return (
    <fieldset className="choices">
      <legend>Projects</legend>
      {offersAll && (
        <label className="check">
          <input
            type="checkbox"
            checked={chosen === "all"}
            onChange={({ target }) => onChange(target.checked ? "all" : [])}
          />
          All projects, later ones too
        </label>
      )}
      {chosen !== "all" &&
        projects.map(({ id, name }) => (
          <label key={id} className="check">
            <input
              type="checkbox"
              required={chosen.length === 0}
              checked={chosen.includes(id)}
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, id] : chosen.filter((other) => other !== id))
              }
            />
            {name}
          </label>
        ))}
    </fieldset>
  );
}
