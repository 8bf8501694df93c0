import type { Project } from "@playhead/client";
import type { ReactNode } from "react";
import { ListPage } from "../lists/ListPage";
import { Empty } from "../ui";
import { FORMATS } from "./formats";

/** For a key that may import, and may list nothing. */
export function UploadPage({ project }: { project: Project }): ReactNode {
  return (
    <ListPage title="Upload" project={project}>
      <Empty title={`Drop files here to import them into ${project.name}`}>
        It takes {FORMATS}. This key cannot read recordings.
      </Empty>
    </ListPage>
  );
}
