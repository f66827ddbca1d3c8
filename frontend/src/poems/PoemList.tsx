import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import { PoemExports } from "../editions/PoemExports";
import { count, plural } from "../format";
import { newProjectOn } from "../project/partAddress";
import { ActionButton } from "../ui/forms";
import { useShortcuts } from "../ui/keys";
import { Pager, PER_SCREEN } from "../ui/Pager";
import { Empty, Loaded } from "../ui/states";
import { type UrlParams, useUrlParams } from "../ui/urlParams";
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

function ToProject({ collection, urlParams }: { collection: number; urlParams: UrlParams }): VNode {
  const { route } = useLocation();
  const start = {
    key: "m",
    does: "Mark names in these",
    run: () => route(newProjectOn("poems", collection, urlParams)),
  };
  useShortcuts([start]);
  return (
    <button onClick={start.run}>
      {start.does} <kbd>M</kbd>
    </button>
  );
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
              <div class="row poem-count">
                <small role="status">
                  {plural(total, "poem")}, found by {models.join(" and ")}. {count(checked)} checked by a person.
                  {!/["“”]/.test(filter.q ?? "") && " For whole words or a phrase, type them in quotation marks."}
                </small>
                {user.site_admin && (
                  <div class="row">
                    {!job && (
                      <ActionButton onClick={search}>
                        {models.every((model) => model === "the starter model")
                          ? "Find the poems again"
                          : "Go back to the starter model"}
                      </ActionButton>
                    )}
                    <ToProject collection={collection} urlParams={urlParams} />
                  </div>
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
