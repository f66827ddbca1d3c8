import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { CaseLink } from "../../adjudication/CaseLink";
import { api, call, inProject } from "../../api/client";
import { apiQuery } from "../../api/queries";
import { ONLY_WHEN_ASKED, refresh } from "../../api/queryClient";
import type { Learning, Project } from "../../api/types";
import { PeopleChoice } from "../../batches/PeopleChoice";
import { count, measured, percent, plural, when } from "../../format";
import { Dialog } from "../../ui/Dialog";
import { Download } from "../../ui/Download";
import { Field, Form, type FormValues } from "../../ui/forms";
import { HiddenAnswers } from "../../ui/HiddenAnswers";
import { Pager } from "../../ui/Pager";
import { Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { FindPoemsAgain } from "../shared/learning";

const POLL_MS = 5000;

interface Props {
  project: Project;
  learning: Learning;
}

function Versions({ project, learning: { models, hunts_poetry, held_out_books, starters_books } }: Props): VNode {
  return (
    <section class="card" aria-label="Models">
      <div class="heading">
        <h2>Latest models</h2>
        {hunts_poetry && models[0] && <FindPoemsAgain project={project} model={models[0].number} />}
      </div>
      <p class="muted">
        {hunts_poetry
          ? "The project begins with a ready-made poetry finder, the starter, and improves it with your labels."
          : `A model learns what ${project.target} looks like on the page, once both kinds of page are labelled.`}
      </p>
      {models.length > 0 && (
        <p class="muted">
          AUC says how well a model ranks pages, and F1 how well it sorts them; 1 is the best. Each training book is
          scored by a model that did not learn from it. With fewer than a hundred labelled pages, the scores say little.
        </p>
      )}
      {models.length > 0 && (
        <Table
          rows={models}
          columns={[
            {
              heading: "Version",
              cell: ({ number, created_at }) => (
                <>
                  Model {number} <small class="below">{when(created_at)}</small>
                </>
              ),
            },
            { heading: "Pages learned", cell: ({ pages }) => count(pages) },
            { heading: "AUC, training books", cell: ({ curve }) => measured(curve.at(-1)?.auc) },
            { heading: "F1, training books", cell: ({ curve }) => measured(curve.at(-1)?.f1) },
            held_out_books > 0 && {
              heading: "AUC, held-out books",
              cell: ({ generalization }) => measured(generalization?.auc),
            },
            held_out_books > 0 && {
              heading: "F1, held-out books",
              cell: ({ generalization }) => measured(generalization?.f1),
            },
            {
              heading: "",
              cell: ({ number }) => (
                <Download path={`api/projects/${project.id}/models/${number}/download/`}>Download</Download>
              ),
            },
          ]}
        />
      )}
      {hunts_poetry && models[0] && starters_books > 0 && (
        <p class="muted">
          The starter has learned from {plural(starters_books, "book")} of this project, so their pages are left out of
          these figures.
        </p>
      )}
      {models[0] && models[0].reprinted > 0 && (
        <p class="muted">
          Left out of these figures, since a training page of another book has the same poem:{" "}
          {plural(models[0].reprinted, "labelled page")}.
        </p>
      )}
      {hunts_poetry && models[0] && (
        <small>
          A downloaded model works on files: <code>scansion find_poetry BOOKS --out pages.jsonl --model FILE</code>
        </small>
      )}
    </section>
  );
}

function HeldOut({ project, learning }: Props): VNode {
  const [choosing, setChoosing] = useState(false);
  async function holdOut({ number, numbers }: FormValues): Promise<void> {
    const body = { books: number("books"), pages_per_book: number("pages"), people: numbers("people") };
    await call(api.POST("/api/projects/{project_id}/held-out/", { ...inProject(project.id), body }));
    setChoosing(false);
    refresh();
  }
  const books = learning.held_out_books;
  return (
    <section class="card listing" aria-label="New books">
      <div class="stack">
        <h2>Test on new books</h2>
        <p class="muted">
          {books
            ? `Held out: ${plural(books, "book")}. No model learns from their labels, and releases put them in the dev or test split.`
            : "Once three books have labels, some are held out to test each model. You can also hold out books that nobody has seen, and have their pages labelled."}
        </p>
      </div>
      {project.my_role === "admin" && <button onClick={() => setChoosing(true)}>Hold out books…</button>}
      {choosing && (
        <Dialog title="Hold out new books" onClose={() => setChoosing(false)}>
          <Form submit="Hold them out, and start a batch" onSubmit={holdOut}>
            <div class="columns">
              <Field label="Books" hint="Chosen at random, and held out for good.">
                <input name="books" type="number" required min={1} max={1000} defaultValue={5} />
              </Field>
              <Field label="Pages from each" hint="Up to half are pages where poems were found.">
                <input name="pages" type="number" required min={1} max={10} defaultValue={4} />
              </Field>
            </div>
            <PeopleChoice project={project.id} legend="Who labels them" chosen={() => true} />
          </Form>
        </Dialog>
      )}
    </section>
  );
}

function LikelyErrors({ project, model }: { project: Project; model: number | undefined }): VNode {
  const [offset, setOffset] = useState(0);
  const [blind, setBlind] = useState(true);
  const params = { path: { project_id: project.id }, query: { offset, blind } };
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/doubts/", { params, dependsOn: model }),
    meta: ONLY_WHEN_ASKED,
  });
  return (
    <section class="card" aria-label="Likely errors">
      <h2>
        Likely errors{" "}
        <small>
          A model that was not trained on their books disagrees with these labels. Once you decide a page, it leaves the
          list.
        </small>
      </h2>
      <Loaded from={found}>
        {({ doubts, total, hidden, model: checkedBy }) => (
          <>
            <HiddenAnswers count={hidden} noun="likely error" onShow={() => setBlind(false)} />
            {!total && !hidden && (
              <p class="muted">
                {checkedBy
                  ? "The model finds no likely errors."
                  : "Likely errors appear once a model has been tested on books that it was not trained on."}
              </p>
            )}
            <ul class="entries">
              {doubts.map(({ page, positive, score }) => (
                <CaseLink key={page.id} project={project} page={page} about={{ back: "model" }}>
                  <small>
                    Labelled {positive ? "with" : "without"} {project.target}; the model gives it {percent(score)}.
                  </small>
                </CaseLink>
              ))}
            </ul>
            <Pager offset={offset} total={total} onChange={setOffset} />
          </>
        )}
      </Loaded>
    </section>
  );
}

export function ModelTab({ project }: { project: Project }): VNode {
  const found = useQuery(
    apiQuery("/api/projects/{project_id}/learning/", { ...inProject(project.id), pollMs: POLL_MS }),
  );
  return (
    <Loaded from={found}>
      {(learning) => (
        <>
          <Versions project={project} learning={learning} />
          <HeldOut project={project} learning={learning} />
          <LikelyErrors project={project} model={learning.models[0]?.number} />
        </>
      )}
    </Loaded>
  );
}
