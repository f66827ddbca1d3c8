import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import type { BatchPlan, NewBatch as Request, Project } from "../api/types";
import { count, duration, plural } from "../format";
import { searchOf } from "../search/searchParams";
import { ActionButton, Field, Form, type FormValues } from "../ui/forms";
import { Switch } from "../ui/Switch";
import { Table } from "../ui/Table";
import { Thumbnail } from "../ui/Thumbnail";
import { BatchFields, batchFrom, type Source } from "./BatchFields";

const SOURCES: [Source, string][] = [
  ["mix", "Sampling mix"],
  ["filter", "Filter"],
  ["list", "List"],
  ["practice", "Practice"],
];

function Plan({ plan }: { plan: BatchPlan }): VNode {
  const inCommon = plan.pairs.map(({ pages }) => pages);
  return (
    <>
      <p>
        <b>{plural(plan.pages, "page")}</b>
        {plan.overlapped > 0 && `, ${count(plan.overlapped)} of them for several people`}.
      </p>
      {plan.notes.map((note) => (
        <p key={note} class="notice warning">
          {note}
        </p>
      ))}
      {plan.people.length > 0 && (
        <Table
          rows={plan.people}
          columns={[
            { heading: "Person", cell: ({ name }) => name },
            { heading: "Pages", cell: ({ pages }) => count(pages) },
            plan.overlapped > 0 && { heading: "Shared", cell: ({ shared }) => count(shared) },
            plan.people.some((each) => each.known_answers) && {
              heading: "Known",
              cell: (each) => `+${count(each.known_answers)}`,
            },
            plan.people.some((each) => each.seconds) && {
              heading: "About",
              cell: ({ seconds }) => (seconds ? duration(seconds) : "–"),
            },
          ]}
        />
      )}
      {plan.pairs.length > 1 && (
        <small>
          {plan.pairs.length} pairs of people have pages in common:{" "}
          {[...new Set([Math.min(...inCommon), Math.max(...inCommon)])].join(" to ")} each.
        </small>
      )}
      {plan.first_pages.length > 0 && (
        <div class="first-pages">
          {plan.first_pages.map((page) => (
            <Thumbnail key={page.id} image={page.image} />
          ))}
        </div>
      )}
    </>
  );
}

export function NewBatch({ project, number, onDone }: { project: Project; number: number; onDone: () => void }): VNode {
  const asked = useLocation().query;
  const sources: [Source, string][] = asked.collection
    ? [["search", asked.q ? `Search: ${asked.q.slice(0, 30)}` : "Search"], ...SOURCES]
    : SOURCES;
  const [source, setSource] = useState(sources[0]![0]);
  const [planned, setPlanned] = useState<{ body: Request; plan: BatchPlan }>();
  const here = inProject(project.id);
  async function showPlan(values: FormValues): Promise<void> {
    const body = batchFrom(source, values);
    if (source === "search") {
      const query = { ...searchOf(asked), project: project.id, results: values.number("pages") };
      const params = { path: { collection_id: Number(asked.collection) }, query };
      body.page_ids = (await call(api.GET("/api/collections/{collection_id}/search/pages/", { params }))).page_ids;
      body.search = asked.q ?? "more like one result";
    }
    setPlanned({ body, plan: await call(api.POST("/api/projects/{project_id}/batches/plan/", { ...here, body })) });
  }
  function changeSource(chosen: Source): void {
    setSource(chosen);
    setPlanned(undefined);
  }
  return (
    <div class="columns uneven">
      <section class="card" onInput={() => setPlanned(undefined)}>
        <h2>New batch</h2>
        <Form submit="Show the plan" onSubmit={showPlan} onCancel={onDone}>
          <Field label="Name">
            <input name="name" required maxLength={120} autocomplete="off" defaultValue={`Batch ${number}`} />
          </Field>
          <Switch name="Pages come from" options={sources} value={source} onChange={changeSource} />
          <BatchFields project={project} source={source} />
        </Form>
      </section>
      <section class="card pinned" aria-label="The plan">
        <h2>The plan</h2>
        {planned ? (
          <>
            <Plan plan={planned.plan} />
            <div class="row">
              <ActionButton
                primary
                onClick={() =>
                  call(api.POST("/api/projects/{project_id}/batches/", { ...here, body: planned.body })).then(onDone)
                }
              >
                Start the batch
              </ActionButton>
            </div>
          </>
        ) : (
          <p class="muted">Who gets what is shown here, before anything starts.</p>
        )}
      </section>
    </div>
  );
}
