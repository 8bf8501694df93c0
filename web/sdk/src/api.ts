/** The masking options add to the project's settings. None of them can turn a setting off. */
export interface Options {
  /** The address of the Playhead server, such as `https://playhead.example.com`. */
  server: string;
  /** A key of the role `recorder`. It is public, and can only send. */
  key: string;
  /** The name under which the build was uploaded. It sets the tag `release`, by which its source maps and assets are found. */
  release?: string;
  /** Do nothing at all before `start()`. */
  requireConsent?: boolean;
  /** Record all text as asterisks. */
  maskText?: boolean;
  /** CSS selectors of the regions whose text and fields are recorded as asterisks. */
  maskSelectors?: string[];
  /** CSS selectors of the regions of which only the size is recorded. */
  blockSelectors?: string[];
}

/** No method throws. */
export interface Playhead {
  /** Says that the visitor has consented, or goes on after `stop()`. It holds for this page load. */
  start(): void;
  /** Stops recording this page. `forget` also stops the other tabs, and deletes what is unsent or stored in the browser. */
  stop(options?: { forget?: boolean }): void;
  /** Names the visitor. Another id than before begins a new session, and so does `null` after an id. */
  identify(subjectId: string | number | null): void;
  /** Tags each session that this page records from now on. `null` leaves a tag out of the later ones. */
  setTags(tags: Record<string, string | null>): void;
  /** The id of the session, while this page records it. */
  sessionId(): string | undefined;
  /** Sends what is recorded now. Resolves once the server has answered for all of it. */
  flush(): Promise<void>;
}
