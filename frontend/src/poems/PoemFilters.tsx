import { useQuery } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../api/queries";
import { capital, percent, titleOf } from "../format";
import { SearchBox } from "../ui/SearchBox";
import { Switch } from "../ui/Switch";
import type { UrlParams } from "../ui/urlParams";
import { FILTER_NAMES } from "./filters";
import { AUTHOR_SOURCES, POOR_OCR } from "./marks";

const BOOKS_LISTED = 200;

type Option = [value: string, name: string];

const CHECKS: Option[] = [
  ["", "Checked or not"],
  ["yes", "Checked"],
  ["no", "Unchecked"],
  ["changed", "Changed since checked"],
];
const SOURCES: Option[] = [
  ["", "Author from anywhere"],
  ...Object.entries(AUTHOR_SOURCES).map(([source, name]): Option => [source, capital(name)]),
  ["none", "No author"],
];
/** Each value is the least and the most quality. */
const QUALITIES: Option[] = [
  ["-", "Any OCR quality"],
  ...[0.95, 0.9, POOR_OCR].map((least): Option => [`${least}-`, `OCR ${percent(least)} or better`]),
  ...[0.9, POOR_OCR].map((most): Option => [`-${most}`, `OCR ${percent(most)} or worse`]),
];

function Select(props: { name: string; options: Option[]; value?: string; onChange: (value: string) => void }): VNode {
  const { name, options, value = "", onChange } = props;
  return (
    <select aria-label={name} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {options.map(([each, words]) => (
        <option key={each} value={each}>
          {words}
        </option>
      ))}
    </select>
  );
}

interface Props {
  collection: number;
  urlParams: UrlParams;
  onChange: (changes: UrlParams) => void;
}

function BookChoice({ collection, urlParams: { book }, onChange }: Props): VNode {
  const params = { path: { collection_id: collection }, query: { limit: BOOKS_LISTED } };
  const listed = useQuery(apiQuery("/api/collections/{collection_id}/books/", { params })).data?.books ?? [];
  const options = listed.map((each): Option => [String(each.book.id), titleOf(each.book)]);
  if (book && !options.some(([id]) => id === book)) options.push([book, "One book"]);
  return (
    <Select
      name="Book"
      options={[["", "All books"], ...options]}
      value={book}
      onChange={(id) => onChange({ book: id })}
    />
  );
}

/** The children go at the end of the first row. */
export function PoemFilters(props: Props & { children?: ComponentChildren }): VNode {
  const { urlParams, onChange } = props;
  const [clearings, setClearings] = useState(0); // the boxes keep their own text, so clearing makes new ones
  function clear(): void {
    onChange(Object.fromEntries(FILTER_NAMES.map((name) => [name, ""])));
    setClearings(clearings + 1);
  }
  function chooseQuality(range: string): void {
    const [least = "", most = ""] = range.split("-");
    onChange({ min_ocr_quality: least, max_ocr_quality: most });
  }
  return (
    <div class="poem-filters" role="search" aria-label="Filters" key={clearings}>
      <div class="row">
        <SearchBox
          name="Find words, a title or an author"
          words={urlParams.q ?? ""}
          onChange={(q) => onChange({ q })}
        />
        <SearchBox name="Author" words={urlParams.author ?? ""} onChange={(author) => onChange({ author })} />
        <Switch
          name="Poems"
          options={[
            ["", "All"],
            ["embedded", "Within prose"],
            ["reprinted", "Reprinted"],
          ]}
          value={urlParams.only ?? ""}
          onChange={(only) => onChange({ only })}
        />
        <div class="poem-exports">{props.children}</div>
      </div>
      <div class="row">
        <BookChoice {...props} />
        {Object.entries({ year_from: "From year", year_to: "To year" }).map(([name, words]) => (
          <input
            key={name}
            type="number"
            min={1}
            max={9999}
            placeholder={words}
            aria-label={words}
            defaultValue={urlParams[name]}
            onChange={({ currentTarget }) => currentTarget.validity.valid && onChange({ [name]: currentTarget.value })}
          />
        ))}
        <Select
          name="Checked"
          options={CHECKS}
          value={urlParams.checked}
          onChange={(checked) => onChange({ checked })}
        />
        <Select
          name="Where the author came from"
          options={SOURCES}
          value={urlParams.author_source}
          onChange={(author_source) => onChange({ author_source })}
        />
        <Select
          name="OCR quality"
          options={QUALITIES}
          value={`${urlParams.min_ocr_quality ?? ""}-${urlParams.max_ocr_quality ?? ""}`}
          onChange={chooseQuality}
        />
        {FILTER_NAMES.some((name) => urlParams[name]) && (
          <button class="link" onClick={clear}>
            Clear
          </button>
        )}
      </div>
    </div>
  );
}
