import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useRef, useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { apiQuery } from "../api/queries";
import type { SearchState } from "../api/types";
import { count, plural } from "../format";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/forms";
import { isUnderWay, JobLine } from "../ui/JobLine";
import { useShortcuts } from "../ui/keys";
import { Empty, Loaded } from "../ui/states";
import type { UrlParams } from "../ui/urlParams";
import { HitCard } from "./HitCard";
import { MethodFields } from "./MethodFields";
import { RankerSetup } from "./RankerSetup";
import { RESULTS_PER_SCREEN, searchOf, type Unit, useSearchState } from "./searchParams";
import { adviceFor, Summary } from "./Summary";
import { ToBatch } from "./ToBatch";

interface Props {
  collection: number;
  state: SearchState;
  urlParams: UrlParams;
  setUrlParams: (urlParams: UrlParams) => void;
}

function Results({ collection, state, urlParams, setUrlParams }: Props): VNode {
  const offset = Number(urlParams.from) || 0;
  const params = {
    path: { collection_id: collection },
    query: { ...searchOf(urlParams), offset, limit: RESULTS_PER_SCREEN },
  };
  const found = useQuery(
    apiQuery("/api/collections/{collection_id}/search/", {
      params,
      dependsOn: [state.documents, state.default_ranker],
    }),
  );
  function goBy(by: number): void {
    setUrlParams({ ...urlParams, from: String(offset + by) });
    scrollTo(0, 0);
  }
  return (
    <Loaded from={found}>
      {(results) =>
        results.hits.length ? (
          <>
            <div class="row spread">
              <Summary found={results} state={state} urlParams={urlParams} collection={collection} />
              <ToBatch collection={collection} asked={urlParams} />
            </div>
            <ol class="hits">
              {results.hits.map((hit, index) => (
                <HitCard key={hit.id} hit={hit} place={offset + index} urlParams={urlParams} />
              ))}
            </ol>
            {(results.more || offset > 0) && (
              <nav class="row pager" aria-label="More">
                <button disabled={!offset} onClick={() => goBy(-RESULTS_PER_SCREEN)}>
                  Earlier
                </button>
                <button disabled={!results.more} onClick={() => goBy(RESULTS_PER_SCREEN)}>
                  Later
                </button>
              </nav>
            )}
          </>
        ) : (
          <Empty title="Nothing was found">
            <p>{adviceFor(results, urlParams)}</p>
          </Empty>
        )
      }
    </Loaded>
  );
}

function SearchForm({ state, urlParams, setUrlParams }: Omit<Props, "collection">): VNode {
  const form = useRef<HTMLFormElement>(null);
  const words = useRef<HTMLInputElement>(null);
  useShortcuts([{ key: "/", does: "Search", run: () => words.current?.select() }]);
  function submit(): void {
    const given = Object.fromEntries(new FormData(form.current!)) as Record<string, string>;
    const q = given.q?.trim() ?? "";
    // “More like this” ends when words are typed, or when the search moves between poems and pages.
    const keepsExample = !q && given.unit === (urlParams.unit ?? "");
    const like = keepsExample ? (urlParams.like ?? "") : "";
    setUrlParams({ ...given, q, like });
  }
  const year = (name: string, label: string): VNode => (
    <Field label={label}>
      <input class="short" name={name} type="number" min={0} max={9999} defaultValue={urlParams[name]} />
    </Field>
  );
  return (
    <form
      ref={form}
      class="search-form"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
      onChange={(event) => event.target instanceof HTMLSelectElement && submit()}
    >
      <div class="row">
        <input
          ref={words}
          name="q"
          type="search"
          dir="auto"
          maxLength={500}
          defaultValue={urlParams.q}
          aria-label="Search for"
          placeholder="A subject, a mood, an occasion or a line"
        />
        <select name="unit" aria-label="Search in" value={urlParams.unit ?? ""}>
          <option value="">in the poems</option>
          <option value="pages">in all pages</option>
        </select>
        <button class="primary">Search</button>
      </div>
      <div class="row search-options">
        <Field label="Book">
          <input name="book" maxLength={200} size={14} defaultValue={urlParams.book} />
        </Field>
        <Field label="Book’s author or editor">
          <input name="author" maxLength={200} size={14} defaultValue={urlParams.author} />
        </Field>
        {year("from_year", "From year")}
        {year("to_year", "To year")}
        <MethodFields state={state} method={searchOf(urlParams)} />
      </div>
    </form>
  );
}

function IndexStatus({ state, unit }: { state: SearchState; unit: Unit }): VNode {
  const jobsToShow = state.jobs.filter((job) =>
    state.ready ? isUnderWay(job) && job.no_worker : job.kind === "update_index",
  );
  const isEncoding = state.sentence_model_installed && state.encoded < state.documents;
  return (
    <>
      {jobsToShow.map((job) => (
        <JobLine key={job.id} job={job} />
      ))}
      {state.ready && (state.unsearched > 0 || isEncoding) && (
        <p class="notice warning" role="status">
          {state.unsearched > 0
            ? `The poems of ${plural(state.unsearched, "book")} have not been found yet, so results may be incomplete.`
            : `The sentence model has read ${count(state.encoded)} of ${count(state.documents)} ${unit}. Meanwhile you can search by words.`}
        </p>
      )}
    </>
  );
}

function SearchBody({ unit, ...props }: Props & { unit: Unit }): VNode {
  const { state, urlParams } = props;
  if (!state.ready) return <Empty title={`The ${unit} are being indexed`} />;
  if (urlParams.q || urlParams.like) return <Results {...props} />;
  return (
    <Empty title={`${count(state.documents)} ${unit} to search`}>
      <p>Try “sorrow”, “a wedding” or “the sea at night”. A poem that was printed several times is shown once.</p>
    </Empty>
  );
}

export function SearchTab({ collection }: { collection: number }): VNode {
  const { user } = useSignedIn();
  const { path, query: urlParams, route } = useLocation();
  const setUrlParams = (next: Record<string, string>): void =>
    route(`${path}?${new URLSearchParams(Object.entries(next).filter(([, value]) => value))}`);
  const unit = urlParams.unit === "pages" ? "pages" : "poems";
  const found = useSearchState(collection, unit);
  const [settingUp, setSettingUp] = useState(false);
  return (
    <Loaded from={found}>
      {(state) => (
        <>
          <SearchForm
            key={[
              urlParams.q,
              urlParams.like,
              urlParams.book,
              urlParams.author,
              urlParams.from_year,
              urlParams.to_year,
            ].join()}
            state={state}
            urlParams={urlParams}
            setUrlParams={setUrlParams}
          />
          <IndexStatus state={state} unit={unit} />
          <SearchBody
            collection={collection}
            state={state}
            urlParams={urlParams}
            setUrlParams={setUrlParams}
            unit={unit}
          />
          {user.site_admin && (
            <div class="row">
              <button class="link" onClick={() => setSettingUp(true)}>
                Set up more rankers
              </button>
              {state.jobs.some((job) => job.state === "failed") && <span class="tag failed">something failed</span>}
            </div>
          )}
          {settingUp && (
            <Dialog title="More rankers" onClose={() => setSettingUp(false)}>
              <RankerSetup collection={collection} state={state} />
            </Dialog>
          )}
        </>
      )}
    </Loaded>
  );
}
