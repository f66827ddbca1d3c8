import { hashKey } from "@tanstack/preact-query";
import type { Annotation, NewAnswer, Work } from "../api/types";

/** The parts of an answer. Each task kind uses the ones that it needs, and leaves the others empty. */
export type AnswerContent = Pick<Annotation, "label" | "spans" | "value">;

/** What a workbench hands over to be saved. The comment is added from the draft. */
export type GivenAnswer = Partial<AnswerContent> & Pick<NewAnswer, "status"> & Partial<Pick<NewAnswer, "suggested">>;

export const NO_CONTENT: AnswerContent = { label: null, spans: [], value: null };

export function contentOf(parts: Partial<AnswerContent>): AnswerContent {
  return { label: parts.label ?? null, spans: parts.spans ?? [], value: parts.value ?? null };
}

/** Whether it says something of the item as a whole: a label or a value, as opposed to spans. */
export function hasChoice(parts: Partial<AnswerContent>): boolean {
  const { label, value } = contentOf(parts);
  return label !== null || value !== null;
}

/** Compares labels and values. The order of an object's keys does not matter. */
export function sameChoice(a: Partial<AnswerContent>, b: Partial<AnswerContent>): boolean {
  const hash = ({ label, value }: AnswerContent): string => hashKey([label, value]);
  return hash(contentOf(a)) === hash(contentOf(b));
}

/** A task is answered if its latest revision labels or skips it, and does not undo an earlier one. */
export const isAnswered = (latest: Annotation | null | undefined): latest is Annotation =>
  latest?.status === "labelled" || latest?.status === "skipped";

export const revisionOf = (work: Work): number => work.latest?.revision ?? 0;
