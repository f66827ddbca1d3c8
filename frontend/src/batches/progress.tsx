import type { VNode } from "preact";
import type { BatchProgress, MyBatch } from "../api/types";
import { count, day, isPast } from "../format";

export const doneOf = ({ labelled, skipped, left }: BatchProgress): string =>
  `${count(labelled + skipped)} of ${count(labelled + skipped + left)}`;

export function ProgressBar({ of: { labelled, skipped, left } }: { of: BatchProgress }): VNode {
  return (
    <progress
      class="batch-progress"
      aria-label="Done"
      value={labelled + skipped}
      max={labelled + skipped + left || 1}
    />
  );
}

export function Due({ date, progress }: { date: string | null; progress: BatchProgress }): VNode | null {
  if (!date) return null;
  const late = progress.left > 0 && isPast(date);
  return <span class={late ? "tag failed" : "tag"}>{`${late ? "was due" : "due"} ${day(date)}`}</span>;
}

/** Why a batch gives no more pages. The server does not list a closed batch, so that one is undefined. */
export function whyBatchEnded(batch: MyBatch | undefined): string {
  if (batch?.paused && (batch.headway.left || batch.bars_entry)) return `“${batch.name}” is paused`;
  return batch?.headway.left ? `“${batch.name}” is waiting for pages` : "Your batch has no more pages";
}
