export function messageOf(error: unknown): string {
  if (error instanceof Error && error.name === "QuotaExceededError") return "the browser's storage is full";
  return error instanceof Error ? error.message || error.name : String(error);
}

/** Puts what was being done before a failure's cause. */
export function explain(doing: string): (cause: unknown) => never {
  return (cause) => {
    throw new Error(`${doing}: ${messageOf(cause)}`, { cause });
  };
}
