import type { Case, Citation, Dispute, Span } from "../api/types";
import { sameSpan } from "../spans/sheet";

/** A decision in the making. */
export interface Ruling {
  label: number | null;
  spans?: Span[];
  /** The disputes in which a version was taken, even if it has no span. */
  taken?: number[];
  /** One for each dispute or, if there are none, one for the page. */
  citations: Citation[];
  known: boolean;
  comment: string;
}

/** What a ruling's places and spans refer to. */
export type Disputed = Pick<Case, "agreed" | "disputes">;

export const among = (span: Span, spans: Span[]): boolean => spans.some((other) => sameSpan(span, other));

/** What is agreed, and what the gold or a majority has settled. */
export const proposedSpans = ({ agreed, disputes }: Disputed): Span[] => [
  ...agreed,
  ...disputes.flatMap(({ options, proposal }) => (proposal === null ? [] : options[proposal]!)),
];

export function firstRuling({ versions, gold, disputes }: Case): Ruling {
  const rows = [...versions, ...(gold ? [gold] : [])];
  const proposed = disputes[0] ? disputes[0].proposal : 0;
  return {
    label: proposed === null ? null : rows[proposed]!.label,
    citations: disputes.length
      ? disputes.map(({ citation }) => citation)
      : [gold?.citation ?? { rule: null, cause: "" }],
    known: gold?.known ?? false,
    comment: gold?.comment ?? "",
  };
}

/** The same for two disputes that offer the same choices, whoever holds each. */
function choicesOf({ options }: Dispute): string {
  const each = options.map((spans) => spans.map(({ start, end, label }) => [start, end, label]).join(" "));
  return [...new Set(each)].sort().join("|");
}

/** Moves an unsaved ruling onto the page as it is now. Only the disputes that have changed are open again. */
export function carryOver(ruling: Ruling, before: Disputed, now: Case): Ruling {
  const earlier = before.disputes.map(choicesOf);
  const places = now.disputes.map((dispute) => earlier.indexOf(choicesOf(dispute)));
  const fresh = firstRuling(now).citations;
  // Where there was or is no dispute, the one citation is the page's.
  const ofPage = Math.min(earlier.length, places.length) === 0 && ruling.citations.length === 1 && fresh.length === 1;
  const citations = ofPage ? ruling.citations : fresh.map((citation, at) => ruling.citations[places[at]!] ?? citation);
  if (!ruling.spans) return { ...ruling, citations };

  const goneDisputes = before.disputes.filter((_, place) => !places.includes(place));
  const newDisputes = now.disputes.filter((_, at) => places[at] === -1);
  const changed = [
    ...[...goneDisputes, ...newDisputes].flatMap(({ options }) => options.flat()),
    ...before.agreed.filter((span) => !among(span, now.agreed)),
    ...now.agreed.filter((span) => !among(span, before.agreed)),
  ];
  const spans = [
    ...ruling.spans.filter((span) => !among(span, changed)),
    ...proposedSpans(now).filter((span) => among(span, changed)),
  ];
  const taken = [...places.keys()].filter((at) =>
    places[at] === -1 ? now.disputes[at]!.proposal !== null : ruling.taken?.includes(places[at]!),
  );
  return { ...ruling, citations, spans, taken };
}
