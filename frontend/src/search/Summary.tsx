import type { VNode } from "preact";
import type { Schemas, SearchState } from "../api/types";
import { count } from "../format";
import { at } from "../paths";

type Found = Schemas["Hits"];
type Asked = Record<string, string>;

const FILTERS = ["book", "author", "from_year", "to_year"];
const QUOTES = /["“”]/;
const OPERATORS = /\*|(^|\s)[-+]\w|\b(AND|OR|NOT)\b/;

interface Props {
  collection: number;
  found: Found;
  state: SearchState;
  asked: Asked;
}

/** Which results these are, and how they were found. */
export function Summary({ collection, found, state, asked }: Props): VNode {
  const { hits, unsearched } = found;
  const q = asked.q ?? "";
  const offset = Number(asked.from) || 0;
  const range = `${count(offset + 1)}–${count(offset + hits.length)}`;
  if (found.phrase) {
    return (
      <small role="status">
        Results {range}. Your words are all very common, so these have them in just that order, and are not ranked.
      </small>
    );
  }
  const ranker = state.rankers.find(({ name }) => name === found.ranker);
  const dotted = hits.some(({ excerpt }) => excerpt.added_boxes.length);
  return (
    <small role="status">
      {asked.like ? `More like “${found.like}”: results` : "Results"} {range}, by{" "}
      {ranker?.title.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}.
      {found.words_found && dotted && " Dotted words were added to your search."}
      {!found.words_found && " None of the words searched is in the collection, so these are the nearest in meaning."}
      {unsearched.length > 0 && ` Too common to search: ${unsearched.join(", ")}.`}
      {OPERATORS.test(q) && " Operators and * are not read."}
      {QUOTES.test(q) && (
        <>
          {" "}
          Word order is not read here.{" "}
          <a href={at(`collections/${collection}/poems?${new URLSearchParams({ q })}`)}>Find the exact phrase</a>.
        </>
      )}
    </small>
  );
}

/** For a search that found nothing. */
export function adviceFor(found: Found, asked: Asked): string {
  if (FILTERS.some((name) => asked[name]) && (found.words_found || found.phrase)) {
    return "Try without the filters. A book with no year is left out by a range of years.";
  }
  if (found.phrase)
    return "Your words are all very common, so they were looked for in just that order. Add a rarer word.";
  return "Try other words. Very common ones, such as “the” and “thou”, are not searched.";
}
