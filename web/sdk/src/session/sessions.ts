import type { Settings } from "../settings";
import { newId } from "./id";
import { Stored } from "./stored";

const IDLE_MS = 30 * 60_000;
const LONGEST_MS = 24 * 3_600_000;

export interface Session {
  id: string;
  startedAt: number;
  /** Drawn once, when it begins. `on-error` becomes `whole` at the first error, and an erased session is `off`. */
  mode: "whole" | "on-error" | "off";
  subjectId?: string;
}

/** The session that all tabs of an origin share. */
export class Sessions {
  readonly stored: Stored<Session>;
  /** Apart from the session, so that its frequent writes cannot undo another tab's change. */
  private readonly activeAt: Stored<number>;

  constructor(prefix: string) {
    this.stored = new Stored("localStorage", `${prefix}session`);
    this.activeAt = new Stored("localStorage", `${prefix}active`);
  }

  /** Unless it is over. */
  current(): Session | undefined {
    const session = this.stored.get();
    return typeof session?.id === "string" && Date.now() < this.endOf(session) ? session : undefined;
  }

  /** If the visitor does nothing more. */
  endOf({ startedAt }: Session): number {
    return Math.min(startedAt + LONGEST_MS, Number(this.activeAt.get()) + IDLE_MS);
  }

  begin({ sampleRate, errorSampleRate }: Settings, subjectId: string | undefined): Session {
    const mode = Math.random() < sampleRate ? "whole" : Math.random() < errorSampleRate ? "on-error" : "off";
    const session: Session = { id: newId(), startedAt: Date.now(), mode, subjectId };
    this.noteActivity();
    this.stored.set(session);
    return session;
  }

  noteActivity(): void {
    this.activeAt.set(Date.now());
  }

  /** Does nothing if another session has begun since. */
  change(id: string, changes: Partial<Session>): void {
    const session = this.stored.get();
    if (session?.id === id) this.stored.set({ ...session, ...changes });
  }

  forget(): void {
    this.stored.set();
    this.activeAt.set();
  }
}
