import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call, inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Project, Schemas } from "../api/types";
import { Form, Percent } from "../ui/forms";
import { Loaded } from "../ui/states";

const PLAN = "/api/projects/{project_id}/sources/plan/";
const LARGEST_PERCENT = 90;
const POLL_MS = 10_000;

interface Props {
  project: Project;
  field: "disagreement_share" | "withheld_share";
  label: string;
  hint: (shares: Schemas["SharesInfo"]) => string;
  submit: string;
}

/** One of the project's shares of pages, which only its admins can change. */
export function ShareForm({ project, field, label, hint, submit }: Props): VNode {
  const plan = useQuery(
    apiQuery(PLAN, { ...inProject(project.id), pollMs: (shares) => (shares.disagreement_share ? POLL_MS : 0) }),
  );
  async function save(share: number): Promise<void> {
    await call(api.PATCH(PLAN, { ...inProject(project.id), body: { [field]: share } }));
    refresh();
  }
  return (
    <Loaded from={plan}>
      {(shares) => {
        const value = Number((100 * shares[field]).toFixed(4));
        if (project.my_role !== "admin") return <p class="muted">{`${label}: ${value}%.`}</p>;
        return (
          <div class="share-form">
            <Form submit={submit} done="Saved." onSubmit={({ number }) => save(number(field) / 100)}>
              <Percent label={label} name={field} value={value} most={LARGEST_PERCENT} hint={hint(shares)} />
            </Form>
          </div>
        );
      }}
    </Loaded>
  );
}
