import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { fetchProject } from "../api/fetching";
import { useResource } from "../api/hooks";
import type { Annotation } from "../api/types";
import { plural, verdictOf } from "../format";
import { Dialog } from "../ui/Dialog";
import { Thumb } from "../ui/Thumb";
import { useChanges } from "./observable";
import type { Entry, Outbox } from "./outbox";

function SavedVersion({ project, saved }: { project: number; saved: Annotation }): VNode {
  const { data } = useResource(() => fetchProject(project), project);
  return (
    <span>
      Saved: <b>{data ? verdictOf(saved, data.labels) : "…"}</b> {saved.comment && <q>{saved.comment}</q>}
    </span>
  );
}

function Waiting({ entries, outbox }: { entries: Entry[]; outbox: Outbox }): VNode {
  const { about, answer, project } = entries.at(-1)!;
  const refusal = entries[0]?.refusal;
  return (
    <li class="entry">
      <Thumb image={about.image} />
      <div class="stack">
        <cite>{about.page}</cite>
        <span class="muted">{refusal?.detail ?? "It will be sent as soon as the server answers."}</span>
        {refusal?.saved && <SavedVersion project={project} saved={refusal.saved} />}
        <span>
          Unsent: <b>{about.verdict}</b> {answer.comment && <q>{answer.comment}</q>}
        </span>
        {refusal && (
          <div class="row">
            <button onClick={() => outbox.discard(answer.task)}>{refusal.saved ? "Keep the saved" : "Discard"}</button>
            <button onClick={() => outbox.insist(answer.task)}>
              {refusal.saved ? "Save the unsent" : "Try again"}
            </button>
          </div>
        )}
      </div>
    </li>
  );
}

export type Sending = "done" | "soon" | "failed";

/** Says when answers have not reached the server, and lets their author settle those that it refused. */
export function Unsent({ always, draft = "done" }: { always?: boolean; draft?: Sending }): VNode {
  const { outbox } = useSignedIn();
  const [open, setOpen] = useState(false);
  useChanges(outbox);
  const entries = outbox.entries();
  const tasks = [...new Set(entries.map((entry) => entry.answer.task))];
  const refused = entries.filter((entry) => entry.refusal).length;
  if (open && !entries.length) setOpen(false);
  return (
    <span class="unsent" role="status">
      {refused || (outbox.stalled && entries.length) ? (
        <button class="warning" onClick={() => setOpen(true)}>
          {refused ? `${plural(refused, "answer")} not saved: review` : `${plural(tasks.length, "answer")} unsent`}
        </button>
      ) : draft === "failed" ? (
        <span class="tag queued">Marks unsent: kept in this browser</span>
      ) : (
        always && <span class="muted">{entries.length || draft === "soon" ? "Saving…" : "✓ All saved"}</span>
      )}
      {open && (
        <Dialog title="Unsent answers" onClose={() => setOpen(false)}>
          <p class="muted">They are kept in this browser, through a reload too.</p>
          <ul class="entries">
            {tasks.map((task) => (
              <Waiting key={task} entries={outbox.forTask(task)} outbox={outbox} />
            ))}
          </ul>
        </Dialog>
      )}
    </span>
  );
}
