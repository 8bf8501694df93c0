import { isApiError, type Summary } from "@playhead/client";
import { call, refresh, upload } from "../api";
import { messageOf } from "../ui/words";

/** A browser has six connections to a server, and the page needs some. */
const SENT_AT_ONCE = 2;
const LARGEST_MIB = 512;
const FIRST_POLL_MS = 200;
const SLOWEST_POLL_MS = 3000;

interface Stored {
  name: "stored";
  recording: Summary;
  /** The file had been imported before, and nothing was added. */
  isAlreadyHere: boolean;
}

export type Stage =
  | { name: "waiting" }
  | { name: "uploading"; sent: number }
  | Stored
  /** Its earlier import was deleted. */
  | { name: "erased" }
  | { name: "failed"; reason: string };

export interface Import {
  id: number;
  file: File;
  projectId: string;
  /** The person has asked to bring a deleted import back. */
  again: boolean;
  stage: Stage;
  stop: AbortController;
}

export function isInPipeline({ state }: Summary): boolean {
  return state === "pending" || state === "sanitized";
}

export function isUnsent({ stage }: Import): boolean {
  return stage.name === "waiting" || stage.name === "uploading";
}

async function check(file: File): Promise<void> {
  // The server would hang up in the middle, which a browser reports as a network failure.
  if (file.size > LARGEST_MIB * 2 ** 20) throw new Error(`A file may have up to ${LARGEST_MIB} MiB.`);
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error("It cannot be read. If it is a folder, drop the files that are in it.");
  }
}

function stageAfter(error: unknown): Stage {
  const isErased = isApiError(error, "NOT_FOUND") && error.details?.reason === "erased";
  return isErased ? { name: "erased" } : { name: "failed", reason: messageOf(error) };
}

export class ImportQueue {
  #imports: Import[] = [];
  #lastId = 0;
  readonly #listeners = new Set<() => void>();

  readonly imports = (): Import[] => this.#imports;

  readonly watch = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Whether the open page lists the imports. */
  isShown(): boolean {
    return this.#listeners.size > 0;
  }

  add(files: File[], projectId: string): void {
    const added = files.map((file): Import => ({
      id: ++this.#lastId,
      file,
      projectId,
      again: false,
      stage: { name: "waiting" },
      stop: new AbortController(),
    }));
    this.#replace([...this.#imports, ...added]);
  }

  /** Ends their uploads. What the server has already stays there. */
  remove(gone: Import[]): void {
    gone.forEach(({ stop }) => stop.abort());
    this.#replace(this.#imports.filter(({ stop }) => !stop.signal.aborted));
  }

  retry({ id }: Import): void {
    this.#enter(id, { name: "waiting" });
  }

  importAgain({ id }: Import): void {
    const stage: Stage = { name: "waiting" };
    this.#replace(this.#imports.map((item) => (item.id === id ? { ...item, again: true, stage } : item)));
  }

  #enter(id: number, stage: Stage): void {
    this.#replace(this.#imports.map((item) => (item.id === id ? { ...item, stage } : item)));
  }

  #replace(imports: Import[]): void {
    this.#imports = imports;
    this.#listeners.forEach((listener) => listener());
    const next = imports.find(({ stage }) => stage.name === "waiting");
    if (next && imports.filter(({ stage }) => stage.name === "uploading").length < SENT_AT_ONCE) {
      this.#run(next).catch((error: unknown) => this.#enter(next.id, stageAfter(error)));
    }
  }

  async #run({ id, file, projectId, again, stop: { signal } }: Import): Promise<void> {
    const onProgress = (sent: number): void => this.#enter(id, { name: "uploading", sent });
    onProgress(0);
    await check(file);
    const parameters = { projectId, fileName: file.name, again: again || undefined };
    const { recording, isAlreadyHere } = await upload("recordings.import", parameters, file, { onProgress, signal });
    await this.#follow(id, { name: "stored", recording, isAlreadyHere }, signal).catch((error: unknown) => {
      throw new Error(`It is stored, but its state cannot be read: ${messageOf(error)}`);
    });
  }

  async #follow(id: number, stored: Stored, signal: AbortSignal): Promise<void> {
    let { recording } = stored;
    const refreshLists = (): void => void refresh("threads.list", "recordings.search", "recordings.problems");
    this.#enter(id, stored);
    refreshLists();
    for (let pause = FIRST_POLL_MS; isInPipeline(recording); pause = Math.min(pause * 1.5, SLOWEST_POLL_MS)) {
      await new Promise((resolve) => setTimeout(resolve, pause));
      recording = await call("recordings.status", { recordingId: recording.id }, { signal });
      this.#enter(id, { ...stored, recording });
      if (!isInPipeline(recording)) refreshLists();
    }
  }
}
