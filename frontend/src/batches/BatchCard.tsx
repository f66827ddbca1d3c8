import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import type { Batch, PersonProgress, Project } from "../api/types";
import { count, percent, plural } from "../format";
import { Dialog } from "../ui/Dialog";
import { ActionButton, Field, Form } from "../ui/forms";
import { Dashboard } from "./Dashboard";
import { doneOf, Due, ProgressBar } from "./progress";
import { Reassign } from "./Reassign";
import { ShortfallNotice } from "./Shortfall";

const SOURCES = { mix: "from the mix", filter: "from a filter", list: "from a list", practice: "for practice" };

const TAGS = { running: "done", finished: "done", paused: "queued", incomplete: "failed", closed: "" };

function stateOf({ state, source, headway, lacking }: Batch): keyof typeof TAGS {
  if (state !== "running" || source === "practice") return state;
  if (!headway.left) return "finished";
  return headway.left === lacking?.answers ? "incomplete" : "running";
}

function about(batch: Batch): string {
  const facts = [
    `${plural(batch.pages, "page")} ${SOURCES[batch.source]}`,
    batch.overlapped > 0 && `${count(batch.overlapped)} overlapped`,
    batch.pass_mark !== null && `pass mark ${percent(batch.pass_mark)}`,
    batch.for_newcomers && "also for newcomers",
  ];
  return facts.filter(Boolean).join(" · ");
}

export function BatchCard({
  project,
  batch,
  onChange,
}: {
  project: Project;
  batch: Batch;
  onChange: () => void;
}): VNode {
  const [unfolded, setUnfolded] = useState(
    batch.state !== "closed" && (batch.headway.left > 0 || batch.source === "practice"),
  );
  const [editing, setEditing] = useState(false);
  const [reassigned, setReassigned] = useState<PersonProgress>();
  const [moved, setMoved] = useState("");
  const params = { path: { project_id: project.id, batch_id: batch.id } };
  const managed = project.my_role === "admin" && batch.state !== "closed";
  const practice = batch.source === "practice";
  const state = stateOf(batch);

  const change = (body: Partial<Pick<Batch, "name" | "state" | "due">>): Promise<void> =>
    call(api.PATCH("/api/projects/{project_id}/batches/{batch_id}/", { params, body })).then(onChange);
  const admit = ({ member }: PersonProgress): Promise<void> =>
    call(api.POST("/api/projects/{project_id}/batches/{batch_id}/admit/", { params, body: { member } })).then(onChange);
  async function close(): Promise<void> {
    if (confirm(`Close “${batch.name}” for good? Finished work stays; what is left is given up.`))
      await change({ state: "closed" });
  }
  function onReassigned(outcome: string): void {
    setMoved(outcome);
    setReassigned(undefined);
    onChange();
  }
  const action = (person: PersonProgress): VNode | false =>
    practice
      ? person.bars_entry && <ActionButton onClick={() => admit(person)}>Let in</ActionButton>
      : person.headway.left > 0 && <button onClick={() => setReassigned(person)}>Reassign</button>;

  return (
    <section class="card" aria-label={batch.name}>
      <div class="heading">
        <div class="stack">
          <h2>
            {batch.name} <span class={`tag ${TAGS[state]}`}>{state}</span>{" "}
            <Due date={batch.due} progress={batch.headway} />
          </h2>
          <small>{about(batch)}</small>
        </div>
        {managed && state !== "finished" && (
          <>
            <ActionButton onClick={() => change({ state: state === "paused" ? "running" : "paused" })}>
              {state === "paused" ? "Resume" : "Pause"}
            </ActionButton>
            <button onClick={() => setEditing(true)}>Edit</button>
            <ActionButton onClick={close}>Close</ActionButton>
          </>
        )}
      </div>
      <ShortfallNotice project={project} batch={batch} />
      {batch.stranded > 0 && (
        <p class="notice warning">
          Left with people who can no longer label: {plural(batch.stranded, "page")}. Reassign them below.
        </p>
      )}
      <details open={unfolded} onToggle={(event) => setUnfolded(event.currentTarget.open)}>
        <summary>
          <ProgressBar of={batch.headway} /> {doneOf(batch.headway)} answers
        </summary>
        {unfolded && <Dashboard project={project} batch={batch} action={managed ? action : undefined} />}
      </details>
      {moved && <small role="status">{moved}</small>}
      {editing && (
        <Dialog title="Edit the batch" onClose={() => setEditing(false)}>
          <Form
            submit="Save"
            onSubmit={({ text }) =>
              change({ name: text("name"), due: text("due") || null }).then(() => setEditing(false))
            }
          >
            <Field label="Name">
              <input name="name" required maxLength={120} defaultValue={batch.name} />
            </Field>
            <Field label="Due">
              <input name="due" type="date" defaultValue={batch.due ?? ""} />
            </Field>
          </Form>
        </Dialog>
      )}
      {reassigned && (
        <Reassign
          project={project.id}
          batch={batch.id}
          person={reassigned}
          onDone={onReassigned}
          onClose={() => setReassigned(undefined)}
        />
      )}
    </section>
  );
}
