import type { ReactNode } from "react";
import { Link, Route, Switch } from "wouter";
import { RecordingPage, ThreadPage } from "../thread";
import { Empty } from "../ui";

export function Routes(): ReactNode {
  return (
    <Switch>
      <Route path="/threads/:id">{({ id }) => <ThreadPage key={id} threadId={id} />}</Route>
      <Route path="/recordings/:id">{({ id }) => <RecordingPage key={id} recordingId={id} />}</Route>
      <Route>
        <div className="page">
          <Empty title="There is no such page">
            <Link href="/">Go to the start</Link>
          </Empty>
        </div>
      </Route>
    </Switch>
  );
}
