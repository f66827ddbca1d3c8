/** New project's fields for a project on poems, or on a search's results. The address may bring a list's filters. */
import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { apiQuery } from "../../api/queries";
import { count, plural } from "../../format";
import { siteUrl } from "../../paths";
import { filterOf } from "../../poems/filters";
import { searchOf, type Unit } from "../../search/searchParams";
import { Choice, Field, type FormValues } from "../../ui/forms";
import { QueryProblem } from "../../ui/states";
import type { UrlParams } from "../../ui/urlParams";
import { FromCollections } from "../shared/FromCollections";
import type { PartRequest, SourceProps } from "../taskKind";

const RESULTS = { usual: 100, most: 1000 };

function ListFilters({ urlParams }: { urlParams: UrlParams }): VNode {
  const params = { path: { collection_id: Number(urlParams.collection) }, query: { ...filterOf(urlParams), limit: 1 } };
  const found = useQuery(apiQuery("/api/collections/{collection_id}/poems/", { params }));
  const filters = new URLSearchParams(Object.entries(filterOf(urlParams)).map(([name, value]) => [name, `${value}`]));
  return (
    <>
      <QueryProblem of={found} />
      <Choice name="filtered" defaultChecked>
        Only those that pass the{" "}
        <a href={siteUrl(`collections/${urlParams.collection}/poems?${filters}`)}>list’s filters</a>
        {found.data && `: ${plural(found.data.total, "poem")} now`}
      </Choice>
    </>
  );
}

export function PoemFields({ collections }: SourceProps): VNode {
  const { query } = useLocation();
  const isFiltered = query.part === "poems" && Object.keys(filterOf(query)).length > 0;
  return (
    <>
      <FromCollections collections={collections} />
      {isFiltered && <ListFilters urlParams={query} />}
    </>
  );
}

export function SearchFields({ collections }: SourceProps): VNode {
  const { query } = useLocation();
  const { q, unit, like, ...options } = query.part === "search" ? searchOf(query) : {};
  const [searched, setSearched] = useState(unit ?? "poems");
  return (
    <>
      <FromCollections collections={collections} single />
      {like ? (
        <p class="muted">The search is for more like the result that you chose.</p>
      ) : (
        <div class="columns">
          <Field label="Search for">
            <input name="q" required maxLength={500} dir="auto" autocomplete="off" defaultValue={q} />
          </Field>
          <Field label="Search in">
            <select name="unit" value={searched} onChange={(event) => setSearched(event.currentTarget.value as Unit)}>
              <option value="poems">the poems</option>
              <option value="pages">all pages</option>
            </select>
          </Field>
        </div>
      )}
      {Object.keys(options).length > 0 && (
        <Choice name="filtered" defaultChecked>
          Keep the search’s filters and ranker
        </Choice>
      )}
      <Field label="How many of the best results" hint={`At most ${count(RESULTS.most)}.`}>
        <input
          class="short"
          name="results"
          type="number"
          required
          min={1}
          max={RESULTS.most}
          defaultValue={RESULTS.usual}
        />
      </Field>
    </>
  );
}

export function partFrom({ text, number, checked }: FormValues, urlParams: UrlParams): PartRequest {
  if (text("part") === "poems") return { poems: checked("filtered") ? filterOf(urlParams) : {} };
  if (text("part") !== "search") return {};
  const { like, unit, ...options } = searchOf(urlParams);
  const sought = text("q") ? { q: text("q"), unit: text("unit") as Unit } : { like, unit };
  return { search: { ...(checked("filtered") ? options : {}), ...sought, results: number("results") } };
}
