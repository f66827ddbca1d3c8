import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call, inProject } from "../../../api/client";
import { apiQuery } from "../../../api/queries";
import type { TabProps } from "../../../project/tabs";
import { Choice, Field, Form, type FormValues, Percent } from "../../../ui/forms";
import { Loaded } from "../../../ui/states";
import { recipeName } from "./wording";

const ROUTE = "/api/projects/{project_id}/entities/plan/";

export function EntitySettings({ project }: TabProps): VNode {
  const found = useQuery(apiQuery(ROUTE, inProject(project.id)));
  function save({ text, number, checked }: FormValues): Promise<unknown> {
    const body = {
      recipe: text("recipe"),
      ready_tagger: text("tagger"),
      suggest: checked("suggest"),
      suggest_on_overlap: checked("overlap"),
      uncertain_share: number("uncertain") / 100,
      retrain_every: number("every"),
    };
    return call(api.PATCH(ROUTE, { ...inProject(project.id), body }));
  }
  const options = (offered: string[], chosen: string, name: (value: string) => string): VNode[] =>
    [...new Set([...offered, chosen])].map((value) => (
      <option key={value} value={value} selected={value === chosen}>
        {name(value)}
      </option>
    ));
  return (
    <section class="card">
      <h2>Model and suggestions</h2>
      <Loaded from={found}>
        {(plan) => (
          <Form submit="Save these settings" done="Saved." onSubmit={save}>
            <Field
              label="Kind of model"
              hint="Fast suits a small machine, and large is the most accurate. Foley’s LSTM is far weaker, but needs no download."
            >
              <select name="recipe">{options(plan.recipes, plan.recipe, recipeName)}</select>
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
            <Choice name="suggest" defaultChecked={plan.suggest}>
              Suggest spans to annotators
            </Choice>
            <Choice name="overlap" defaultChecked={plan.suggest_on_overlap}>
              On overlapped pages too{" "}
              <small class="below">People who see the same suggestions agree more than they would alone.</small>
            </Choice>
            <Field
              label="Ready tagger"
              hint="A model that is already trained. It makes suggestions from the first page, for labels whose names match its own."
            >
              <select name="tagger">
                {options(["", ...plan.ready_taggers], plan.ready_tagger, (name) => name || "None")}
              </select>
            </Field>
          </Form>
        )}
      </Loaded>
    </section>
  );
}
