import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import { plural } from "../format";
import { Download } from "../ui/Download";
import { ActionButton } from "../ui/forms";
import { Pager, PER_SCREEN } from "../ui/Pager";
import { SearchBox } from "../ui/SearchBox";
import { Empty, Loaded } from "../ui/states";
import { Switch } from "../ui/Switch";
import { type UrlParams, useUrlParams } from "../ui/urlParams";
import { PoemCards } from "./PoemCards";

const POLL_MS = { searching: 1500, idle: 20_000 };
const ROUTE = "/api/collections/{collection_id}/poems/";

type PoemFilter = "" | "embedded" | "reprinted";

export function filterOf(urlParams: UrlParams): { q: string; only: PoemFilter; book?: number } {
  return {
    q: urlParams.q ?? "",
    only: (urlParams.only ?? "") as PoemFilter,
    book: Number(urlParams.book) || undefined,
  };
}

/** Undefined while it loads, and for someone who may not see the poems. */
export function usePoemCount(collection: number, book?: number): number | undefined {
  const params = { path: { collection_id: collection }, query: { book, limit: 1 } };
  return useQuery(apiQuery(ROUTE, { params })).data?.total;
}

export function PoemList({ collection }: { collection: number }): VNode {
  const { user } = useSignedIn();
  const [urlParams, setUrlParams] = useUrlParams();
  const { q, only, book } = filterOf(urlParams);
  const offset = Number(urlParams.from) || 0;
  const path = { collection_id: collection };
  const query = { q, only, offset, book, limit: PER_SCREEN };
  const found = useQuery(
    apiQuery(ROUTE, { params: { path, query }, pollMs: ({ job }) => (job ? POLL_MS.searching : POLL_MS.idle) }),
  );
  const filterBy = (changes: Record<string, string>): void => setUrlParams({ from: "", ...changes });
  const search = (): Promise<void> => call(api.POST(ROUTE, { params: { path } })).then(refresh);
  return (
    <>
      <div class="heading">
        <div class="row">
          <SearchBox name="Find words, a title or an author" words={q} onChange={(words) => filterBy({ q: words })} />
          <Switch<PoemFilter>
            name="Poems"
            options={[
              ["", "All"],
              ["embedded", "Within prose"],
              ["reprinted", "Reprinted"],
            ]}
            value={only}
            onChange={(chosen) => filterBy({ only: chosen })}
          />
          {urlParams.book && <button onClick={() => filterBy({ book: "" })}>Show the poems of all books</button>}
        </div>
        {Object.entries({ jsonl: "JSON Lines", csv: "CSV" }).map(([ending, name]) => (
          <Download key={ending} class="button" path={`api/collections/${collection}/export/poems.${ending}`}>
            Export all <small>{name}</small>
          </Download>
        ))}
      </div>
      <Loaded from={found}>
        {({ poems, total, unsearched, job, models }) => (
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
                  {plural(total, "poem")}, found by {models.join(" and ")}. The text is uncorrected OCR.
                  {!/["“”]/.test(q) && " For whole words or a phrase, type them in quotation marks."}
                </small>
                {user.site_admin && !job && models.some((model) => model !== "the starter model") && (
                  <ActionButton onClick={search}>Go back to the starter model</ActionButton>
                )}
              </div>
            ) : (
              !job && <Empty title={q || only ? "No poem matches" : "No poems have been found"} />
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
