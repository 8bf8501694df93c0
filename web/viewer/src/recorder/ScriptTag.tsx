import "./recorder.css";
import type { Project } from "@playhead/client";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { useCan, useSession, useWrite } from "../api";
import { CopyButton, exactTime, Failure } from "../ui";

export function ScriptTag({ project }: { project: Project }): ReactNode {
  const mayCreate = useCan()("keys.create");
  // No key outlives the one that made it.
  const expiresAt = useSession()?.key.expiresAt ?? undefined;
  const create = useWrite("keys.create", "keys.list");
  const key = create.data?.key;
  const tag = `<script src="${location.origin}/sdk/v1/playhead.js" data-key="${key ?? "KEY"}" async></script>`;
  const make = (): void => {
    if (create.isPending || key) return;
    create.mutate({ name: "Site recorder", role: "recorder", projectIds: [project.id], expiresAt });
  };
  return (
    <div className="stack">
      <pre className="script-tag" role="group" aria-label="Script tag">
        {tag}
      </pre>
      <div className="row">
        {mayCreate && (
          <button type="button" className="button primary" aria-disabled={create.isPending || !!key} onClick={make}>
            <KeyRound />
            Make a recorder key
          </button>
        )}
        <CopyButton text={tag}>Copy tag</CopyButton>
        <span role="status" className="muted recorder-hint">
          {key
            ? "The tag now has your key. Copy it, since the key is not shown again."
            : `KEY stands for a recorder key${mayCreate ? "" : ", which an administrator can make"}. It may be public, since it reads nothing.`}
        </span>
      </div>
      {key && expiresAt && (
        <p className="notice warning">
          It expires with your own key, on {exactTime(expiresAt)}, and recording stops then.
        </p>
      )}
      <Failure error={create.error} />
    </div>
  );
}
