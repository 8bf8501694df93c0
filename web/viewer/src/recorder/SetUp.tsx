import "./recorder.css";
import type { Project } from "@playhead/client";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Failure, Loading } from "../ui";
import { Origins } from "./Origins";
import { Refusals } from "./Refusals";
import { ScriptTag } from "./ScriptTag";
import { useRecorder } from "./useRecorder";

/** The steps from an empty project to its first session. */
export function SetUp({ project, hasSessions }: { project: Project; hasSessions: boolean }): ReactNode {
  const { data: recorder, error } = useRecorder(project.id);
  return (
    <section className="set-up card stack" aria-labelledby="set-up">
      <h2 id="set-up">Record your site's visitors</h2>
      <ol>
        <li className="stack">
          <h3>Put this tag in the head of each page</h3>
          <ScriptTag project={project} />
        </li>
        <li className="stack">
          <h3>Say which sites may send</h3>
          <Origins project={project} />
        </li>
        <li className="stack">
          <h3>Open one of those pages</h3>
          {hasSessions ? (
            <p role="status" className="notice success">
              The first segment has come. Its session is listed below.
            </p>
          ) : (
            <Loading>Waiting for the first segment…</Loading>
          )}
          <Failure error={error} />
          {recorder && recorder.refusals.length > 0 && <Refusals refusals={recorder.refusals} />}
          {!hasSessions && (
            <p className="muted recorder-hint">
              A page sends nothing if the browser signals Global Privacy Control, if the visitor is not in the sample,
              or while it waits for consent.{" "}
              {recorder ? (
                <Link href="/settings/recorder">See the recorder's settings.</Link>
              ) : (
                "An administrator can see here whether segments were refused."
              )}
            </p>
          )}
        </li>
      </ol>
    </section>
  );
}
