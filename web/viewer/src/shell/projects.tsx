import type { Project, Thread } from "@playhead/client";
import { createContext, type ReactNode, use, useCallback, useEffect, useMemo, useState } from "react";
import { useLocation } from "wouter";
import { useOperation } from "../api";
import { queryClient } from "../api/queryClient";
import { Empty, Failure, Loading } from "../ui";
import { replaceParameters, useParameters } from "../ui/address";
import { recall, remember } from "./preferences";

interface Projects {
  /** Absent until they are loaded. */
  all?: Project[];
  chosen?: Project;
  error?: unknown;
  choose(id: string): void;
}

const ProjectsContext = createContext<Projects>({ choose: () => {} });

export function useProjects(): Projects {
  return use(ProjectsContext);
}

/** A link may open a thread of any project, and the picker must not name another one above it. */
function onThreadRead(listener: (thread: Thread) => void): () => void {
  return queryClient.getQueryCache().subscribe((event) => {
    const isRead = event.type === "updated" && event.action.type === "success";
    if (isRead && event.query.queryKey[0] === "threads.get") listener(event.query.state.data);
  });
}

export function ProjectsProvider({ children }: { children: ReactNode }): ReactNode {
  const { data, error } = useOperation("projects.list", {});
  const [chosenId, setChosenId] = useState(() => recall("project"));
  const choose = useCallback((id: string) => {
    remember("project", id);
    setChosenId(id);
  }, []);
  useEffect(() => onThreadRead(({ projectId }) => choose(projectId)), [choose]);
  const namedId = useParameters().get("project");
  const projects = useMemo(() => {
    const all = data?.items;
    const find = (wanted: string | null): Project | undefined => all?.find(({ id }) => id === wanted);
    return { all, chosen: find(namedId) ?? find(chosenId) ?? all?.[0], error, choose };
  }, [data, namedId, chosenId, error, choose]);
  return <ProjectsContext value={projects}>{children}</ProjectsContext>;
}

/** Holds back what needs a project until there is one, and names it in the address, so that a link holds it. */
export function InProject({ children }: { children: (project: Project) => ReactNode }): ReactNode {
  const { all, chosen, error, choose } = useProjects();
  const [path] = useLocation();
  const [namedId, chosenId] = [useParameters().get("project"), chosen?.id];
  useEffect(() => {
    if (chosenId && !namedId) replaceParameters({ project: chosenId });
    if (chosenId && chosenId === namedId) choose(chosenId);
  }, [path, namedId, chosenId, choose]);
  if (chosen) {
    return (
      <>
        {namedId && namedId !== chosenId && (
          <p role="status" className="notice warning">
            The link's project is erased, or not one of yours. This page shows {chosen.name}.
          </p>
        )}
        {children(chosen)}
      </>
    );
  }
  if (error) return <Failure error={error} />;
  if (!all) return <Loading />;
  return (
    <Empty title="This key reaches no project">
      An administrator can make one with <code>playhead project create</code>, or give you another key.
    </Empty>
  );
}
