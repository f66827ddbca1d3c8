import type { VNode } from "preact";
import { api, call, inProject } from "../../api/client";
import type { Learning, Project } from "../../api/types";
import { decimal, plural } from "../../format";
import { ActionButton } from "../../ui/forms";
import { Curve } from "../shared/Curve";
import { strategyName } from "./strategies";

interface Props {
  project: Project;
  learning: Learning;
}

/** The server's reason may start with the strategy that had nothing to offer. */
export function Fallbacks({ learning: { fallbacks } }: { learning: Learning }): VNode | null {
  if (!fallbacks.length) return null;
  const draws = fallbacks.reduce((sum, each) => sum + each.draws, 0);
  const standIns = [...new Set(fallbacks.flatMap((each) => each.drawn_instead))].map(strategyName);
  return (
    <details>
      <summary>
        <small>
          {plural(draws, "recent draw")} fell back to {standIns.join(", ").toLowerCase()}
        </small>
      </summary>
      {fallbacks.map(({ reason }) => (
        <small key={reason} class="below">
          {reason.replace(/^\w+(?=:)/, strategyName)}.
        </small>
      ))}
    </details>
  );
}

export function ModelCard({ project, learning }: Props): VNode {
  const model = learning.models[0];
  const score = model?.curve.at(-1);
  const due = learning.answers_until_training;
  const retrain = (): Promise<unknown> => call(api.POST("/api/projects/{project_id}/retrain/", inProject(project.id)));
  return (
    <section class="card">
      <h2>Learning curve</h2>
      {model ? (
        <p>
          <b>Model {model.number}</b> learned from {plural(model.pages, "page")} of {plural(model.books, "book")}.{" "}
          {score && `Tested on books that it had not seen: AUC ${decimal(score.auc, 3)}, F1 ${decimal(score.f1, 3)}.`}
        </p>
      ) : (
        <p class="muted">
          {learning.hunts_poetry
            ? "The starter poetry finder chooses pages until there are labels to learn from."
            : `There is no model until pages both with and without ${project.target} are labelled.`}
        </p>
      )}
      {model && score && (
        <Curve
          across="Pages trained on"
          lines={[
            { name: "AUC", points: model.curve.map(({ pages, auc }) => [pages, auc]) },
            { name: "F1", points: model.curve.map(({ pages, f1 }) => [pages, f1]) },
          ]}
        />
      )}
      {model && !score && (
        <p class="muted">
          A model is tested on books and poems that it has not seen. For a curve, label both kinds of page in more
          books.
        </p>
      )}
      <div class="row spread">
        <small>{due ? `Next training after ${plural(due, "more answer")}.` : "Training is due."}</small>
        {project.my_role === "admin" && <ActionButton onClick={retrain}>Retrain now</ActionButton>}
      </div>
    </section>
  );
}
