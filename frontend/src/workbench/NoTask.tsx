import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { MyBatch, Project } from "../api/types";
import { PractiseAgain } from "../batches/MyBatches";
import { whyBatchEnded } from "../batches/progress";
import { percent } from "../format";
import { kindOf } from "../kinds/registry";
import { siteUrl } from "../paths";
import { Empty, Loading, Problem } from "../ui/states";
import { CompletionCode } from "./CompletionCode";
import { isAnswer } from "./entries";
import { NotAMember } from "./NotAMember";
import type { WorkbenchState } from "./state";

const POLL_MS = 4000;

function whyNothing(project: Project, batches: MyBatch[]): [title: string, about: string] {
  const noun = kindOf(project).items.noun;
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

function reason(workbench: WorkbenchState): VNode {
  const { project, tasks, outbox } = workbench;
  const unlessFinished = (otherwise: VNode): VNode =>
    project.my_quota === null ? otherwise : <CompletionCode project={project.id}>{otherwise}</CompletionCode>;
  if (tasks.removed.value) return <NotAMember project={project.id} />;
  if (outbox.stalled.value && outbox.sendable().some(isAnswer)) {
    return (
      <Empty title="Waiting for the connection">
        <p>Your answers are safe in this browser. More pages will come as soon as they are sent.</p>
      </Empty>
    );
  }
  if (outbox.entries.value.some((entry) => entry.refusal && isAnswer(entry) && entry.project === project.id)) {
    return unlessFinished(
      <Empty title="Some answers were not saved">
        <p>Review them with the button at the top, and more pages will come.</p>
      </Empty>,
    );
  }
  if (tasks.error.value) return <Problem message={tasks.error.value} retry={() => void tasks.refresh()} />;
  if (!tasks.exhausted.value) return <Loading what="Getting pages" />;
  return unlessFinished(<NothingToDo workbench={workbench} />);
}

function NothingToDo({ workbench: { project, tasks, keys } }: { workbench: WorkbenchState }): VNode {
  const batches = tasks.counts.value?.batches ?? [];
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
          <PractiseAgain project={project.id} batch={failed} primary onStarted={() => tasks.refresh()} />
        </div>
      </Empty>
    );
  }
  const [title, about] = whyNothing(project, batches);
  return (
    <Empty title={title}>
      <p>{about}</p>
      {project.my_quota === null ? (
        <a href={siteUrl("")}>Back to my work</a>
      ) : (
        <p>If none comes, tell whoever runs the study. They can give you your completion code now.</p>
      )}
    </Empty>
  );
}

/** In place of a page, while there is none to show. */
export function NoTask({ workbench }: { workbench: WorkbenchState }): VNode {
  const { tasks } = workbench;
  useEffect(() => {
    const timer = setInterval(() => {
      if (!document.hidden && !tasks.error.value) void tasks.refresh(); // After an error, useHeldTasks does the asking.
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [tasks]);
  return <div class="viewer">{reason(workbench)}</div>;
}
