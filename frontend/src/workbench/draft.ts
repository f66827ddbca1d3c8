/** Drafts and their changes. The server applies a change by the same rules. */
import type { DraftChange, Place, Span, Work } from "../api/types";
import { isAnswered } from "./answers";
import { detailsKey, followTargets } from "./details";

/** What a page shows of its annotator's work, whether that is saved as an answer or not. */
export interface Draft {
  spans: Span[];
  comment: string;
  /** The suggestions that were turned down or resized. */
  rejected: Place[];
}

export type Change = Omit<DraftChange, "id" | "text_version">;

export const keyOf = ({ start, end, label }: Place): string => `${start}/${end}/${label}`;

export const placeOf = ({ start, end, label }: Place): Place => ({ start, end, label });

export const sameSpan = (a: Place, b: Place): boolean => a.start === b.start && a.end === b.end && a.label === b.label;

export function without<T extends Place>(items: T[], others: Place[]): T[] {
  const keys = new Set(others.map(keyOf));
  return items.filter((item) => !keys.has(keyOf(item)));
}

const amended = <T extends Place>(items: T[], gone: Place[], put: T[]): T[] => [
  ...without(items, [...gone, ...put]),
  ...put,
];

/** Drops the relations whose targets are missing, unless just one span is on the target's words. */
export function withoutLooseRelations<T extends Span>(spans: T[]): T[] {
  if (!spans.some((span) => span.relations?.length)) return spans;
  const extentOf = ({ start, end }: Place): string => `${start}/${end}`;
  const byPlace = new Map(spans.map((span) => [keyOf(span), span]));
  function relabelled(target: Place): T | undefined {
    const onItsWords = spans.filter((span) => extentOf(span) === extentOf(target));
    return onItsWords.length === 1 ? onItsWords[0] : undefined;
  }
  return spans.map((span) => followTargets(span, (to) => byPlace.get(keyOf(to)) ?? relabelled(to)));
}

export const savedIn = ({ latest }: Work): Draft => ({
  spans: latest?.spans ?? [],
  comment: latest?.comment ?? "",
  rejected: [],
});

export const draftIn = (work: Work): Draft =>
  work.draft ? { spans: work.draft, comment: work.draft_comment, rejected: work.draft_rejected } : savedIn(work);

/** The change that turns one draft into the other, or undefined if they are the same. */
export function changeBetween(before: Draft, after: Draft): Change | undefined {
  const whole = (span: Span): string => `${keyOf(span)}/${span.unsure}/${detailsKey(span)}/${span.note}`;
  const unchanged = new Set(before.spans.map(whole));
  const lists = {
    spans: after.spans.filter((span) => !unchanged.has(whole(span))),
    removed: without(before.spans, after.spans).map(placeOf),
    rejected: without(after.rejected, before.rejected),
    unrejected: without(before.rejected, after.rejected),
  };
  if (before.comment !== after.comment) return { ...lists, comment: after.comment, comment_before: before.comment };
  if (Object.values(lists).every((list) => !list.length)) return undefined;
  return { ...lists, comment: null, comment_before: "" };
}

/** If the comment was rewritten elsewhere meanwhile, both texts are kept. */
function mergedComment(current: string, { comment, comment_before }: Change): string {
  if (comment === null) return current;
  if (current === comment_before || comment.includes(current)) return comment;
  return current.includes(comment) ? current : `${current}\n${comment}`;
}

export function changed<T extends Work>(work: T, change: Change): T {
  const draft = draftIn(work);
  return {
    ...work,
    draft: withoutLooseRelations(amended(draft.spans, change.removed, change.spans)),
    draft_comment: mergedComment(draft.comment, change),
    draft_rejected: amended(draft.rejected, change.unrejected, change.rejected),
  };
}

/** Two changes stay apart if the second rewrites a comment other than the first one's, so that both texts are saved. */
export const mayCombine = (first: Change, second: Change): boolean =>
  first.comment === null || second.comment === null || first.comment === second.comment_before;

/** One change that does what two did. */
export function combined(first: Change, second: Change): Change {
  return {
    spans: amended(first.spans, second.removed, second.spans),
    removed: amended(first.removed, second.spans, second.removed),
    rejected: amended(first.rejected, second.unrejected, second.rejected),
    unrejected: amended(first.unrejected, second.rejected, second.unrejected),
    comment: second.comment ?? first.comment,
    comment_before: (first.comment === null ? second : first).comment_before,
  };
}

/** Whether the draft differs from the saved answer. Rejected suggestions count only until there is an answer. */
export function hasDraft(work: Work): boolean {
  if (!work.draft) return false;
  const { spans, comment, rejected } = draftIn(work);
  const draft = { spans, comment: comment.trim(), rejected: isAnswered(work.latest) ? [] : rejected };
  return changeBetween(savedIn(work), draft) !== undefined;
}

export const withoutEmptyDraft = <T extends Work>(work: T): T =>
  hasDraft(work) ? work : { ...work, draft: null, draft_comment: "", draft_rejected: [] };

/** The answer and the draft of a task, without its page. */
export function workIn(work: Work): Work {
  const { id, latest, draft, draft_comment, draft_rejected, draft_version, text_version } = work;
  return { id, latest, draft, draft_comment, draft_rejected, draft_version, text_version };
}
