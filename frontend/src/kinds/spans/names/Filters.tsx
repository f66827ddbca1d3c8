import type { VNode } from "preact";
import { Choice } from "../../../ui/forms";
import { SearchBox } from "../../../ui/SearchBox";
import type { UrlParams } from "../../../ui/urlParams";
import type { Scope } from "./scope";
import { MEASURE_CHOICES, SOURCE_CHOICES } from "./wording";

interface SelectProps {
  name: string;
  value: string | number | undefined;
  options: [value: string | number, shown: string][];
  onChange: (value: string) => void;
}

export function Select({ name, value, options, onChange }: SelectProps): VNode {
  return (
    <select aria-label={name} value={value ?? ""} onChange={(event) => onChange(event.currentTarget.value)}>
      {options.map(([option, shown]) => (
        <option key={option} value={option}>
          {shown}
        </option>
      ))}
    </select>
  );
}

export function Filters(props: { scope: Scope; isForNetwork: boolean; onChange: (changes: UrlParams) => void }): VNode {
  const { project, state, where, which, by } = props.scope;
  const narrow = (changes: UrlParams): void => props.onChange({ name: "", ...changes });
  const labels = project.labels.filter(({ region }) => !region);
  const measures = Object.entries(MEASURE_CHOICES).filter(
    ([measure]) => state.has_poems || ["mentions", "books", by].includes(measure),
  );
  return (
    <div class="row name-filters">
      {!props.isForNetwork && <SearchBox name="Find a name" words={which.q} onChange={(q) => narrow({ q })} />}
      <Select
        name="Label"
        value={which.label}
        options={[["", "Every label"], ...labels.map(({ id, name }): [number, string] => [id, name])]}
        onChange={(label) => narrow({ label })}
      />
      <Select
        name="Source"
        value={where.sources}
        options={Object.entries(SOURCE_CHOICES)}
        onChange={(sources) => narrow({ sources })}
      />
      <Select
        name="Book"
        value={where.book}
        options={[["", "Every book"], ...state.books.map(({ id, title }): [number, string] => [id, title])]}
        onChange={(book) => narrow({ book })}
      />
      {!props.isForNetwork && (
        <Select
          name="What to count"
          value={by}
          options={measures}
          onChange={(measure) => props.onChange({ by: measure })}
        />
      )}
      <Choice checked={which.phrases} onChange={() => narrow({ phrases: which.phrases ? "" : "yes" })}>
        <span title="Unlinked spans such as “the old man”">Phrases too</span>
      </Choice>
    </div>
  );
}
