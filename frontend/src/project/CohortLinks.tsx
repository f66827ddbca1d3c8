import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Project, Schemas } from "../api/types";
import { count, plural, when } from "../format";
import { kindOf } from "../kinds/registry";
import { siteUrl } from "../paths";
import { Dialog } from "../ui/Dialog";
import { ActionButton, Choice, Field, Form, type FormValues, Secret } from "../ui/forms";
import { QueryProblem } from "../ui/states";

type Cohort = Schemas["CohortInfo"];

const MOST_PLACES = 2000;
const DAY_MS = 24 * 3600 * 1000;
const POLL_MS = 10_000;

const pathOf = (project: Project, cohort: Cohort) => ({ path: { project_id: project.id, cohort_id: cohort.id } });

/** What newcomers would miss, as the project is set up now. */
function Gaps({ project }: { project: Project }): VNode {
  const batches = useQuery(apiQuery("/api/projects/{project_id}/batches/", inProject(project.id))).data;
  const lacksPractice = batches && !batches.some((batch) => batch.for_newcomers && batch.state !== "closed");
  const tab = (name: string): string => siteUrl(`projects/${project.id}/${name}`);
  return (
    <>
      {!project.guidelines_version && (
        <small>
          There are no <a href={tab("guidelines")}>guidelines</a> for them to read yet.
        </small>
      )}
      {lacksPractice && (
        <small>
          They will get no practice, since no <a href={tab("batches")}>practice batch</a> is open to newcomers.
        </small>
      )}
      {project.batches_only && (
        <p class="notice warning">This project gives out only batches, so they will wait until you put them in one.</p>
      )}
    </>
  );
}

function NewCohortLink({ project, onClose }: { project: Project; onClose: () => void }): VNode {
  const [paid, setPaid] = useState(false);
  const [made, setMade] = useState<Schemas["CohortLink"]>();
  const { noun } = kindOf(project).items;
  async function make({ text, number, optional }: FormValues): Promise<void> {
    const body = {
      name: text("name"),
      places: number("places"),
      expires_at: new Date(Date.now() + number("days") * DAY_MS).toISOString(),
      quota: optional("quota"),
      shared_code: text("shared_code"),
    };
    setMade(await call(api.POST("/api/projects/{project_id}/cohorts/", { ...inProject(project.id), body })));
    refresh();
  }
  if (made) {
    return (
      <Dialog title={made.name} onClose={onClose}>
        <Secret label={`Link for up to ${plural(made.places, "annotator")}`} value={made.link} />
        {made.quota !== null && (
          <p class="muted">
            The worker’s id is read from <code>PROLIFIC_PID</code>, <code>workerId</code> or <code>worker</code> in the
            address. If none is there, they are asked for it.
          </p>
        )}
      </Dialog>
    );
  }
  return (
    <Dialog title="A link for many people" onClose={onClose}>
      <Form submit="Make the link" onSubmit={make}>
        <Field label="Name" hint="Only admins see it.">
          <input name="name" required maxLength={120} placeholder="Autumn seminar" />
        </Field>
        <div class="columns level">
          <Field label="Places">
            <input name="places" type="number" required min={1} max={MOST_PLACES} defaultValue={30} />
          </Field>
          <Field label="Days until it expires">
            <input name="days" type="number" required min={1} max={365} defaultValue={7} />
          </Field>
        </div>
        <Choice checked={paid} onChange={(event) => setPaid(event.currentTarget.checked)}>
          They are paid workers, who join with an id and no password
        </Choice>
        {paid && (
          <>
            <Field label={`Give a completion code after this many ${noun}s`} hint="Skips and practice do not count.">
              <input name="quota" type="number" required min={1} max={10_000} defaultValue={20} />
            </Field>
            <Field
              label="One code for all"
              hint="Paste your Prolific study’s code. If it is empty, each gets their own."
            >
              <input name="shared_code" maxLength={100} autocomplete="off" />
            </Field>
          </>
        )}
        <Gaps project={project} />
      </Form>
    </Dialog>
  );
}

function Places({ project, cohort, onClose }: { project: Project; cohort: Cohort; onClose: () => void }): VNode {
  async function save({ number }: FormValues): Promise<void> {
    const request = { params: pathOf(project, cohort), body: { places: number("places") } };
    await call(api.PATCH("/api/projects/{project_id}/cohorts/{cohort_id}/", request)).finally(refresh);
    onClose();
  }
  return (
    <Dialog title={cohort.name} onClose={onClose}>
      <Form submit="Save" onSubmit={save}>
        <Field label="Places" hint="A place stays taken if its person leaves or is removed.">
          <input name="places" type="number" required min={1} max={MOST_PLACES} defaultValue={cohort.places} />
        </Field>
      </Form>
    </Dialog>
  );
}

function CohortLine({ project, cohort }: { project: Project; cohort: Cohort }): VNode {
  const [editing, setEditing] = useState(false);
  async function withdraw(): Promise<void> {
    if (!confirm(`Withdraw the link of “${cohort.name}” for good? Those who have joined go on.`)) return;
    const params = pathOf(project, cohort);
    await call(api.DELETE("/api/projects/{project_id}/cohorts/{cohort_id}/", { params })).finally(refresh);
  }
  return (
    <li class="stack cohort">
      <small>
        <b>
          <bdi>{cohort.name}</bdi>
        </b>
        <br />
        {count(cohort.joined)} of {plural(cohort.places, "place")} taken
        {cohort.quota !== null && `, code after ${plural(cohort.quota, kindOf(project).items.noun)}`},{" "}
        {cohort.expires_at ? `until ${when(cohort.expires_at)}` : "closed"}
      </small>
      {cohort.expires_at && (
        <div class="row">
          <button onClick={() => setEditing(true)}>Places</button>
          <ActionButton onClick={withdraw}>Withdraw</ActionButton>
        </div>
      )}
      {editing && <Places project={project} cohort={cohort} onClose={() => setEditing(false)} />}
    </li>
  );
}

export function CohortLinks({ project }: { project: Project }): VNode {
  const cohorts = useQuery(
    apiQuery("/api/projects/{project_id}/cohorts/", { ...inProject(project.id), pollMs: POLL_MS }),
  );
  const [making, setMaking] = useState(false);
  return (
    <section class="card">
      <h2>Invite a class or a crowd</h2>
      <p class="muted">Many people join by one link, as annotators. They read the guidelines and practise first.</p>
      <div class="row">
        <button onClick={() => setMaking(true)}>New link for many</button>
      </div>
      <QueryProblem of={cohorts} />
      <ul class="stack">
        {cohorts.data?.map((cohort) => (
          <CohortLine key={cohort.id} project={project} cohort={cohort} />
        ))}
      </ul>
      {making && <NewCohortLink project={project} onClose={() => setMaking(false)} />}
    </section>
  );
}
