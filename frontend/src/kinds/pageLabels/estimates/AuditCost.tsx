import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../../../api/client";
import { problemOf } from "../../../api/errors";
import { apiQuery } from "../../../api/queries";
import { refresh } from "../../../api/queryClient";
import type { Audit, Project, Schemas } from "../../../api/types";
import { PeopleChoice } from "../../../batches/PeopleChoice";
import { count, plural } from "../../../format";
import { Field, Form } from "../../../ui/forms";
import { Problem } from "../../../ui/states";
import { Switch } from "../../../ui/Switch";

type Aim = NonNullable<Audit["aim"]>;

const FIRST_FIGURE = { share: 1, completeness: 90 };
const ROUNDS = ["One", "Two", "Three", "Four", "Five"];

function Price({ price, fresh }: { price: Schemas["Price"]; fresh: boolean }): VNode {
  const { still_needed: needed, with_no_finder: atRandom, looks } = price;
  if (needed === null) {
    return (
      <>
        So many pages are skipped or unsettled that no number of labels would reach this goal. Have those decided, or
        choose a looser goal.
      </>
    );
  }
  const noun = fresh ? "page" : "more page";
  return (
    <>
      <b>{needed ? `About ${plural(needed, noun)} to label` : "No more pages are needed"}</b>, if the model is as good
      as it seems. {fresh && atRandom && `Plain random sampling would take about ${count(atRandom)}. `}
      {fresh && looks.length > 1 && `The rounds would end after ${looks.map(count).join(", then ")} pages. `}
      {(price.pages ?? 0) > price.limit && `That is over an audit’s limit of ${count(price.limit)}.`}
    </>
  );
}

/** How many labels a goal needs. Before the audit has started, an admin can also start it. */
export function AuditCost({ project, audit }: { project: Project; audit: Audit }): VNode {
  const fresh = audit.aim === null;
  const first: Aim = fresh ? "share" : "completeness";
  const [{ aim, points, looks }, setGoal] = useState({ aim: first, points: FIRST_FIGURE[first], looks: 1 });
  const path = { project_id: project.id, audit_id: audit.id };
  const query = { aim, figure: points / 100, looks };
  const pricing = useQuery({
    ...apiQuery("/api/projects/{project_id}/audits/{audit_id}/price/", {
      params: { path, query },
      dependsOn: audit.looks_done,
    }),
    enabled: points > 0,
  });
  const price = pricing.data;
  const error = points > 0 ? problemOf(pricing) : "Give a number above 0, and up to 100.";
  const fields = (
    <>
      <Switch<Aim>
        name="Goal"
        options={[
          ["share", "How much there is"],
          ["completeness", "How complete the finds are"],
        ]}
        value={aim}
        onChange={(chosen) => setGoal({ aim: chosen, points: FIRST_FIGURE[chosen], looks })}
      />
      <div class="columns">
        <Field label={aim === "share" ? "To within, percentage points each way" : "At least, %"}>
          <input
            key={aim}
            type="number"
            required
            min={0.01}
            max={100}
            step="any"
            defaultValue={FIRST_FIGURE[aim]}
            onInput={({ currentTarget: input }) =>
              setGoal({ aim, points: input.validity.valid ? input.valueAsNumber : 0, looks })
            }
          />
        </Field>
        {fresh && (
          <Field
            label="Rounds"
            hint="You see the result after each round, and can stop early. Each extra round widens the intervals."
          >
            <select onChange={(event) => setGoal({ aim, points, looks: event.currentTarget.selectedIndex + 1 })}>
              {ROUNDS.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </Field>
        )}
      </div>
      <Problem message={error} />
      {!error && (
        <p class="plain-words" role="status" aria-label="Price">
          {price ? <Price price={price} fresh={fresh} /> : "Working out how many pages it needs…"}
        </p>
      )}
    </>
  );
  if (!fresh || project.my_role !== "admin") return <div class="form">{fields}</div>;
  const discard = (): Promise<void> =>
    call(api.DELETE("/api/projects/{project_id}/audits/{audit_id}/", { params: { path } }));
  const start = (people: number[]): Promise<void> =>
    call(
      api.POST("/api/projects/{project_id}/audits/{audit_id}/start/", { params: { path }, body: { ...query, people } }),
    );
  return (
    <Form
      submit="Start the audit"
      onCancel={() => void discard().finally(refresh)}
      onSubmit={({ numbers }) => start(numbers("people")).then(refresh)}
    >
      {fields}
      <PeopleChoice project={project.id} legend="Who labels it" chosen={() => true} />
    </Form>
  );
}
