import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Task } from "../api/types";
import { candidateName, plural, titleOf } from "../format";
import { placeOf } from "../pages/places";
import { Thumbnail } from "../ui/Thumbnail";
import { isAnswered, revisionOf } from "./answers";
import { type Draft, draftIn, hasDraft, savedIn } from "./draft";
import { HeldTasks } from "./heldTasks";

interface NoticeProps {
  tasks: HeldTasks;
  /** The task as it was when it came on screen. */
  task: Task;
  /** A sentence that says how to save the draft as the answer. */
  how: string;
}

/** Says when the page shows something other than its saved answer, and lets its author discard that. */
export function DraftNotice({ tasks, task, how }: NoticeProps): VNode | null {
  const [discarded, setDiscarded] = useState<Draft>();
  const now = tasks.upToDate(task);
  const answered = isAnswered(now.latest);
  const elsewhere = answered && revisionOf(now) > revisionOf(task);
  const drafted = hasDraft(now);
  function discard(): void {
    setDiscarded(draftIn(now));
    tasks.edit(task, draftIn(now), savedIn(now));
  }
  function restore(): void {
    tasks.edit(task, draftIn(now), discarded!);
    setDiscarded(undefined);
  }

  const restorable = discarded && !drafted;
  // On a fresh page it is plain that nothing is saved yet.
  const discardable = drafted && (answered || hasDraft(task));
  if (!elsewhere && !restorable && !discardable) return null;
  return (
    <div class="notice warning draft-notice" role="status">
      {elsewhere && <span>You have answered this page in another window.</span>}
      {discardable && (
        <span>
          <b>A draft</b>, {answered ? "not yet part of your saved answer" : "as you left it"}. {how}
        </span>
      )}
      {restorable && <span>The draft is discarded.</span>}
      <div class="row">
        {discardable && <button onClick={discard}>Discard the draft</button>}
        {restorable && <button onClick={restore}>Bring it back</button>}
        {elsewhere && <button onClick={() => tasks.leave()}>Next page</button>}
      </div>
    </div>
  );
}

export function DraftList({ drafts, onOpen }: { drafts: Task[]; onOpen: (task: Task) => void }): VNode {
  return (
    <ul class="entries" aria-label="Drafts">
      {drafts.map((task) => {
        const { spans, comment } = draftIn(task);
        return (
          <li key={task.id}>
            <button class="entry" onClick={() => onOpen(task)}>
              <Thumbnail image={task.page.image} />
              <span class="stack">
                <b>Draft{spans.length > 0 && `, with ${plural(spans.length, "span")}`}</b>
                {task.candidate && <span dir="auto">{candidateName(task.candidate)}</span>}
                <span>
                  <cite dir="auto">{titleOf(task.page.book)}</cite>, {placeOf(task.page)}
                </span>
                {comment && <q dir="auto">{comment}</q>}
                <small>{isAnswered(task.latest) ? "Changes to your saved answer" : "Not answered yet"}</small>
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
