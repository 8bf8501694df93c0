import { z } from "zod";
import { type Selection, SELECTIONS } from "../selection";

/** The key is no option, because Playwright's JSON report prints the options. It comes from `PLAYHEAD_KEY`. */
export interface ReporterOptions {
  /** The server's address. The default is `PLAYHEAD_URL`. */
  url?: string;
  /** The name or id of the Playhead project. The default is `PLAYHEAD_PROJECT`, `default`, or the key's only one. */
  project?: string;
  /** Whose recordings are uploaded. The default is `failed`. */
  upload?: Selection;
  /** More tags for each recording. They replace the reporter's own of the same name. */
  tags?: Record<string, string | undefined>;
  /** How long one request may take. The default is 30,000. */
  timeoutMs?: number;
}

const Options = z.strictObject({
  url: z.string().optional(),
  project: z.string().optional(),
  upload: z.enum(SELECTIONS).optional(),
  tags: z.record(z.string(), z.string().optional()).optional(),
  timeoutMs: z.int32().positive().optional(),
}) satisfies z.ZodType<ReporterOptions>;

/** What is wrong with the options, without their values. */
export function mistakeIn(options: object): string | undefined {
  if ("key" in options) return "the reporter takes no key as an option, since reports print those; set PLAYHEAD_KEY";
  // Playwright adds these to every reporter's options.
  const own = Object.entries(options).filter(([name]) => name !== "configDir" && !name.startsWith("_"));
  const [issue] = Options.safeParse(Object.fromEntries(own)).error?.issues ?? [];
  return issue && `${["the reporter's options", ...issue.path].join(".")}: ${issue.message}`;
}
