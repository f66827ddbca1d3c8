import type { VNode } from "preact";
import type { Headway } from "../api/types";
import { count, day, isPast } from "../format";

export const doneOf = ({ labelled, skipped, left }: Headway): string =>
  `${count(labelled + skipped)} of ${count(labelled + skipped + left)}`;

export function HeadwayBar({ of: { labelled, skipped, left } }: { of: Headway }): VNode {
  return <progress class="headway" aria-label="Done" value={labelled + skipped} max={labelled + skipped + left || 1} />;
}

export function Due({ date, headway }: { date: string | null; headway: Headway }): VNode | null {
  if (!date) return null;
  const late = headway.left > 0 && isPast(date);
  return <span class={late ? "tag failed" : "tag"}>{`${late ? "was due" : "due"} ${day(date)}`}</span>;
}
