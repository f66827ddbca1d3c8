import { siteUrl } from "../paths";
import type { UrlParams } from "../ui/urlParams";

export type PartSource = "poems" | "search";

/** The address of New project, set to the poems or the results that a screen with those parameters lists. */
export function newProjectOn(part: PartSource, collection: number, urlParams: UrlParams): string {
  return siteUrl(`projects/new?${new URLSearchParams({ ...urlParams, part, collection: String(collection) })}`);
}
