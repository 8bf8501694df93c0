// Checks what users write, so that an error names the file and the field.

import { readFile } from "node:fs/promises";
import { reasonOf } from "@playhead/capture";
import { z } from "zod";

const WORDS: z.core.ParseContext<z.core.$ZodIssue> = {
  error: (issue) => (issue.code === "invalid_type" && issue.input === undefined ? "is missing" : undefined),
};

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown, source: string): z.output<Schema> {
  const { success, data, error } = schema.safeParse(value, WORDS);
  if (success) return data;
  const problems = error.issues.map(({ path, message }) =>
    [z.core.toDotPath(path), message].filter(Boolean).join(": "),
  );
  throw new Error(`${source}: ${problems.slice(0, 5).join("; ")}`);
}

/** The parser's own message may quote the text. */
export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const position = /at position (\d+)/.exec(reasonOf(cause))?.[1];
    const line = position && ` in line ${text.slice(0, Number(position)).split("\n").length}`;
    throw new Error(`${source}: ${text.trim() ? `is not valid JSON${line ?? ""}` : "is empty"}`, { cause });
  }
}

/** Takes UTF-8 and UTF-16, as editors and shells write them. */
export async function readChecked<Schema extends z.ZodType>(schema: Schema, path: string): Promise<z.output<Schema>> {
  const bytes = await readInput(path);
  const [first, second] = bytes;
  const encoding =
    first === 0xff || (first && second === 0) ? "utf-16le" : first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`${path}: is not text in UTF-8 or UTF-16`, { cause });
  }
  return checked(schema, parseJson(text, path), path);
}

export function readInput(path: string): Promise<Buffer> {
  return readFile(path).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(`${path}: ${cause.code === "ENOENT" ? "there is no such file" : reasonOf(cause)}`, { cause });
  });
}

export function versionOf(format: string, ...known: number[]): z.ZodLiteral<number> {
  return z.literal(known, `must be ${known.join(" or ")}, the version of ${format} that this program reads`);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
