import type { VNode } from "preact";
import type { Schemas, SearchState } from "../api/types";
import { count } from "../format";
import { siteUrl } from "../paths";
import type { UrlParams } from "../ui/urlParams";

type Found = Schemas["Hits"];

const FILTERS = ["book", "author", "from_year", "to_year"];
const QUOTES = /["“”]/;
const OPERATORS = /\*|(^|\s)[-+]\w|\b(AND|OR|NOT)\b/;

interface Props {
  collection: number;
  found: Found;
  state: SearchState;
  urlParams: UrlParams;
}

/** Which results these are, and how they were found. */
export function Summary({ collection, found, state, urlParams }: Props): VNode {
  const { hits, unsearched } = found;
  const q = urlParams.q ?? "";
  const offset = Number(urlParams.from) || 0;
  const range = `${count(offset + 1)}–${count(offset + hits.length)}`;
  if (found.phrase) {
    return (
      <small role="status">
        Results {range}. Your words are all very common, so they were searched for as a phrase, and the results are not
        ranked.
      </small>
    );
  }
  const ranker = state.rankers.find(({ name }) => name === found.ranker);
  const dotted = hits.some(({ excerpt }) => excerpt.added_boxes.length);
  return (
    <small role="status">
      {urlParams.like ? `More like “${found.like}”: results` : "Results"} {range}, by{" "}
      {ranker?.title.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}.
      {found.words_found && dotted && " Dotted words were added to your search."}
      {!found.words_found && " None of the words searched is in the collection, so these are the nearest in meaning."}
      {unsearched.length > 0 && ` Too common to search: ${unsearched.join(", ")}.`}
      {OPERATORS.test(q) && " Operators, such as AND and *, are ignored."}
      {QUOTES.test(q) && (
        <>
          {" "}
          This search ignores word order.{" "}
          <a href={siteUrl(`collections/${collection}/poems?${new URLSearchParams({ q })}`)}>Find the exact phrase</a>.
        </>
      )}
    </small>
  );
}

/** What to try after a search that found nothing. */
export function adviceFor(found: Found, urlParams: UrlParams): string {
  if (FILTERS.some((name) => urlParams[name]) && (found.words_found || found.phrase)) {
    return "Try without the filters. A range of years leaves out books that have no year.";
  }
  if (found.phrase) return "Your words are all very common, so they were searched for as a phrase. Add a rarer word.";
  return "Try other words. Very common ones, such as “the” and “thou”, are not searched.";
}
