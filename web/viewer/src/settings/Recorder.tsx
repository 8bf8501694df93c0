import type { Project } from "@playhead/client";
import type { ReactNode } from "react";
import { Origins } from "../recorder/Origins";
import { Refusals } from "../recorder/Refusals";
import { ScriptTag } from "../recorder/ScriptTag";
import { SettingsForm } from "../recorder/SettingsForm";
import { useRecorder } from "../recorder/useRecorder";
import { counted, Time } from "../ui";
import { Loaded } from "../ui/Loaded";
import { Heading } from "./Heading";

export function Recorder({ project }: { project: Project }): ReactNode {
  const recorder = useRecorder(project.id);
  return (
    <>
      <Heading of="recorder" about="What the script on your site records. A change needs no release of the site." />
      <Loaded query={recorder}>
        {({ settings, firstSegmentAt, sessionCount, refusals }) => (
          <>
            {firstSegmentAt ? (
              <p className="notice">
                The project has {counted(sessionCount, "session")}. The oldest began <Time value={firstSegmentAt} />.
              </p>
            ) : (
              <p className="notice">The project has no session yet.</p>
            )}
            <h3>Refused segments</h3>
            <Refusals refusals={refusals} />
            <SettingsForm projectId={project.id} saved={settings} />
            <div className="settings-card card stack">
              <h3>The script tag</h3>
              <ScriptTag project={project} />
              <Origins project={project} />
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}
