import { type Answer, isApiError, type Project } from "@playhead/client";
import { type ReactNode, useRef, useState } from "react";
import { refresh, useCan, useOperation, useWrite } from "../api";
import { CodeEditor, type EditorHandle } from "../editor/CodeEditor";
import { Mistake } from "../editor/Mistake";
import { Time } from "../ui";
import { Loaded } from "../ui/Loaded";
import { useDraft } from "../ui/useDraft";
import { Heading } from "./Heading";
import { PolicyApply } from "./PolicyApply";
import { toml } from "./toml";

type Version = Answer<"policies.get">;

interface Draft {
  source: string;
  /** The version that it was edited from. */
  baseVersion: number;
}

export function Policy({ project }: { project: Project }): ReactNode {
  const current = useOperation("policies.get", { projectId: project.id });
  return (
    <>
      <Heading of="policy" about="What is removed from the evidence of this project before it is stored, in TOML." />
      <Loaded query={current}>{(policy) => <Versions project={project} current={policy} />}</Loaded>
    </>
  );
}

function Versions({ project, current }: { project: Project; current: Version }): ReactNode {
  const can = useCan();
  const [projectId, canSet] = [project.id, can("policies.set")];
  const editor = useRef<EditorHandle>(null);
  const save = useWrite("policies.set", "policies.get");
  const [draft, setDraft, latestDraft] = useDraft<Draft>(`policy ${projectId}`);
  const [version, setVersion] = useState<number>();
  const isEarlier = version !== undefined;
  const earlier = useOperation("policies.get", { projectId, version }, { enabled: isEarlier });
  const source = draft?.source ?? current.source;
  const isChanged = source !== current.source;
  const baseVersion = draft && isChanged ? draft.baseVersion : current.version;
  const isOvertaken = baseVersion !== current.version;

  function saveOver(baseVersion: number): void {
    if (!isChanged || save.isPending) return;
    // What was typed while it was being saved stays.
    function onSuccess({ version }: Version): void {
      const typed = latestDraft();
      setDraft(typed && typed.source !== source ? { ...typed, baseVersion: version } : undefined);
    }
    const onError = (error: Error): void => void (isApiError(error, "CONFLICT") && refresh("policies.get"));
    save.mutate({ projectId, source, baseVersion }, { onSuccess, onError });
  }

  const submit = (): void => void (isOvertaken || saveOver(baseVersion));

  function edit(text: string | undefined): void {
    setDraft(text === undefined ? undefined : { source: text, baseVersion });
    setVersion(undefined);
    if (!save.isPending) save.reset();
  }

  const shown = isEarlier ? earlier.data : current;
  return (
    <>
      <div className="row">
        <select
          className="field"
          aria-label="Version"
          value={version ?? ""}
          onChange={({ target }) => setVersion(target.value ? Number(target.value) : undefined)}
        >
          <option value="">Version {current.version} (current)</option>
          {Array.from({ length: current.version }, (_, index) => current.version - 1 - index).map((number) => (
            <option key={number} value={number}>
              Version {number}
            </option>
          ))}
        </select>
        {shown && <Origin version={shown} />}
        {isChanged && <span className="badge warning">Unsaved changes</span>}
      </div>
      {isEarlier ? (
        <Loaded query={earlier}>
          {({ source }) => (
            <>
              <CodeEditor label={`Policy, version ${version}`} value={source} language={toml} />
              {canSet && (
                <div className="row">
                  <button type="button" className="button" onClick={() => edit(source)}>
                    {isChanged ? "Replace my changes with this text" : "Edit from this version"}
                  </button>
                </div>
              )}
            </>
          )}
        </Loaded>
      ) : (
        <>
          <CodeEditor
            ref={editor}
            label="Policy"
            value={source}
            language={toml}
            onChange={canSet ? edit : undefined}
            onSubmit={submit}
          />
          {!(isOvertaken && isApiError(save.error, "CONFLICT")) && <Mistake error={save.error} editor={editor} />}
          {canSet && (
            <div className="row">
              <button
                type="button"
                className="button primary"
                aria-disabled={!isChanged || isOvertaken || save.isPending}
                onClick={submit}
              >
                Save as new version
              </button>
              <button type="button" className="button" aria-disabled={!isChanged} onClick={() => edit(undefined)}>
                Discard changes
              </button>
              <span role="status" className="muted">
                {save.data && `Version ${save.data.version} holds for new uploads.`}
              </span>
            </div>
          )}
          {isOvertaken && !save.isPending && <Newer current={current} onSaveOver={() => saveOver(current.version)} />}
        </>
      )}
      {can("policies.apply") && <PolicyApply project={project} version={current.version} isUnsaved={isChanged} />}
    </>
  );
}

function Newer({ current, onSaveOver }: { current: Version; onSaveOver: () => void }): ReactNode {
  return (
    <section className="settings-card card stack" aria-label="Newer version">
      <p role="alert" className="notice warning">
        <strong>Version {current.version} was saved while you edited, so your text is not saved.</strong> It is still
        above. Copy into it what it lacks of version {current.version}, or those rules will be dropped.
      </p>
      <Origin version={current} />
      <CodeEditor label={`Version ${current.version}`} value={current.source} language={toml} />
      <div className="row">
        <button type="button" className="button danger" onClick={onSaveOver}>
          Save my text over version {current.version}
        </button>
      </div>
    </section>
  );
}

function Origin({ version: { author, createdAt } }: { version: Version }): ReactNode {
  if (!author || !createdAt) return <span className="muted">The built-in policy</span>;
  return (
    <span className="muted">
      Set by {author.name}, <Time value={createdAt} />
    </span>
  );
}
