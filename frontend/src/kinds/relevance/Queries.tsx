import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { asFile } from "../../api/asFile";
import { api, call } from "../../api/client";
import { refresh } from "../../api/queryClient";
import type { Pool, Project, Schemas } from "../../api/types";
import { count, measured, plural } from "../../format";
import { EncodingField } from "../../library/EncodingField";
import { ImportPreview, type Preview } from "../../search/ImportPreview";
import { ActionButton, Field, Form, type FormValues } from "../../ui/forms";
import { Table } from "../../ui/Table";

export interface PoolProps {
  project: Project;
  pool: Pool;
}

export function AddQueries({ project }: PoolProps): VNode {
  const [outcome, setOutcome] = useState({ round: 0, words: "" });
  const [preview, setPreview] = useState<Preview>();
  function send(content: File | string, dry_run: boolean, encoding: string): Promise<Schemas["Added"]> {
    const params = { path: { project_id: project.id }, query: { dry_run, encoding } };
    return call(api.POST("/api/projects/{project_id}/queries/", { params, ...asFile(content) }));
  }
  async function add(content: File | string, encoding = ""): Promise<void> {
    const { added, notes } = await send(content, false, encoding);
    setOutcome({ round: outcome.round + 1, words: [`Added: ${count(added)}.`, ...notes].join(" ") });
    refresh();
  }
  async function submit(values: FormValues): Promise<void> {
    const file = values.file("file");
    const typed = values.text("typed");
    if (!file.name) return add(typed);
    if (typed.trim()) throw new Error("Type queries or choose a file, but not both.");
    setOutcome({ ...outcome, words: "" });
    const encoding = values.text("encoding");
    const { added, notes } = await send(file, true, encoding);
    const headline = `New queries: ${count(added)}.`;
    const confirm = (): Promise<void> => add(file, encoding);
    setPreview({ file: file.name, headline, details: notes, submit: "Import the queries", confirm });
  }
  return (
    <section class="card">
      <h2>Add queries</h2>
      <Form submit="Add the queries" done={outcome.words} onSubmit={submit}>
        <Field
          key={`typed ${outcome.round}`}
          label="One on each line"
          hint="Query | description | category. Until a query is judged, giving it again changes its description."
        >
          <textarea
            name="typed"
            rows={4}
            dir="auto"
            placeholder={
              "sorrow | Is this poem about grief, or deeply sad? | mood\nwedding | Could it be read at a wedding? | event"
            }
          />
        </Field>
        <Field
          key={`file ${outcome.round}`}
          label="Or from a file"
          hint="TREC topics, or a table with the columns query and, if you wish, id, description and category."
        >
          <input type="file" name="file" />
        </Field>
        <EncodingField />
      </Form>
      {preview && <ImportPreview preview={preview} onClose={() => setPreview(undefined)} />}
    </section>
  );
}

export function QueryTable({ project, pool }: PoolProps): VNode {
  async function remove({ id, text, pooled }: Pool["all_queries"]): Promise<void> {
    const results = pooled ? `, its ${plural(pooled, "result")} in the pool` : "";
    const ranked = pool.runs.length ? " and every run’s results for it" : "";
    if (!confirm(`Remove the query “${text}”${results}${ranked}? This cannot be undone.`)) return;
    const params = { path: { project_id: project.id, query_id: id } };
    await call(api.DELETE("/api/projects/{project_id}/queries/{query_id}/", { params }));
    refresh();
  }
  return (
    <section class="card wide-table" aria-label="Queries" tabIndex={0}>
      <h2>
        Queries <small>{plural(pool.all_queries.pooled, "result")} in the pool</small>
      </h2>
      <Table
        rows={[...pool.queries, pool.all_queries]}
        columns={[
          {
            heading: "Query",
            cell: ({ id, text, category, description }) => (
              <div class="query">
                <b dir="auto">{id ? text : "All"}</b> {category && <span class="tag">{category}</span>}
                <small class="below" dir="auto">
                  {description}
                </small>
              </div>
            ),
          },
          { heading: "Id", cell: ({ key }) => key },
          { heading: "Judged", cell: ({ judged, pooled }) => `${count(judged)} of ${count(pooled)}` },
          {
            heading: "Relevant",
            cell: (row) =>
              row.judged ? [...new Set([row.relevant_to_all, row.relevant_to_any])].map(count).join("–") : "–",
          },
          { heading: "Not poetry", cell: (row) => (row.judged ? count(row.not_poetry) : "–") },
          { heading: "Judged twice", cell: ({ compared }) => count(compared) },
          { heading: "Agreement", cell: ({ agreement }) => measured(agreement) },
          { heading: "Merged", cell: ({ merged_agreement }) => measured(merged_agreement) },
          project.my_role === "admin" && {
            heading: "",
            cell: (row) =>
              row.id > 0 &&
              !row.judged && (
                <ActionButton key={row.id} onClick={() => remove(row)}>
                  Remove
                </ActionButton>
              ),
          },
        ]}
      />
      <small>
        “Relevant” is a range: from the results that everyone called relevant to those that anyone did. “Agreement” is
        how often two people, working independently, gave the same grade. “Merged” counts maybe and definitely as one
        grade.
      </small>
    </section>
  );
}
