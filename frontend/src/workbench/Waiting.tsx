import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { PractiseAgain } from "../batches/MyBatches";
import { percent } from "../format";
import { itemNoun } from "../judging/kinds";
import { at } from "../paths";
import { Empty, Loading, Problem } from "../ui/states";
import type { Bench } from "./bench";

const LOOK_AGAIN_MS = 4000;

function reason(bench: Bench): VNode {
  const { desk, outbox } = bench;
  if (outbox.stalled && outbox.sendable().length) {
    return (
      <Empty title="Waiting for the connection">
        <p>Your answers are safe in this browser. More pages will come as soon as they are sent.</p>
      </Empty>
    );
  }
  if (outbox.entries().some((entry) => entry.refusal)) {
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
  const noun = itemNoun(project);
  const batches = desk.counts?.batches ?? [];
  const failed = batches.find((batch) => batch.bars_entry && batch.score !== null);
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
  const paused = batches.find((batch) => batch.paused && batch.headway.left);
  const [title, about] = paused
    ? [`“${paused.name}” is paused`, `Your work is saved. When it goes on, its ${noun}s will appear here.`]
    : project.batches_only
      ? [
          batches.length ? `You have done all your ${noun}s` : "You have no batch yet",
          "When you are given more, they will appear here.",
        ]
      : [
          `No ${noun} is free`,
          `Every ${noun} has been answered, or is with someone else. If one comes free, it will appear here.`,
        ];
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
    const timer = setInterval(() => document.hidden || void desk.refresh(), LOOK_AGAIN_MS);
    return () => clearInterval(timer);
  }, [desk]);
  return <div class="stage">{reason(bench)}</div>;
}
