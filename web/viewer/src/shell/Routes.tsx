import type { Project } from "@playhead/client";
import { type ComponentType, lazy, type ReactNode } from "react";
import { Link, Redirect, Route, Switch } from "wouter";
import { useCan } from "../api";
import { ErrorsPage } from "../errors/ErrorsPage";
import { ExtensionPage } from "../extension/ExtensionPage";
import { UploadPage } from "../import/UploadPage";
import { RecordingsPage } from "../lists/RecordingsPage";
import { ThreadsPage } from "../lists/ThreadsPage";
import { ArtifactPage } from "../runs/Artifacts";
import { RunsPage } from "../runs/RunsPage";
import { SessionsPage } from "../sessions/SessionsPage";
import { SessionPage } from "../sessions/SessionView";
import { RecordingPage, ThreadPage } from "../thread";
import { Empty, useTitle } from "../ui";
import { InProject } from "./projects";
import { EXTENSION_PATH, type Section, SECTIONS, sectionsFor, UPLOAD } from "./sections";

const SqlPage = lazy(() => import("../sql/SqlPage"));
const SettingsPage = lazy(() => import("../settings/SettingsPage"));

export function Routes(): ReactNode {
  const can = useCan();
  const start = sectionsFor(can)[0] ?? SECTIONS.threads;
  const threads = <ProjectPage section={SECTIONS.threads} page={ThreadsPage} />;
  return (
    <Switch>
      <Route path="/">{start === SECTIONS.threads ? threads : <Redirect to={start.path} replace />}</Route>
      <Route path="/threads">{threads}</Route>
      <Route path="/threads/:id">{({ id }) => <ThreadPage key={id} threadId={id} />}</Route>
      <Route path="/sessions">
        <ProjectPage section={SECTIONS.sessions} page={SessionsPage} />
      </Route>
      <Route path="/sessions/:project/:id">{({ project, id }) => <SessionPage key={`${project}/${id}`} />}</Route>
      <Route path="/recordings">
        <ProjectPage section={SECTIONS.recordings} page={RecordingsPage} />
      </Route>
      <Route path="/recordings/:id">{({ id }) => <RecordingPage key={id} recordingId={id} />}</Route>
      <Route path="/errors">
        <ProjectPage section={SECTIONS.errors} page={ErrorsPage} />
      </Route>
      <Route path="/runs">
        <ProjectPage section={SECTIONS.runs} page={RunsPage} />
      </Route>
      <Route path="/runs/:id/artifacts/:artifact">
        {({ id, artifact }) => <ArtifactPage runId={id} id={artifact} />}
      </Route>
      <Route path="/sql">
        <ProjectPage section={SECTIONS.sql} page={SqlPage} />
      </Route>
      <Route path="/settings/:name?">
        <ProjectPage section={SECTIONS.settings} page={SettingsPage} />
      </Route>
      <Route path={UPLOAD.path}>
        <ProjectPage section={UPLOAD} page={UploadPage} />
      </Route>
      <Route path={EXTENSION_PATH} component={ExtensionPage} />
      <Route>
        <DeadEnd title="There is no such page">
          <Link href="/">Go to the start</Link>
        </DeadEnd>
      </Route>
    </Switch>
  );
}

function ProjectPage({
  section,
  page: Page,
}: {
  section: Section;
  page: ComponentType<{ project: Project }>;
}): ReactNode {
  if (!section.scopes.some(useCan())) {
    return (
      <DeadEnd title={`This key cannot open ${section.name}`}>
        It needs the scope <code>{section.scopes[0]}</code>. Ask an administrator for another key.
      </DeadEnd>
    );
  }
  return (
    <div className="page">
      <InProject>{(project) => <Page key={project.id} project={project} />}</InProject>
    </div>
  );
}

function DeadEnd({ title, children }: { title: string; children: ReactNode }): ReactNode {
  useTitle(title);
  return (
    <div className="page">
      <Empty title={title}>{children}</Empty>
    </div>
  );
}
