/** Absent unless the parameter is a number from 0. */
export function numberIn(query: URLSearchParams, name: string): number | undefined {
  const number = Number(query.get(name)?.trim() || NaN);
  return Number.isFinite(number) && number >= 0 ? number : undefined;
}
