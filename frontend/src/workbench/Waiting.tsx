import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { MyBatch, Project } from "../api/types";
import { PractiseAgain } from "../batches/MyBatches";
import { percent } from "../format";
import { itemNoun } from "../judging/kinds";
import { at } from "../paths";
import { Empty, Loading, Problem } from "../ui/states";
import type { Bench } from "./bench";
import { isAnswer } from "./entries";
import { Removed } from "./Removed";

const LOOK_AGAIN_MS = 4000;

/** Why a batch gives no page. One that was closed is not listed, and so is undefined. */
export function whyBatchEnded(batch: MyBatch | undefined): string {
  if (batch?.paused && (batch.headway.left || batch.bars_entry)) return `“${batch.name}” is paused`;
  return batch?.headway.left ? `“${batch.name}” is waiting for pages` : "Your batch has no more pages";
}

function whyNothing(project: Project, batches: MyBatch[]): [title: string, about: string] {
  const noun = itemNoun(project);
  const unfinished = batches.filter((batch) => batch.headway.left || batch.bars_entry);
  const batch = unfinished.find(({ paused }) => paused) ?? unfinished.find(({ headway }) => headway.left);
  if (batch) return [whyBatchEnded(batch), `When it goes on, its ${noun}s will appear here.`];
  if (!project.pages) {
    return [`This project has no ${noun}s yet`, "When its admin has added some, they will appear here."];
  }
  if (project.batches_only) {
    const title = batches.length ? `You have done all your ${noun}s` : "You have no batch yet";
    return [title, "When you are given more, they will appear here."];
  }
  return [
    `No ${noun} is free`,
    `Every ${noun} has been answered, is with someone else, or is kept for a batch. If one comes free, it will appear here.`,
  ];
}

function reason(bench: Bench): VNode {
  const { desk, outbox } = bench;
  if (desk.removed) return <Removed project={bench.project.id} />;
  if (outbox.stalled && outbox.sendable().some(isAnswer)) {
    return (
      <Empty title="Waiting for the connection">
        <p>Your answers are safe in this browser. More pages will come as soon as they are sent.</p>
      </Empty>
    );
  }
  if (outbox.entries.some((entry) => entry.refusal && isAnswer(entry) && entry.project === bench.project.id)) {
    return (
      <Empty title="Some answers were not saved">
        <p>Review them with the button at the top, and more pages will come.</p>
      </Empty>
    );
  }
  if (desk.error) return <Problem message={desk.error} retry={() => void desk.refresh()} />;
  if (!desk.exhausted) return <Loading what="Getting pages" />;
  return <NothingToDo bench={bench} />;
}

function NothingToDo({ bench: { project, desk, keys } }: { bench: Bench }): VNode {
  const batches = desk.counts?.batches ?? [];
  const failed = batches.find((batch) => batch.bars_entry && batch.score !== null && !batch.paused);
  if (failed) {
    return (
      <Empty title="Not quite there yet">
        <p>
          You scored {percent(failed.score!)} in “{failed.name}”, and {percent(failed.pass_mark!)} is needed. Read the
          guidelines once more, and try again.
        </p>
        <div class="row pager">
          <button onClick={() => keys.guidelines.run()}>Read the guidelines</button>
          <PractiseAgain project={project.id} batch={failed} primary onStarted={() => desk.refresh()} />
        </div>
      </Empty>
    );
  }
  const [title, about] = whyNothing(project, batches);
  return (
    <Empty title={title}>
      <p>{about}</p>
      <a href={at("")}>Back to my work</a>
    </Empty>
  );
}

/** In place of a page, while there is none to show. */
export function Waiting({ bench }: { bench: Bench }): VNode {
  const { desk } = bench;
  useEffect(() => {
    const timer = setInterval(() => {
      if (!document.hidden && !desk.error) void desk.refresh(); // after an error, the bench asks again itself
    }, LOOK_AGAIN_MS);
    return () => clearInterval(timer);
  }, [desk]);
  return <div class="stage">{reason(bench)}</div>;
}
