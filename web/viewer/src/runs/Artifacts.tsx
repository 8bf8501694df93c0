import type { Artifact } from "@playhead/client";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { download, useOperation } from "../api";
import { Empty, Failure, SaveButton, saveFile, useTitle } from "../ui";
import { useParameters } from "../ui/address";
import { Loaded } from "../ui/Loaded";

export function DownloadButton({ path, name }: { path: string; name: string }): ReactNode {
  const saving = useMutation({ mutationFn: async () => saveFile(name, await download(path)) });
  return (
    <>
      <SaveButton saving={saving}>{name}</SaveButton>
      <Failure error={saving.error} />
    </>
  );
}

export function fileNameOf({ id, contentType }: Artifact): string {
  return id.includes(".") ? id : `${id}.${contentType.split("/")[1]}`;
}

/** Where a report's links lead. A link from a file carries no cookie, so it cannot lead to the artifact itself. */
export function ArtifactPage({ runId, id }: { runId: string; id: string }): ReactNode {
  useTitle(id);
  const sha256 = useParameters().get("sha256");
  return (
    <div className="page">
      <Loaded query={useOperation("runs.get", { runId })}>
        {({ run, manifest }) => {
          const artifact = manifest.artifacts.find((it) => it.id === id);
          if (!artifact)
            return <Empty title="The run has no such artifact">It may be past its retention period.</Empty>;
          return (
            <Empty title={`An artifact of ${run.scenario}`}>
              <span className="stack">
                <DownloadButton
                  path={`${artifact.url}?${new URLSearchParams({ sha256: sha256 ?? artifact.sha256 })}`}
                  name={fileNameOf(artifact)}
                />
                <Link href={`/recordings/${run.id}`}>Open the run</Link>
              </span>
            </Empty>
          );
        }}
      </Loaded>
    </div>
  );
}
