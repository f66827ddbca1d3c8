import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { asFile } from "../../api/asFile";
import { api, call, inProject } from "../../api/client";
import { refresh } from "../../api/queryClient";
import type { Schemas, SearchState } from "../../api/types";
import { count, plural } from "../../format";
import { ImportPreview, type Preview } from "../../search/ImportPreview";
import { FEEDBACK, SourceField } from "../../search/MethodFields";
import { type Method, useSearchState } from "../../search/searchParams";
import { Download } from "../../ui/Download";
import { ActionButton, Choice, Field, Form, type FormValues } from "../../ui/forms";
import { Loaded, Loading } from "../../ui/states";
import { Switch } from "../../ui/Switch";
import { Table } from "../../ui/Table";
import type { PoolProps } from "./Queries";

const FIRST_CHOICE = ["fusion", "expansion", "likelihood", "bm25"];

function Depth(): VNode {
  return (
    <Field label="Results to judge, for each query" hint="With 0, the run is scored but adds nothing to judge.">
      <input class="short" name="depth" type="number" required min={0} max={100} defaultValue={10} />
    </Field>
  );
}

function methodsFrom({ texts, checked, optional }: FormValues): Method[] {
  const settings = checked("all")
    ? FEEDBACK.documents.flatMap((documents) => FEEDBACK.terms.map((terms) => ({ documents, terms })))
    : [{}];
  const sources = [...new Set([null, optional("source")])];
  return texts("ranker").flatMap((name): Method[] => {
    const ranker = name as Method["ranker"];
    return ranker === "expansion"
      ? sources.flatMap((source) => settings.map((each) => ({ ranker, source, ...each })))
      : [{ ranker }];
  });
}

function OwnRankers({ project, state }: PoolProps & { state: SearchState }): VNode {
  async function pool(values: FormValues): Promise<void> {
    const body = { methods: methodsFrom(values), depth: values.number("depth") };
    if (!body.methods.length) throw new Error("Choose at least one ranker.");
    await call(api.POST("/api/projects/{project_id}/pool/", { ...inProject(project.id), body }));
    refresh();
  }
  const reading = state.sentence_model_installed && state.encoded < state.documents;
  return (
    <Form submit="Pool their results" onSubmit={pool}>
      {(state.unsearched > 0 || reading) && (
        <p class="notice">The collection is still being read. Pooling will wait for what its rankers need.</p>
      )}
      <fieldset class="columns rankers" aria-label="Rankers">
        {state.rankers.map(({ name, title, lack }) => (
          <label key={name + lack} class="choice" title={lack}>
            <input
              type="checkbox"
              name="ranker"
              value={name}
              disabled={Boolean(lack)}
              defaultChecked={!lack && FIRST_CHOICE.includes(name)}
            />
            {title} <small>{lack ? "not set up" : !title.toLowerCase().includes(name) && name}</small>
          </label>
        ))}
      </fieldset>
      <Choice name="all">Expansion in all nine of the thesis’s settings</Choice>
      <SourceField state={state} none="This collection alone" />
      <Depth />
    </Form>
  );
}

function UploadedRun({ project }: PoolProps): VNode {
  const [outcome, setOutcome] = useState({ round: 0, words: "" });
  const [preview, setPreview] = useState<Preview>();
  function send(file: File, depth: number, dry_run: boolean): Promise<Schemas["Added"]> {
    const params = { path: { project_id: project.id }, query: { depth, dry_run } };
    return call(api.POST("/api/projects/{project_id}/runs/", { params, ...asFile(file) }));
  }
  async function upload(file: File, depth: number): Promise<void> {
    const { added, notes } = await send(file, depth, false);
    setOutcome({ round: outcome.round + 1, words: [`Runs added: ${added}.`, ...notes].join(" ") });
    refresh();
  }
  async function showPreview(values: FormValues): Promise<void> {
    const file = values.file("file");
    const depth = values.number("depth");
    setOutcome({ ...outcome, words: "" });
    const { added, notes } = await send(file, depth, true);
    setPreview({
      file: file.name,
      headline: `It holds ${plural(added, "run")}.`,
      details: notes,
      submit: "Upload and pool",
      confirm: () => upload(file, depth),
    });
  }
  const documents = `api/collections/${project.collections[0]}/search/documents.jsonl${project.whole_pages ? "?unit=pages" : ""}`;
  return (
    <>
      <Form submit="Preview" done={outcome.words} onSubmit={showPreview}>
        <p>
          Run your own ranker on the <Download path={documents}>documents</Download> and{" "}
          <Download path={`api/projects/${project.id}/export/queries.csv`}>queries</Download>, and keep their ids.
        </p>
        <Field key={outcome.round} label="TREC run" hint="Lines of: query Q0 document rank score tag">
          <input type="file" name="file" required />
        </Field>
        <Depth />
      </Form>
      {preview && <ImportPreview preview={preview} onClose={() => setPreview(undefined)} />}
    </>
  );
}

export function AddRuns(props: PoolProps): VNode {
  const [from, setFrom] = useState<"own" | "file">("own");
  const state = useSearchState(props.project.collections[0]!, props.project.whole_pages ? "pages" : "poems");
  return (
    <section class="card">
      <div class="row spread">
        <h2>Pool results</h2>
        <Switch
          name="Results come from"
          options={[
            ["own", "Rankers"],
            ["file", "A TREC run"],
          ]}
          value={from}
          onChange={setFrom}
        />
      </div>
      {from === "file" ? (
        <UploadedRun {...props} />
      ) : (
        <Loaded from={state}>
          {(found) =>
            found.ready ? <OwnRankers {...props} state={found} /> : <Loading what="Indexing the collection" />
          }
        </Loaded>
      )}
    </section>
  );
}

export function RunTable({ project, pool }: PoolProps): VNode {
  async function remove(run_id: number, name: string): Promise<void> {
    if (!confirm(`Remove the run ${name}? What it brought to the pool stays there. This cannot be undone.`)) return;
    await call(
      api.DELETE("/api/projects/{project_id}/runs/{run_id}/", { params: { path: { project_id: project.id, run_id } } }),
    );
    refresh();
  }
  return (
    <section class="card wide-table" aria-label="Runs">
      <h2>Runs</h2>
      <Table
        rows={pool.runs}
        columns={[
          {
            heading: "Run, as a TREC file",
            cell: ({ id, name, uploaded }) => (
              <>
                <Download path={`api/projects/${project.id}/runs/${id}/`}>{name}</Download>{" "}
                {uploaded && <span class="tag">uploaded</span>}
              </>
            ),
          },
          {
            heading: "Queries with results",
            cell: ({ queries }) => `${count(queries)} of ${count(pool.queries.length)}`,
          },
          { heading: "Pooled to", cell: ({ depth }) => depth },
          project.my_role === "admin" && {
            heading: "",
            cell: ({ id, name }) => (
              <ActionButton key={id} onClick={() => remove(id, name)}>
                Remove
              </ActionButton>
            ),
          },
        ]}
      />
    </section>
  );
}
