import type { UseQueryResult } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { problemOf } from "../api/errors";
import type { Words } from "../api/types";
import { Loading, QueryProblem } from "../ui/states";

/** Stands in for the scan and the text while a page's words load, or says why they do not. */
export function WordsPending({ query }: { query: UseQueryResult<Words> }): VNode {
  return <div class="viewer">{problemOf(query) ? <QueryProblem of={query} /> : <Loading />}</div>;
}
