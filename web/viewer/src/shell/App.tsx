import type { Session } from "@playhead/client";
import { type ReactNode, Suspense, useSyncExternalStore } from "react";
import { useLocation } from "wouter";
import { sessionState, watchSession } from "../api/session";
import { DropZone } from "../import/DropZone";
import { ImportsProvider } from "../import/ImportsProvider";
import { SharedPage } from "../thread";
import { Loading } from "../ui";
import { MAIN_ID, useFocusOnArrival } from "./arrival";
import { ErrorBoundary, PageFailure } from "./ErrorBoundary";
import { ProjectsProvider } from "./projects";
import { Routes } from "./Routes";
import { SHARE_PATH } from "./sections";
import { SignIn } from "./SignIn";
import { TopBar } from "./TopBar";

export function App(): ReactNode {
  const [location] = useLocation();
  const state = useSyncExternalStore(watchSession, sessionState);

  if (location === SHARE_PATH) {
    return (
      <Frame>
        <SharedPage />
      </Frame>
    );
  }
  if (state.status === "signedIn") {
    // The key makes React forget what the former user had on the page.
    return (
      <ProjectsProvider key={state.session.key.id}>
        <ImportsProvider>
          <Frame session={state.session}>
            <Routes />
          </Frame>
        </ImportsProvider>
      </ProjectsProvider>
    );
  }
  return (
    <Frame>
      {state.status === "unknown" && <Loading />}
      {state.status === "failed" && <PageFailure error={state.error} />}
      {state.status === "signedOut" && <SignIn reason={state.reason} />}
    </Frame>
  );
}

function Frame({ session, children }: { session?: Session; children: ReactNode }): ReactNode {
  const [location] = useLocation();
  useFocusOnArrival(location);
  return (
    <>
      <TopBar session={session} />
      <DropZone />
      <main id={MAIN_ID} tabIndex={-1}>
        <ErrorBoundary resetKey={location}>
          <Suspense fallback={<Loading />}>{children}</Suspense>
        </ErrorBoundary>
      </main>
    </>
  );
}
