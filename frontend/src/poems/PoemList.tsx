import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import { PoemExports } from "../editions/PoemExports";
import { count, plural } from "../format";
import { newProjectOn } from "../project/partAddress";
import { ActionButton } from "../ui/forms";
import { Pager, PER_SCREEN } from "../ui/Pager";
import { Empty, Loaded } from "../ui/states";
import { useUrlParams } from "../ui/urlParams";
import { filterOf } from "./filters";
import { PoemCards } from "./PoemCards";
import { PoemFilters } from "./PoemFilters";

const POLL_MS = { searching: 1500, idle: 20_000 };
const ROUTE = "/api/collections/{collection_id}/poems/";

/** Undefined while it loads, and for someone who may not see the poems. */
export function usePoemCount(collection: number, book?: number): number | undefined {
  const params = { path: { collection_id: collection }, query: { book, limit: 1 } };
  return useQuery(apiQuery(ROUTE, { params })).data?.total;
}

export function PoemList({ collection }: { collection: number }): VNode {
  const { user } = useSignedIn();
  const [urlParams, setUrlParams] = useUrlParams();
  const filter = filterOf(urlParams);
  const offset = Number(urlParams.from) || 0;
  const path = { collection_id: collection };
  const query = { ...filter, offset, limit: PER_SCREEN };
  const found = useQuery(
    apiQuery(ROUTE, { params: { path, query }, pollMs: ({ job }) => (job ? POLL_MS.searching : POLL_MS.idle) }),
  );
  const filterBy = (changes: Record<string, string>): void => setUrlParams({ from: "", ...changes });
  const search = (): Promise<void> => call(api.POST(ROUTE, { params: { path } })).then(refresh);
  return (
    <>
      <PoemFilters collection={collection} urlParams={urlParams} onChange={filterBy}>
        {user.site_admin && (
          <a class="button" href={newProjectOn("poems", collection, urlParams)}>
            Mark names in these
          </a>
        )}
        <PoemExports collection={collection} />
      </PoemFilters>
      <Loaded from={found}>
        {({ poems, total, checked, unsearched, job, models }) => (
          <>
            {(job || unsearched > 0) && (
              <p class="notice warning" role="status">
                <span>
                  {unsearched > 0 && `Still to be searched: ${plural(unsearched, "book")}. `}
                  {job && (job.no_worker ? "No worker is running, so the search waits." : "The search is under way.")}
                </span>
                {!job && user.site_admin && <ActionButton onClick={search}>Search the books</ActionButton>}
              </p>
            )}
            {total > 0 ? (
              <div class="row spread">
                <small role="status">
                  {plural(total, "poem")}, found by {models.join(" and ")}. {count(checked)} checked by a person.
                  {!/["“”]/.test(filter.q ?? "") && " For whole words or a phrase, type them in quotation marks."}
                </small>
                {user.site_admin && !job && (
                  <ActionButton onClick={search}>
                    {models.every((model) => model === "the starter model")
                      ? "Find the poems again"
                      : "Go back to the starter model"}
                  </ActionButton>
                )}
              </div>
            ) : (
              !job && <Empty title={Object.keys(filter).length ? "No poem matches" : "No poems have been found"} />
            )}
            <PoemCards
              poems={poems}
              search={(place) => `?${new URLSearchParams({ ...urlParams, at: String(offset + place) })}`}
            />
            <Pager offset={offset} total={total} onChange={(to) => filterBy({ from: String(to) })} />
          </>
        )}
      </Loaded>
    </>
  );
}
