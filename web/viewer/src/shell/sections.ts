export interface Section {
  name: string;
  path: string;
  /** Any one of them opens it. */
  scopes: string[];
}

/** The one page that needs no sign-in. */
export const SHARE_PATH = "/share";

/** Open to any key. */
export const EXTENSION_PATH = "/extension";

export const UPLOAD: Section = { name: "Upload", path: "/upload", scopes: ["recordings.import", "recordings.upload"] };

export const SETTINGS = {
  keys: { name: "Keys", scope: "keys.list" },
  recorder: { name: "Recorder", scope: "recorder.get" },
  // Every key may list releases, and Settings is for those that manage something.
  releases: { name: "Releases", scope: "releases.delete" },
  tracing: { name: "Tracing", scope: "projects.update" },
  policy: { name: "Redaction policy", scope: "policies.get" },
  retention: { name: "Retention", scope: "retention.get" },
  holds: { name: "Legal holds", scope: "holds.list" },
  people: { name: "People", scope: "subjects.get" },
  erasures: { name: "Erasures", scope: "erasures.list" },
  webhooks: { name: "Webhooks", scope: "webhooks.list" },
  audit: { name: "Audit trail", scope: "audit.list" },
};

export const SECTIONS = {
  threads: { name: "Threads", path: "/threads", scopes: ["threads.list"] },
  sessions: { name: "Sessions", path: "/sessions", scopes: ["sessions.list"] },
  recordings: { name: "Recordings", path: "/recordings", scopes: ["recordings.search"] },
  errors: { name: "Errors", path: "/errors", scopes: ["errors.list"] },
  runs: { name: "Runs", path: "/runs", scopes: ["runs.list"] },
  sql: { name: "SQL", path: "/sql", scopes: ["sql.query"] },
  settings: { name: "Settings", path: "/settings", scopes: Object.values(SETTINGS).map(({ scope }) => scope) },
} satisfies Record<string, Section>;

type Can = (scope: string) => boolean;

/** Where a key imports files, if it may. One that can list threads imports there, and needs no page for it. */
export function importSectionFor(can: Can): Section | undefined {
  if (!can("threads.create") || !UPLOAD.scopes.some(can)) return undefined;
  return can("threads.list") ? SECTIONS.threads : UPLOAD;
}

/** Those that a key may open. */
export function sectionsFor(can: Can): Section[] {
  const upload = importSectionFor(can) === UPLOAD ? [UPLOAD] : [];
  return [...Object.values(SECTIONS), ...upload].filter(({ scopes }) => scopes.some(can));
}
