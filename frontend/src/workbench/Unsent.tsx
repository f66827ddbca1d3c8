import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { apiQuery, projectQuery } from "../api/queries";
import type { Annotation } from "../api/types";
import { plural } from "../format";
import { summaryOf } from "../kinds/registry";
import { Dialog } from "../ui/Dialog";
import { Thumbnail } from "../ui/Thumbnail";
import { sameDetails } from "./details";
import { sameSpan, without } from "./draft";
import { type AnswerEntry, type Entry, isAnswer, isChange, taskOf } from "./entries";
import { excerpt } from "./excerpt";
import { Outbox } from "./outbox";

const NOT_THERE = "You are no longer in this project, or the page has been deleted.";

function SavedAnswer({ project, saved }: { project: number; saved: Annotation }): VNode {
  const { data } = useQuery(projectQuery(project));
  return (
    <span>
      Saved: <b>{data ? summaryOf(saved, data) : "…"}</b> {saved.comment && <q>{saved.comment}</q>}
    </span>
  );
}

/** Names the spans in which two answers differ, since their counts may be the same. */
function SpanDifferences({ entry, saved }: { entry: AnswerEntry; saved: Annotation }): VNode | null {
  const { project, answer } = entry;
  const path = { project_id: project, task_id: answer.task };
  const labels = useQuery(projectQuery(project)).data?.labels;
  const page = useQuery(apiQuery("/api/projects/{project_id}/tasks/{task_id}/", { params: { path } })).data?.page;
  if (!labels || !page) return null;
  const unsent = answer.spans ?? [];
  const onlySaved = excerpt(without(saved.spans, unsent), page.text, labels);
  const onlyUnsent = excerpt(without(unsent, saved.spans), page.text, labels);
  const changed = unsent.filter((span) => saved.spans.some((each) => sameSpan(each, span) && !sameDetails(each, span)));
  const otherDetails = excerpt(changed, page.text, labels);
  return (
    <>
      {onlySaved && <small>Only in the saved: {onlySaved}</small>}
      {onlyUnsent && <small>Only in the unsent: {onlyUnsent}</small>}
      {otherDetails && <small>With another link, attribute or relation: {otherDetails}</small>}
    </>
  );
}

/** The unsent work on one task. */
function UnsentTask({ entries, outbox }: { entries: Entry[]; outbox: Outbox }): VNode {
  const last = entries.findLast(isAnswer) ?? entries.at(-1)!;
  const { about, project } = last;
  const comment = isAnswer(last) ? last.answer.comment : last.change.comment;
  const refusal = entries.find((entry) => entry.refusal)?.refusal;
  const why = refusal?.status === 404 ? NOT_THERE : refusal?.detail;
  return (
    <li class="entry">
      <Thumbnail image={about.image} />
      <div class="stack">
        <cite>{about.page}</cite>
        <span class="muted">{why ?? "It will be sent as soon as the server answers."}</span>
        {refusal?.saved && <SavedAnswer project={project} saved={refusal.saved} />}
        <span>
          Unsent: <b>{about.verdict}</b> {comment && <q>{comment}</q>}
        </span>
        {refusal?.saved && isAnswer(last) && <SpanDifferences entry={last} saved={refusal.saved} />}
        {refusal && (
          <div class="row">
            <button onClick={() => outbox.discard(taskOf(last))}>{refusal.saved ? "Keep the saved" : "Discard"}</button>
            <button onClick={() => outbox.resend(taskOf(last))}>
              {refusal.saved ? "Save the unsent" : "Try again"}
            </button>
          </div>
        )}
      </div>
    </li>
  );
}

const tasksOf = (entries: Entry[]): number[] => [...new Set(entries.map(taskOf))];

/** Empty while all goes well. */
function warningFor(outbox: Outbox): string {
  const entries = outbox.entries.value;
  const refused = entries.filter((entry) => entry.refusal);
  const answers = entries.filter(isAnswer);
  if (refused.length) return `${plural(refused.length, refused.some(isAnswer) ? "answer" : "draft")} not saved: review`;
  if (!outbox.stalled.value || !entries.length) return "";
  if (outbox.onlyInThisTab) return "Unsent: keep this tab open";
  if (answers.length) return `${plural(tasksOf(answers).length, "answer")} unsent`;
  const commentsOnly = entries.every((entry) => isChange(entry) && entry.change.comment !== null);
  return `${commentsOnly ? "Comment" : "Marks"} unsent: kept in this browser`;
}

/** Says when work has not reached the server, and lets its author settle what was refused. */
export function Unsent({ always }: { always?: boolean }): VNode {
  const { outbox } = useSignedIn();
  const [open, setOpen] = useState(false);
  const entries = outbox.entries.value;
  const warning = warningFor(outbox);
  if (open && !entries.length) setOpen(false);
  return (
    <span class="unsent" role="status">
      {warning ? (
        <button class="warning" onClick={() => setOpen(true)}>
          {warning}
        </button>
      ) : (
        always && <span class="muted">{entries.length ? "Saving…" : "✓ All saved"}</span>
      )}
      {open && (
        <Dialog title="Unsent work" onClose={() => setOpen(false)}>
          <p class="muted">
            {outbox.onlyInThisTab
              ? "This browser’s storage is full or turned off, so closing this tab would lose some of it."
              : "It is kept in this browser, even if you reload the page."}
          </p>
          <ul class="entries">
            {tasksOf(entries).map((task) => (
              <UnsentTask key={task} entries={outbox.forTask(task)} outbox={outbox} />
            ))}
          </ul>
        </Dialog>
      )}
    </span>
  );
}
