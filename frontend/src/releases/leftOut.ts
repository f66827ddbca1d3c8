import { count } from "../format";

const REASONS: Record<string, string> = {
  unfinished: "waiting for another annotator",
  "sent-back": "sent back",
  disputed: "disputed",
  stale: "changed since the decision",
  skipped: "skipped",
  single: "with one answer",
  reprinted: "reprinted from a training page",
};

/** As in "3 disputed, 1 skipped". Empty if nothing is left out. */
export const leftOutReasons = (leftOut: Record<string, number>): string =>
  Object.entries(leftOut)
    .map(([reason, pages]) => `${count(pages)} ${REASONS[reason] ?? reason}`)
    .join(", ");
