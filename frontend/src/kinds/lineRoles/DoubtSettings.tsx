import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call, inProject } from "../../api/client";
import { apiQuery } from "../../api/queries";
import type { Plan } from "../../api/types";
import type { TabProps } from "../../project/tabs";
import { Field, Form, type FormValues } from "../../ui/forms";
import { Loaded } from "../../ui/states";

/** Of the plan's strategies, this kind has only these two. */
function doubtfulPercent({ weights: { uncertain = 0, random = 0 } }: Plan): number {
  return uncertain && Math.round((100 * uncertain) / (uncertain + random));
}

export function DoubtSettings({ project }: TabProps): VNode {
  const plan = useQuery(apiQuery("/api/projects/{project_id}/sampling/", inProject(project.id)));
  function save({ number }: FormValues): Promise<unknown> {
    const weights = { uncertain: number("doubtful"), random: 100 - number("doubtful") };
    const body = { weights, retrain_every: number("every") };
    return call(api.PATCH("/api/projects/{project_id}/sampling/", { ...inProject(project.id), body }));
  }
  return (
    <section class="card">
      <h2>Choosing pages</h2>
      <Loaded from={plan}>
        {(loaded) => (
          <Form submit="Save the mix" done="Saved. The queue is being drawn afresh." onSubmit={save}>
            <div class="columns">
              <Field
                label="Doubtful pages, in per cent"
                hint="Those where the finder is least sure where poems begin and end. The others are drawn at random."
              >
                <input
                  name="doubtful"
                  type="number"
                  required
                  min={0}
                  max={100}
                  defaultValue={doubtfulPercent(loaded)}
                />
              </Field>
              <Field label="Answers between trainings" hint="The gap grows as the project does.">
                <input name="every" type="number" required min={1} max={100000} defaultValue={loaded.retrain_every} />
              </Field>
            </div>
          </Form>
        )}
      </Loaded>
    </section>
  );
}
