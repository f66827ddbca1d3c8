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
import { RESULTS_PER_SCREEN, searchOf, type Unit, useSearchState } from "./asking";
import { HitCard } from "./Hits";
import { MethodFields } from "./MethodFields";
import { Setup } from "./Setup";
import { adviceFor, Summary } from "./Summary";
import { ToBatch } from "./ToBatch";

interface Props {
  collection: number;
  state: SearchState;
  asked: Record<string, string>;
  ask: (asked: Record<string, string>) => void;
}

function Results({ collection, state, asked, ask }: Props): VNode {
  const offset = Number(asked.from) || 0;
  const params = {
    path: { collection_id: collection },
    query: { ...searchOf(asked), offset, limit: RESULTS_PER_SCREEN },
  };
  const found = useQuery(
    apiQuery("/api/collections/{collection_id}/search/", {
      params,
      dependsOn: [state.documents, state.default_ranker],
    }),
  );
  function turn(by: number): void {
    ask({ ...asked, from: String(offset + by) });
    scrollTo(0, 0);
  }
  return (
    <Loaded from={found}>
      {(results) =>
        results.hits.length ? (
          <>
            <div class="row spread">
              <Summary found={results} state={state} asked={asked} collection={collection} />
              <ToBatch collection={collection} asked={asked} />
            </div>
            <ol class="hits">
              {results.hits.map((hit, index) => (
                <HitCard key={hit.id} hit={hit} place={offset + index} asked={asked} />
              ))}
            </ol>
            {(results.more || offset > 0) && (
              <nav class="row pager" aria-label="More">
                <button disabled={!offset} onClick={() => turn(-RESULTS_PER_SCREEN)}>
                  Earlier
                </button>
                <button disabled={!results.more} onClick={() => turn(RESULTS_PER_SCREEN)}>
                  Later
                </button>
              </nav>
            )}
          </>
        ) : (
          <Empty title="Nothing was found">
            <p>{adviceFor(results, asked)}</p>
          </Empty>
        )
      }
    </Loaded>
  );
}

function SearchForm({ state, asked, ask }: Omit<Props, "collection">): VNode {
  const form = useRef<HTMLFormElement>(null);
  const words = useRef<HTMLInputElement>(null);
  useShortcuts([{ key: "/", does: "Search", run: () => words.current?.select() }]);
  function submit(): void {
    const given = Object.fromEntries(new FormData(form.current!)) as Record<string, string>;
    const like = given.q?.trim() || given.unit !== (asked.unit ?? "") ? "" : (asked.like ?? "");
    ask({ ...given, q: given.q?.trim() ?? "", like });
  }
  const year = (name: string, label: string): VNode => (
    <Field label={label}>
      <input class="short" name={name} type="number" min={0} max={9999} defaultValue={asked[name]} />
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
          defaultValue={asked.q}
          aria-label="Search for"
          placeholder="A subject, a mood, an occasion or a line"
        />
        <select name="unit" aria-label="Search in" value={asked.unit ?? ""}>
          <option value="">in the poems</option>
          <option value="pages">in all pages</option>
        </select>
        <button class="primary">Search</button>
      </div>
      <div class="row search-options">
        <Field label="Book">
          <input name="book" maxLength={200} size={14} defaultValue={asked.book} />
        </Field>
        <Field label="Book’s author or editor">
          <input name="author" maxLength={200} size={14} defaultValue={asked.author} />
        </Field>
        {year("from_year", "From year")}
        {year("to_year", "To year")}
        <MethodFields state={state} method={searchOf(asked)} />
      </div>
    </form>
  );
}

function Readiness({ state, unit }: { state: SearchState; unit: Unit }): VNode {
  const working = state.jobs.filter((job) =>
    state.ready ? isUnderWay(job) && job.no_worker : job.kind === "update_index",
  );
  const reading = state.sentence_model_installed && state.encoded < state.documents;
  return (
    <>
      {working.map((job) => (
        <JobLine key={job.id} job={job} />
      ))}
      {state.ready && (state.unsearched > 0 || reading) && (
        <p class="notice warning" role="status">
          {state.unsearched > 0
            ? `The poems of ${plural(state.unsearched, "book")} are still to be found, so results may be incomplete.`
            : `The sentence model has read ${count(state.encoded)} of ${count(state.documents)} ${unit}. Search by words works meanwhile.`}
        </p>
      )}
    </>
  );
}

export function SearchTab({ collection }: { collection: number }): VNode {
  const { user } = useSignedIn();
  const { path, query: asked, route } = useLocation();
  const ask = (next: Record<string, string>): void =>
    route(`${path}?${new URLSearchParams(Object.entries(next).filter(([, value]) => value))}`);
  const unit = asked.unit === "pages" ? "pages" : "poems";
  const found = useSearchState(collection, unit);
  const [settingUp, setSettingUp] = useState(false);
  return (
    <Loaded from={found}>
      {(state) => (
        <>
          <SearchForm
            key={[asked.q, asked.like, asked.book, asked.author, asked.from_year, asked.to_year].join()}
            state={state}
            asked={asked}
            ask={ask}
          />
          <Readiness state={state} unit={unit} />
          {!state.ready ? (
            <Empty title={`The ${unit} are being indexed`} />
          ) : asked.q || asked.like ? (
            <Results collection={collection} state={state} asked={asked} ask={ask} />
          ) : (
            <Empty title={`${count(state.documents)} ${unit} to search`}>
              <p>Try “sorrow”, “a wedding” or “the sea at night”. Reprints are folded into one result.</p>
            </Empty>
          )}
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
              <Setup collection={collection} state={state} />
            </Dialog>
          )}
        </>
      )}
    </Loaded>
  );
}
