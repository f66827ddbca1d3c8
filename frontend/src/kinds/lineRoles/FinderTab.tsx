import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call, inProject } from "../../api/client";
import { apiQuery } from "../../api/queries";
import { refresh } from "../../api/queryClient";
import type { Learning, Project, Schemas } from "../../api/types";
import { count, measured, plural, when } from "../../format";
import type { TabProps } from "../../project/tabs";
import { Download } from "../../ui/Download";
import { ActionButton } from "../../ui/forms";
import { Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/Table";
import { FindPoemsAgain, JobsCard, WorkerWarnings } from "../shared/learning";

const POLL_MS = 5000;

type Model = Learning["models"][number];

function scoreColumn(heading: string, figure: keyof Schemas["RoleScores"]): Column<Model> {
  return {
    heading,
    cell: ({ role_test: test }) => (
      <>
        {measured(test?.model[figure])}
        {test && <small class="below">starter {measured(test.starter[figure])}</small>}
      </>
    ),
  };
}

function Models({ project, models }: { project: Project; models: Model[] }): VNode {
  const tested = models.some(({ role_test }) => role_test);
  return (
    <>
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
          tested && { heading: "Pages tested", cell: ({ role_test }) => count(role_test?.pages ?? 0) },
          tested && scoreColumn("F1, first lines", "first_lines"),
          tested && scoreColumn("F1, titles", "titles"),
          tested && scoreColumn("F1, verse", "verse"),
          tested && scoreColumn("Lines right", "lines_right"),
          {
            heading: "",
            cell: ({ number }) => (
              <Download path={`api/projects/${project.id}/models/${number}/download/`}>Download</Download>
            ),
          },
        ]}
      />
      <p class="muted">
        {tested
          ? "The scores are on held-out books, which no model learns from. Their pages include the doubtful and the corrected ones, so use the scores to compare finders, and not as the accuracy over the library."
          : "There are no scores yet. Once three books have roles, some are held out to test each model."}
      </p>
      <small>
        A downloaded model works on files: <code>scansion find_poetry BOOKS --out pages.jsonl --model FILE</code>
      </small>
    </>
  );
}

function Finders({ project, learning }: { project: Project; learning: Learning }): VNode {
  const { models, answers_until_training: due } = learning;
  async function retrain(): Promise<void> {
    await call(api.POST("/api/projects/{project_id}/retrain/", inProject(project.id)));
    refresh();
  }
  return (
    <section class="card" aria-label="Models">
      <div class="heading">
        <h2>Latest models</h2>
        {models[0] && <FindPoemsAgain project={project} model={models[0].number} />}
      </div>
      <p class="muted">
        Each model is the ready-made poetry finder, the starter, adapted to the roles that are settled here and to the
        corrections that were made in the poem editor. Suggestions change only once the poems are found again with it.
      </p>
      {models.length > 0 ? <Models project={project} models={models} /> : <p>No model has been trained yet.</p>}
      <div class="row spread">
        <small>{due ? `Next training after ${plural(due, "more answer")}.` : "Training is due."}</small>
        {project.my_role === "admin" && <ActionButton onClick={retrain}>Retrain now</ActionButton>}
      </div>
    </section>
  );
}

export function FinderTab({ project }: TabProps): VNode {
  const found = useQuery(
    apiQuery("/api/projects/{project_id}/learning/", { ...inProject(project.id), pollMs: POLL_MS }),
  );
  return (
    <Loaded from={found}>
      {(learning) => (
        <>
          <WorkerWarnings learning={learning} />
          <Finders project={project} learning={learning} />
          <JobsCard learning={learning} />
        </>
      )}
    </Loaded>
  );
}
