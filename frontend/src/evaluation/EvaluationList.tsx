import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { count, when } from "../format";
import { siteUrl } from "../paths";
import { Dialog } from "../ui/Dialog";
import { Field, Form, type FormValues } from "../ui/forms";
import { Shell } from "../ui/Shell";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/Table";

export function EvaluationList(): VNode {
  const found = useQuery(apiQuery("/api/evaluations/"));
  const [naming, setNaming] = useState(false);
  const { route } = useLocation();
  async function create({ text }: FormValues): Promise<void> {
    const { id } = await call(api.POST("/api/evaluations/", { body: { name: text("name") } }));
    route(siteUrl(`evaluations/${id}`));
  }
  return (
    <Shell title="Evaluations">
      <header class="heading">
        <h1>Evaluations</h1>
        <button class="primary" onClick={() => setNaming(true)}>
          New evaluation
        </button>
      </header>
      <Loaded from={found}>
        {(evaluations) =>
          evaluations.length ? (
            <section class="card">
              <Table
                rows={evaluations}
                columns={[
                  {
                    heading: "Name",
                    cell: ({ id, name }) => (
                      <a dir="auto" href={siteUrl(`evaluations/${id}`)}>
                        {name}
                      </a>
                    ),
                  },
                  { heading: "Made by", words: true, cell: ({ owner, created_at }) => `${owner}, ${when(created_at)}` },
                  { heading: "Gold standards", cell: ({ golds }) => count(golds) },
                  { heading: "Runs", cell: ({ runs }) => count(runs) },
                ]}
              />
            </section>
          ) : (
            <Empty title="No evaluations yet">
              <p>
                A tagger’s score depends on whose gold standard is used. An evaluation scores several taggers against
                several gold standards, and shows why the scores differ.
              </p>
            </Empty>
          )
        }
      </Loaded>
      {naming && (
        <Dialog title="New evaluation" onClose={() => setNaming(false)}>
          <Form submit="Create" onSubmit={create}>
            <Field label="Name" hint="Only you and the site’s admins will see it.">
              <input name="name" required maxLength={120} dir="auto" autocomplete="off" />
            </Field>
          </Form>
        </Dialog>
      )}
    </Shell>
  );
}
