import type { VNode } from "preact";
import { api, call, inProject } from "../../api/client";
import { Field, Form } from "../../ui/forms";

interface Props {
  submit: string;
  done?: string;
  onSubmit: (perQuery: number) => Promise<void>;
}

/** Asks how many pairs of results a preference project should get. */
export function PairsForm({ submit, done, onSubmit }: Props): VNode {
  return (
    <Form submit={submit} done={done} onSubmit={({ number }) => onSubmit(number("pairs"))}>
      <Field
        label="Pairs for each query, in all"
        hint="They are drawn from the results that someone has called relevant."
      >
        <input class="short" name="pairs" type="number" required min={1} max={100} defaultValue={10} />
      </Field>
    </Form>
  );
}

export const addPairs = (project: number, per_query: number): Promise<{ added: number }> =>
  call(api.POST("/api/projects/{project_id}/pairs/", { ...inProject(project), body: { per_query } }));
