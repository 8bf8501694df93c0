import type { AuditEntry, Project } from "@playhead/client";
import type { ReactNode } from "react";
import { Field, Options } from "../ui/Field";
import { FilterForm } from "../ui/FilterForm";
import { instant, useFilters } from "../ui/useFilters";
import { AuditTrail } from "./AuditTrail";
import { Heading } from "./Heading";

const ACTIONS: AuditEntry["action"][] = [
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
  "applied",
  "granted",
  "revoked",
  "confirmed",
];

export function Audit({ project }: { project: Project }): ReactNode {
  const filters = useFilters(["projects", "action", "target", "subject", "from", "to"]);
  const { projects, action, target, subject, from, to } = filters.applied;
  // A subject's id means something in one project only.
  const isAcrossProjects = projects === "all" && !subject;
  const conditions = {
    projectId: isAcrossProjects ? undefined : project.id,
    // The address may name any action, and the server refuses one that it does not know.
    action: (action || undefined) as AuditEntry["action"] | undefined,
    targetId: target || undefined,
    subjectId: subject || undefined,
    from: instant(from),
    to: instant(to),
  };
  return (
    <>
      <Heading
        of="audit"
        about="Who read, exported, shared, approved, held or erased what, and who changed keys and policies. Keys of all projects are under All my projects."
      />
      <FilterForm filters={filters}>
        <Field label="Where">
          <select {...filters.choice("projects")} {...(subject && { value: "", disabled: true })}>
            <Options of={{ "": "This project", all: "All my projects" }} />
          </select>
        </Field>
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
        <Field label="Subject ID">
          <input {...filters.text("subject")} />
        </Field>
        <Field label="From">
          <input type="datetime-local" {...filters.text("from")} />
        </Field>
        <Field label="To">
          <input type="datetime-local" {...filters.text("to")} />
        </Field>
      </FilterForm>
      {!filters.hasLostSubject && (
        <AuditTrail conditions={conditions} lack={filters.isActive ? "No entries match" : "No entries"} />
      )}
    </>
  );
}
