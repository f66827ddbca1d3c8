import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call, inProject } from "../../../api/client";
import { apiQuery } from "../../../api/queries";
import { siteUrl } from "../../../paths";
import type { TabProps } from "../../../project/tabs";
import { Field, Form, type FormValues, Percent } from "../../../ui/forms";
import { Select } from "../../../ui/Select";
import { Loaded } from "../../../ui/states";
import { recipeName } from "./wording";

const ROUTE = "/api/projects/{project_id}/entities/plan/";

export function EntitySettings({ project }: TabProps): VNode {
  const found = useQuery(apiQuery(ROUTE, inProject(project.id)));
  function save({ text, number }: FormValues): Promise<unknown> {
    const body = {
      recipe: text("recipe"),
      uncertain_share: number("uncertain") / 100,
      retrain_every: number("every"),
    };
    return call(api.PATCH(ROUTE, { ...inProject(project.id), body }));
  }
  return (
    <section class="card">
      <h2>Model</h2>
      <Loaded from={found}>
        {(plan) => (
          <Form submit="Save these settings" done="Saved." onSubmit={save}>
            <Field
              label="Kind of model"
              hint="Fast suits a small machine, and large is the most accurate. Foley’s LSTM is far weaker, but needs no download."
            >
              <Select
                name="recipe"
                options={[...new Set([...plan.recipes, plan.recipe])].map((each) => [each, recipeName(each)])}
                initial={plan.recipe}
              />
            </Field>
            <div class="columns">
              <Field label="Answers between trainings" hint="The gap grows as the project does.">
                <input name="every" type="number" required min={1} max={100000} defaultValue={plan.retrain_every} />
              </Field>
              <Percent
                label="Pages drawn by uncertainty"
                name="uncertain"
                value={Math.round(plan.uncertain_share * 1000) / 10}
                hint="The others are random."
              />
            </div>
            <small>
              What annotators are offered is set under{" "}
              <a href={siteUrl(`projects/${project.id}/suggestions`)}>Label › Suggestions</a>.
            </small>
          </Form>
        )}
      </Loaded>
    </section>
  );
}
