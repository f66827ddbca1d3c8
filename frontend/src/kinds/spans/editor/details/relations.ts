import type { Span } from "../../../../api/types";
import { keyOf, sameSpan } from "../../../../workbench/draft";
import type { Mark } from "../spanEditor";

/** A relation, as one of its two spans sees it. */
export interface SeenRelation {
  label: string;
  /** Whether it starts from this span. */
  outgoing: boolean;
  /** The span at its other end. */
  other: Mark;
}

/** The relations from a span, and then those to it. */
export function relationsOf(mark: Mark, marks: Mark[]): SeenRelation[] {
  const byPlace = new Map(mark.relations?.length ? marks.map((each) => [keyOf(each), each]) : []);
  const outgoing = (mark.relations ?? []).flatMap(({ label, to }) => {
    const other = byPlace.get(keyOf(to));
    return other ? { label, outgoing: true, other } : [];
  });
  const incoming = marks.flatMap((other) =>
    (other.relations ?? [])
      .filter(({ to }) => sameSpan(to, mark))
      .map(({ label }) => ({ label, outgoing: false, other })),
  );
  return [...outgoing, ...incoming];
}

/** The source's relations without those to the target, or without the one that has that label. */
export const relationsWithout = ({ relations = [] }: Mark, target: Mark, label?: string): Span["relations"] =>
  relations.filter((each) => !sameSpan(each.to, target) || (label !== undefined && each.label !== label));

/** The spans that stand out with the current one. */
export interface Highlights {
  /** Those that name the same entity. */
  alike: Mark[];
  /** Those that it has relations with, and a tag for each that names the relations. */
  related: Map<Mark, string>;
}

/** While a target is being chosen, the `source` is the current span, and stands out too. */
export function highlightsOf(marks: Mark[], active: Mark | undefined, source?: Mark): Highlights {
  const current = source ?? active;
  const related = new Map<Mark, string>(source ? [[source, "from here"]] : []);
  if (!current) return { alike: [], related };
  for (const { label, outgoing, other } of relationsOf(current, marks)) {
    const tag = outgoing ? `→ ${label}` : `${label} →`;
    related.set(other, related.has(other) ? `${related.get(other)}, ${tag}` : tag);
  }
  const alike = current.link && !source ? marks.filter((mark) => mark !== current && mark.link === current.link) : [];
  return { alike, related };
}
