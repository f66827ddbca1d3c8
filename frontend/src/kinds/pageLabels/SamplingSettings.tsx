import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../../api/client";
import { apiQuery } from "../../api/queries";
import type { Plan } from "../../api/types";
import { percent } from "../../format";
import type { TabProps } from "../../project/tabs";
import { Field, Form } from "../../ui/forms";
import { Loaded } from "../../ui/states";
import { STRATEGIES } from "./strategies";

function SamplingForm({ project, plan }: { project: number; plan: Plan }): VNode {
  const [weights, setWeights] = useState(plan.weights);
  const total = Object.values(weights).reduce((sum, weight) => sum + weight, 0);
  return (
    <Form
      submit="Save the mix"
      done="Saved. The queue is being drawn afresh."
      onSubmit={({ text, number, checked }) => {
        const body = {
          weights,
          terms: text("terms"),
          unseen_books_only: checked("unseen"),
          retrain_every: number("every"),
        };
        return call(api.PATCH("/api/projects/{project_id}/sampling/", { ...inProject(project), body }));
      }}
    >
      <table>
        <thead>
          <tr>
            <th>Strategy</th>
            <th class="number">Weight</th>
            <th class="number">Share</th>
          </tr>
        </thead>
        <tbody>
          {Object.entries(STRATEGIES).map(([key, { name, about }]) => (
            <tr key={key}>
              <th scope="row">
                {name} <small class="below">{about}</small>
              </th>
              <td class="number">
                <input
                  class="short"
                  type="number"
                  min={0}
                  max={1000}
                  step="any"
                  aria-label={`Weight of ${name}`}
                  defaultValue={plan.weights[key] ?? 0}
                  onInput={(event) => setWeights({ ...weights, [key]: Number(event.currentTarget.value) })}
                />
              </td>
              <td class="number">{total ? percent((weights[key] ?? 0) / total) : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div class="columns">
        <Field label="Terms to match" hint="Other forms match too: “poem” also finds “poems”.">
          <input name="terms" required maxLength={500} defaultValue={plan.terms} />
        </Field>
        <Field label="Answers between trainings" hint="The gap grows as the project does.">
          <input name="every" type="number" required min={1} max={100000} defaultValue={plan.retrain_every} />
        </Field>
      </div>
      <label class="choice">
        <input type="checkbox" name="unseen" defaultChecked={plan.unseen_books_only} />
        The model draws only from books that nobody has seen
      </label>
    </Form>
  );
}

export function SamplingSettings({ project }: TabProps): VNode {
  const plan = useQuery(apiQuery("/api/projects/{project_id}/sampling/", inProject(project.id)));
  return (
    <section class="card">
      <h2>Choosing pages</h2>
      <Loaded from={plan}>{(loaded) => <SamplingForm project={project.id} plan={loaded} />}</Loaded>
    </section>
  );
}
