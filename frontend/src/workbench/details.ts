/** A span's details: its link, its attributes, and the relations that start from it. */
import type { Place, Relation, Span } from "../api/types";

export type Details = Pick<Span, "link" | "attributes" | "relations">;

export const relationKey = ({ label, to }: Relation): string => `${to.start}/${to.end}/${to.label}/${label}`;

/** Without the empty ones, so that a span with no details is sent as it always was. */
export function detailsOf({ link, attributes = {}, relations = [] }: Details): Details {
  const details: Details = {};
  const values = Object.entries(attributes).filter(([, value]) => value);
  const distinct = new Map(relations.map((relation) => [relationKey(relation), relation]));
  if (link) details.link = link;
  if (values.length) details.attributes = Object.fromEntries(values);
  if (distinct.size) details.relations = [...distinct.values()];
  return details;
}

/** Equal for two spans with the same details, in whatever order they are given. */
export function detailsKey(span: Details): string {
  const { link, attributes = {}, relations = [] } = detailsOf(span);
  const values = Object.entries(attributes).map((pair) => JSON.stringify(pair));
  return JSON.stringify([link, values.sort(), relations.map(relationKey).sort()]);
}

export const sameDetails = (a: Details, b: Details): boolean => detailsKey(a) === detailsKey(b);

/** The details of two spans that become one. Where they differ, the first has its way. */
export function mergedDetails(first: Details, second: Details): Details {
  return detailsOf({
    link: first.link || second.link,
    attributes: { ...second.attributes, ...first.attributes },
    relations: [...(first.relations ?? []), ...(second.relations ?? [])],
  });
}

/**
 * Points a span's relations at their targets' new places. One is dropped if its target has none, or if it would go from
 * the span to itself. A span that needs no change is returned as it is.
 */
export function followTargets<T extends Place & Details>(span: T, newPlace: (target: Place) => Place | undefined): T {
  if (!span.relations?.length) return span;
  const relations = span.relations.flatMap((relation) => {
    const place = newPlace(relation.to);
    if (!place) return [];
    const { start, end, label } = place;
    const isItself = start === span.start && end === span.end && label === span.label;
    return isItself ? [] : { label: relation.label, to: { start, end, label } };
  });
  if (sameDetails({ relations }, { relations: span.relations })) return span;
  return { ...span, relations: detailsOf({ relations }).relations };
}
