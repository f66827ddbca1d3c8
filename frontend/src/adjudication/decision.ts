import type { Case, Citation, Dispute, Place, Span } from "../api/types";
import { type AnswerContent, NO_CONTENT } from "../workbench/answers";
import { detailsKey, sameDetails } from "../workbench/details";
import { keyOf, sameSpan } from "../workbench/draft";
import { answerRowsOf } from "./answerRows";

/** A decision that has not been saved yet. */
export interface Decision {
  label: number | null;
  value?: AnswerContent["value"];
  /** Undefined until the adjudicator edits them. */
  spans?: Span[];
  /** The disputes in which an answer was taken, even if it has no span. */
  taken?: number[];
  /** One for each dispute or, if there are none, one for the page. */
  citations: Citation[];
  known: boolean;
  comment: string;
}

/** What a decision's places and spans refer to. */
export type Disputed = Pick<Case, "agreed" | "disputes">;

export const among = (span: Place, spans: Place[]): boolean => spans.some((other) => sameSpan(span, other));

export const amongWithDetails = (span: Span, spans: Span[]): boolean =>
  spans.some((other) => sameSpan(span, other) && sameDetails(span, other));

/** What is agreed, and what the gold or a majority has settled. */
export const proposedSpans = ({ agreed, disputes }: Disputed): Span[] => [
  ...agreed,
  ...disputes.flatMap(({ options, proposal }) => (proposal === null ? [] : options[proposal]!)),
];

/** The decision that a case opens with: what everyone agrees on, or the gold, or the majority's answer. */
export function firstDecision(caseInfo: Case): Decision {
  const { gold, disputes } = caseInfo;
  const proposed = disputes[0] ? disputes[0].proposal : 0;
  const { label, value } = proposed === null ? NO_CONTENT : answerRowsOf(caseInfo)[proposed]!.content;
  return {
    label,
    value,
    citations: disputes.length
      ? disputes.map(({ citation }) => citation)
      : [gold?.citation ?? { rule: null, cause: "" }],
    known: gold?.known ?? false,
    comment: gold?.comment ?? "",
  };
}

/** After a correction, the offsets of an unsaved decision no longer fit. What has no offsets is kept. */
export function onCorrectedText({ label, value, known, comment }: Decision, now: Case): Decision {
  return { ...firstDecision(now), label, value, known, comment };
}

/** Whether the adjudicator has chosen anything that a correction of the text takes back. */
export function isTiedToText({ spans, citations }: Decision, { disputes }: Disputed): boolean {
  const cites = citations.some(({ rule, cause }, place) => {
    const opened = disputes[place]?.citation ?? { rule: null, cause: "" };
    return rule !== opened.rule || cause !== opened.cause;
  });
  return spans !== undefined || cites;
}

/** A key that is equal for two disputes that offer the same choices, whoever gave each. */
function choicesOf({ options }: Dispute): string {
  const each = options.map((spans) => spans.map((span) => keyOf(span) + detailsKey(span)).join(" "));
  return [...new Set(each)].sort().join("|");
}

/** Moves an unsaved decision onto the page as it is now. Only the disputes that have changed are open again. */
export function carryOver(decision: Decision, before: Disputed, now: Case): Decision {
  const earlier = before.disputes.map(choicesOf);
  const places = now.disputes.map((dispute) => earlier.indexOf(choicesOf(dispute)));
  const fresh = firstDecision(now).citations;
  // Where there was or is no dispute, the one citation is the page's.
  const ofPage = Math.min(earlier.length, places.length) === 0 && decision.citations.length === 1 && fresh.length === 1;
  const citations = ofPage
    ? decision.citations
    : fresh.map((citation, at) => decision.citations[places[at]!] ?? citation);
  if (!decision.spans) return { ...decision, citations };

  const goneDisputes = before.disputes.filter((_, place) => !places.includes(place));
  const newDisputes = now.disputes.filter((_, at) => places[at] === -1);
  const changed = [
    ...[...goneDisputes, ...newDisputes].flatMap(({ options }) => options.flat()),
    ...before.agreed.filter((span) => !amongWithDetails(span, now.agreed)),
    ...now.agreed.filter((span) => !amongWithDetails(span, before.agreed)),
  ];
  const spans = [
    ...decision.spans.filter((span) => !among(span, changed)),
    ...proposedSpans(now).filter((span) => among(span, changed)),
  ];
  const taken = [...places.keys()].filter((at) =>
    places[at] === -1 ? now.disputes[at]!.proposal !== null : decision.taken?.includes(places[at]!),
  );
  return { ...decision, citations, spans, taken };
}
