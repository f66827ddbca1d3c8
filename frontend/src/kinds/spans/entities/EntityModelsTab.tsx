import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../../../api/client";
import { apiQuery } from "../../../api/queries";
import { refresh } from "../../../api/queryClient";
import type { EntityLearning, EntityModel, Project } from "../../../api/types";
import { count, labelName, measured, plural, when } from "../../../format";
import { Download } from "../../../ui/Download";
import { ActionButton } from "../../../ui/forms";
import { isUnderWay } from "../../../ui/JobLine";
import { Loaded } from "../../../ui/states";
import { Table } from "../../../ui/Table";
import { Curve } from "../../shared/Curve";
import { ProjectJobs } from "../../shared/ProjectJobs";
import { LikelyErrorList } from "./LikelyErrors";
import { recipeName } from "./wording";

const POLL_MS = 2000;
const FIRST_LISTED = 6;

interface Props {
  project: Project;
  learning: EntityLearning;
}

function origin({ pages, language, encoder }: EntityModel): string {
  const learned = `It learned from ${plural(pages, "page")}${language && ` in ${language}`}`;
  return encoder ? `${learned}, starting from ${encoder}.` : `${learned}.`;
}

function Training({ project, learning }: Props): VNode {
  const { models, in_use, plan, jobs, answers_until_training: due } = learning;
  const model = models.find(({ number }) => number === in_use);
  const training = jobs.some((job) => job.kind === "retrain_entities" && isUnderWay(job));
  const retrain = (): Promise<void> =>
    call(api.POST("/api/projects/{project_id}/entities/models/", inProject(project.id))).then(refresh);
  return (
    <section class="card" aria-label="Training">
      <div class="heading">
        <h2>{model ? `Model ${model.number} is in use` : "No model is in use"}</h2>
        {project.my_role === "admin" && plan.recipe !== "none" && !training && (
          <ActionButton onClick={retrain}>{models.length ? "Retrain now" : "Train now"}</ActionButton>
        )}
      </div>
      <p class="muted">
        {model && `${origin(model)} `}
        {plan.recipe === "none"
          ? "Training is turned off. An admin can choose a kind of model under Set up › Settings."
          : `A model suggests spans, and chooses pages that it is unsure of. ${
              due && !training ? `The next is trained after ${plural(due, "more answer")}.` : ""
            }`}
      </p>
      <ProjectJobs project={project} jobs={jobs} />
    </section>
  );
}

function Scores({ project, model }: { project: Project; model: EntityModel }): VNode {
  const isRegion = (id: number): boolean => project.labels.some((label) => label.id === id && label.region);
  return (
    <section class="card" aria-label="Scores by label">
      <h2>
        Model {model.number} by label{" "}
        {model.f1 !== null && (
          <small>
            F1 {measured(model.f1)} in all, on {plural(model.test_pages, "page")} of{" "}
            {plural(model.test_books, "test book")}
          </small>
        )}
      </h2>
      {model.f1 === null ? (
        <p class="muted">
          It has no score on test books. Once three books have labels, some are set aside to test each model.
        </p>
      ) : (
        <Table
          rows={model.labels}
          columns={[
            {
              heading: "Label",
              cell: ({ label }) => (
                <>
                  {labelName(label, project.labels)} {isRegion(label) && <small>by lines</small>}
                </>
              ),
            },
            { heading: "Labelled", cell: ({ gold }) => count(gold) },
            { heading: "Precision", cell: (row) => measured(row.predicted ? row.precision : null) },
            { heading: "Recall", cell: (row) => measured(row.gold ? row.recall : null) },
            { heading: "F1", cell: ({ f1 }) => measured(f1) },
          ]}
        />
      )}
    </section>
  );
}

function LearningCurve({ models }: { models: EntityModel[] }): VNode {
  const points = models.flatMap(({ words, f1 }): [number, number][] => (f1 === null ? [] : [[words, f1]])).reverse();
  return (
    <section class="card">
      <h2>
        Learning curve{" "}
        {points.length > 0 && <small>The curve can dip, because new test pages are added as you label.</small>}
      </h2>
      {points.length ? (
        <Curve across="Words trained on" lines={[{ name: "F1", points }]} />
      ) : (
        <p class="muted">The curve appears once a model has been tested.</p>
      )}
    </section>
  );
}

function Versions({ project, learning, onChoose }: Props & { onChoose: (number: number) => void }): VNode {
  const [all, setAll] = useState(false);
  const { models, in_use } = learning;
  function stateTag({ number, accepted }: EntityModel): VNode {
    if (number === in_use) return <span class="tag done">in use</span>;
    return <span class={accepted ? "tag" : "tag queued"}>{accepted ? "earlier" : "worse: not used"}</span>;
  }
  return (
    <section class="card" aria-label="Versions">
      <h2>
        Versions{" "}
        <small>
          A new model replaces the one in use only if it scores at least as well on the dev books. The test books play
          no part in that choice.
        </small>
      </h2>
      <Table
        rows={all ? models : models.slice(0, FIRST_LISTED)}
        columns={[
          {
            heading: "Version",
            cell: ({ number, created_at }) => (
              <>
                <button class="link" title="Show its scores by label" onClick={() => onChoose(number)}>
                  Model {number}
                </button>
                <small class="below">{when(created_at)}</small>
              </>
            ),
          },
          { heading: "State", words: true, cell: stateTag },
          {
            heading: "Kind",
            words: true,
            cell: ({ recipe, warm_from }) => (
              <>
                {recipeName(recipe)}{" "}
                <small class="below">{warm_from ? `continues model ${warm_from}` : "from scratch"}</small>
              </>
            ),
          },
          { heading: "Pages", cell: ({ pages }) => count(pages) },
          { heading: "F1, test", cell: ({ f1 }) => measured(f1) },
          { heading: "F1, dev", cell: ({ dev_f1 }) => measured(dev_f1) },
          { heading: "Dev F1 to beat", cell: ({ rival_f1 }) => measured(rival_f1) },
          {
            heading: "",
            cell: ({ number, downloadable }) =>
              downloadable && (
                <Download path={`api/projects/${project.id}/entities/models/${number}/download/`}>Download</Download>
              ),
          },
        ]}
      />
      <div class="row spread">
        <small>
          A downloaded model works on files: <code>scansion tag_ner MODEL.zip TEXTS --out TAGGED</code>
        </small>
        {!all && models.length > FIRST_LISTED && <button onClick={() => setAll(true)}>Show older</button>}
      </div>
    </section>
  );
}

export function EntityModelsTab({ project }: { project: Project }): VNode {
  const [chosen, setChosen] = useState<number>();
  const found = useQuery(
    apiQuery("/api/projects/{project_id}/entities/models/", { ...inProject(project.id), pollMs: POLL_MS }),
  );
  return (
    <Loaded from={found}>
      {(learning) => {
        const { models, in_use } = learning;
        const model = models.find(({ number }) => number === (chosen ?? in_use)) ?? models[0];
        return (
          <>
            <Training project={project} learning={learning} />
            {model && (
              <>
                <div class="columns level">
                  <Scores project={project} model={model} />
                  <LearningCurve models={models} />
                </div>
                <Versions project={project} learning={learning} onChoose={setChosen} />
              </>
            )}
            <LikelyErrorList project={project} />
          </>
        );
      }}
    </Loaded>
  );
}
