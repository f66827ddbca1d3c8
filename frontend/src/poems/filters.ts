import type { paths } from "../api/schema";
import type { UrlParams } from "../ui/urlParams";

type Query = NonNullable<paths["/api/collections/{collection_id}/poems/"]["get"]["parameters"]["query"]>;

export type PoemFilter = Omit<Query, "offset" | "limit">;

const WORDS = ["q", "only", "author", "author_source", "checked"] as const;
const NUMBERS = ["book", "year_from", "year_to", "min_ocr_quality", "max_ocr_quality"] as const;

export const FILTER_NAMES = [...WORDS, ...NUMBERS];

/** The filters that are set in the screen's address. The list and the exports take the same ones. */
export function filterOf(urlParams: UrlParams): PoemFilter {
  const words = WORDS.filter((name) => urlParams[name]).map((name) => [name, urlParams[name]]);
  const numbers = NUMBERS.filter((name) => Number(urlParams[name])).map((name) => [name, Number(urlParams[name])]);
  return Object.fromEntries([...words, ...numbers]) as PoemFilter;
}
