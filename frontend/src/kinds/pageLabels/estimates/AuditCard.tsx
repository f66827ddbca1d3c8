import type { VNode } from "preact";
import { api, call } from "../../../api/client";
import { refresh } from "../../../api/queryClient";
import type { Audit, Project } from "../../../api/types";
import { PeopleChoice } from "../../../batches/PeopleChoice";
import { count, decimal, plural, when } from "../../../format";
import { siteUrl } from "../../../paths";
import { Figure } from "../../../ui/Figure";
import { Form } from "../../../ui/forms";
import { Table } from "../../../ui/Table";
import { AuditCost } from "./AuditCost";
import { IntervalFigures } from "./IntervalFigures";
import { atLeast, goalName, modelName, pagesIn, range } from "./wording";

interface Props {
  project: Project;
  audit: Audit;
}

function Changes({ audit }: Props): VNode {
  return (
    <>
      {!audit.same_question && (
        <p class="notice">
          The project’s positive labels have changed. This audit counts those that it was prepared with:{" "}
          {audit.positive_labels.join(", ") || "none is left"}.
        </p>
      )}
      {audit.pages_gone > 0 && (
        <p class="notice">
          The figures leave out {plural(audit.pages_gone, "page")} that left the project after this audit was prepared.
        </p>
      )}
    </>
  );
}

const targetOf = ({ project, audit }: Props): string => (audit.same_question ? project.target : "those labels");

function Results(props: Props): VNode | null {
  const { audit } = props;
  const target = targetOf(props);
  const { findings } = audit;
  if (!findings) return null;
  const { prevalence, precision, recall, completeness, missed } = findings;
  return (
    <>
      <IntervalFigures target={target} of={findings}>
        <Figure
          name="Finds complete"
          value={`≥ ${atLeast(completeness)}`}
          note={`at most ${plural(missed, "page")} missed`}
        />
      </IntervalFigures>
      <p class="plain-words">
        With 95% confidence, {pagesIn(prevalence, audit.pages)} of the {plural(audit.pages, "page")} have {target}.{" "}
        {precision && `Of those that the model flags, ${range(precision)} really do. `}
        {recall && `It flags ${range(recall)} of all that do. `}
        What it flags and what people have labelled come to at least {atLeast(completeness)} of the pages with {target}.
      </p>
      {audit.undecided > 0 && (
        <p class="notice warning">
          Skipped or unsettled: {plural(audit.undecided, "page")}. The figures must allow for either answer on each,
          which makes the intervals much wider. Offer skipped pages again under Overview, and settle the others under
          Adjudication.
        </p>
      )}
    </>
  );
}

function NextRound({ project, audit }: Props): VNode {
  const { looks, looks_done: done, waiting, batch, goal_met } = audit;
  const params = { path: { project_id: project.id, audit_id: audit.id } };
  const assign = (people: number[]): Promise<void> =>
    call(api.POST("/api/projects/{project_id}/audits/{audit_id}/looks/", { params, body: { people } })).then(refresh);
  const next = waiting || (looks[done] ?? 0) - (looks[done - 1] ?? 0);
  const round = `Round  ${done + 1} of ${looks.length}`;
  if (batch) {
    return (
      <p class="notice" role="status">
        <span>
          {round} waits for {plural(waiting, "page")}. Its figures come when all are answered. A page that was already
          in another batch stays there.
        </span>
        <a href={siteUrl(`projects/${project.id}/batches`)}>{batch}</a>
      </p>
    );
  }
  function outcome(): string {
    if (goal_met) return "The goal is met, so you can stop.";
    if (waiting) return `${round} lacks ${plural(waiting, "page")}, and its batch has been closed.`;
    if (done < looks.length) return "The goal is not met yet.";
    return "The goal was not met, and no planned round is left. A new audit will build on these labels. Report both audits, since each has its own 5% risk of being wrong.";
  }
  return (
    <>
      <p class={goal_met ? "notice good" : "notice warning"} role="status">
        {outcome()}
      </p>
      {done < looks.length && !goal_met && audit.same_question && project.my_role === "admin" && (
        <Form submit={`Assign ${plural(next, "more page")}`} onSubmit={({ numbers }) => assign(numbers("people"))}>
          <PeopleChoice project={project.id} legend={`${round}: who labels it`} chosen={() => true} />
        </Form>
      )}
    </>
  );
}

export function AuditCard(props: Props): VNode {
  const { project, audit } = props;
  const started = audit.aim !== null;
  return (
    <section class="card" aria-label={started ? "Audit" : "New audit"}>
      <h2>
        {started ? `Audit for ${goalName(audit)}` : "Plan the audit"}{" "}
        <small>
          of {modelName(audit.model)}, frozen {when(audit.created_at)}
        </small>
      </h2>
      <Changes {...props} />
      {started ? (
        <>
          <Results {...props} />
          <NextRound {...props} />
        </>
      ) : (
        <AuditCost project={project} audit={audit} />
      )}
      {audit.findings && (
        <details>
          <summary>What another goal would cost</summary>
          <AuditCost project={project} audit={audit} />
        </details>
      )}
      <details>
        <summary>The strata</summary>
        <Table
          rows={audit.strata}
          columns={[
            { heading: "Score", cell: (each) => `${decimal(each.scores_from)} to ${decimal(each.scores_to)}` },
            { heading: "Pages", cell: (each) => count(each.pages) },
            started && { heading: "Audited", cell: (each) => count(each.audited) },
            started && { heading: `With ${targetOf(props)}`, cell: (each) => count(each.positive) },
            started && { heading: "Skipped", cell: (each) => count(each.skipped) },
            started && { heading: "Unsettled", cell: (each) => count(each.unsettled) },
          ]}
        />
        <small>Labelled beforehand, and counted exactly: {plural(audit.labelled_before, "page")}.</small>
      </details>
    </section>
  );
}
