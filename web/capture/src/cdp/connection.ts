import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping";
import type { Session } from "../session/session";

/** Playwright's CDPSession is one. Over chrome.debugger, these are `sendCommand` and a filter of `onEvent`. */
export interface DebuggerConnection {
  send(method: string, params?: object): Promise<unknown>;
  on(event: string, listener: (params: unknown) => void): unknown;
}

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** A connection with the protocol's types, whose failures go into the session's coverage. */
export class Debugger {
  private readonly pending = new Set<Promise<void>>();

  constructor(
    private readonly connection: DebuggerConnection,
    private readonly session: Session,
  ) {}

  send<Method extends keyof Commands>(
    method: Method,
    params?: Commands[Method]["paramsType"][0],
  ): Promise<Commands[Method]["returnType"]> {
    return this.connection.send(method, params) as Promise<Commands[Method]["returnType"]>;
  }

  on<Name extends keyof Events>(name: Name, listener: (params: Events[Name][0]) => void | Promise<void>): void {
    this.connection.on(name, (params) => {
      if (this.session.hasEnded) return;
      const handling = (async () => listener(params as Events[Name][0]))()
        .catch(() => this.session.cover("debugger", "partial", `An event of the debugger was lost (${name}).`))
        .finally(() => this.pending.delete(handling));
      this.pending.add(handling);
    });
  }

  async settled(): Promise<void> {
    await Promise.all(this.pending);
  }
}
