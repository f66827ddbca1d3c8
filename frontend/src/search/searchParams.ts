import { useQuery, type UseQueryResult } from "@tanstack/preact-query";
import { apiQuery } from "../api/queries";
import type { paths } from "../api/schema";
import type { SearchState } from "../api/types";
import { isUnderWay } from "../ui/JobLine";
import type { UrlParams } from "../ui/urlParams";

export type Unit = "poems" | "pages";
export type Search = NonNullable<paths["/api/collections/{collection_id}/search/pages/"]["get"]["parameters"]["query"]>;
export type Method = Pick<Search, "ranker" | "documents" | "terms" | "source">;

export const RESULTS_PER_SCREEN = 10;

const POLL_MS = { busy: 1500, idle: 20_000 };
const NUMBER_PARAMS = ["like", "documents", "terms", "source", "from_year", "to_year"];
const TEXT_PARAMS = ["q", "unit", "ranker", "book", "author"];

/** The API's search parameters, read from a screen's address. */
export function searchOf(urlParams: UrlParams): Omit<Search, "project"> {
  const given = (names: string[]): [string, string][] =>
    Object.entries(urlParams).filter(([name]) => names.includes(name));
  return Object.fromEntries<string | number>([
    ...given(TEXT_PARAMS),
    ...given(NUMBER_PARAMS).map(([name, value]) => [name, Number(value)] as const),
  ]);
}

export function useSearchState(collection_id: number, unit: Unit): UseQueryResult<SearchState> {
  const params = { path: { collection_id }, query: { unit } };
  return useQuery(
    apiQuery("/api/collections/{collection_id}/search/rankers/", {
      params,
      pollMs: ({ jobs, unsearched }) => (jobs.some(isUnderWay) || unsearched > 0 ? POLL_MS.busy : POLL_MS.idle),
    }),
  );
}
