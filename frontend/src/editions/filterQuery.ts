import type { PoemFilter } from "../poems/filters";

/** The filters and any other parameters as the end of an address, with its question mark if there are any. */
export function filterQuery(filter: PoemFilter, others: Record<string, string> = {}): string {
  const entries = Object.entries({ ...filter, ...others }).map(([name, value]) => [name, String(value)]);
  return entries.length ? `?${new URLSearchParams(entries)}` : "";
}
