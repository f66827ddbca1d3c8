import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../api/queries";
import type { AgreementReport, Estimate, Project } from "../api/types";
import { capital, count, decimal } from "../format";
import { kindOf } from "../kinds/registry";
import { Figure } from "../ui/Figure";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { type Breakdown, Breakdowns, ROWS_AT_FIRST } from "./Breakdowns";
import { allCategoriesOf, coarseNameOf } from "./coarseName";
import { Details } from "./Details";
import { ErrorRates } from "./ErrorRates";
import { Estimated, interval } from "./figures";
import { Filters, type Question } from "./Filters";
import { CommonestConfusions, Matrix } from "./Matrix";
import { Measures } from "./Measures";

const POLL_MS = 10_000;

function Headlines({ project, report }: { project: Project; report: AgreementReport }): VNode {
  const { scores, positive_or_not } = report.overall;
  const { noun, arePages } = kindOf(project).items;
  const allCategories = allCategoriesOf(project, report);
  const figures: [string, Estimate | null | undefined][] = [
    [scores.span_f1 ? "Kappa on tokens" : `Kappa, ${allCategories}`, scores.cohen],
    [`Kappa, ${coarseNameOf(project)}`, positive_or_not?.cohen],
    ["Span F1, exact", scores.span_f1],
  ];
  return (
    <dl class="figures">
      <Figure
        name={`${capital(noun)}s compared`}
        value={count(scores.pages)}
        note={
          arePages
            ? `${count(report.random_sample.scores.pages)} in the random sample`
            : "each judged independently by two or more people"
        }
      />
      {figures.map(
        ([name, found]) =>
          found && (
            <Figure
              key={name}
              name={name}
              value={decimal(found.value, 3)}
              note={found.undefined || [found.band, interval(found)].filter(Boolean).join("; ")}
            />
          ),
      )}
    </dl>
  );
}

export function AgreementTab({ project }: { project: Project }): VNode {
  const [query, setQuery] = useState<Question>({ people: [], labels: [], merge: false });
  const [by, setBy] = useState<Breakdown>("Label");
  const [allRows, setAllRows] = useState(false);
  // Each book's intervals take time to compute. Asking for one more than is shown reveals whether there are others.
  const asked = allRows ? query : { ...query, books: ROWS_AT_FIRST + 1 };
  const params = { path: { project_id: project.id }, query: asked };
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/agreement/", { params, pollMs: POLL_MS }),
    placeholderData: keepPreviousData,
  });
  const Confusion = kindOf(project).agreement.listsConfusions ? CommonestConfusions : Matrix;
  // The last report stays, dimmed, while the answer to a new question loads.
  return (
    <Loaded from={found}>
      {(report) => (
        <>
          {report.everyone.length > 1 && (
            <Filters project={project} report={report} question={query} onChange={setQuery} />
          )}
          <div class="report" aria-busy={found.isPlaceholderData}>
            {report.error_rates.length > 0 && <ErrorRates rates={report.error_rates} />}
            {report.overall.scores.pages ? (
              <>
                <Headlines project={project} report={report} />
                <Measures project={project} report={report} />
                {report.details && (
                  <Details
                    scores={report.details}
                    shareName="Observed agreement"
                    unit="book"
                    share={(observed) => <Estimated of={observed} />}
                    f1={({ f1 }) => <Estimated of={f1} />}
                  />
                )}
                <Breakdowns
                  project={project}
                  report={report}
                  by={by}
                  onChange={(next) => {
                    setBy(next);
                    setAllRows(false);
                  }}
                  onShowAll={allRows ? undefined : () => setAllRows(true)}
                />
                {report.confusion.length > 0 && <Confusion project={project} report={report} question={query} />}
              </>
            ) : (
              <Empty title="No page has two answers yet">
                <p>
                  Agreement appears once two people have labelled the same page, each without seeing the other’s answer.
                  To arrange that, make a batch with some overlap.
                </p>
              </Empty>
            )}
            {report.helped > 0 && (
              <p class="notice warning">
                Of the answers compared, {count(report.helped)} had suggestions on screen, which raises agreement.
              </p>
            )}
            {report.left_out.length > 0 && (
              <section class="card narrow">
                <h2>Left out</h2>
                <Table
                  rows={report.left_out}
                  columns={[
                    { heading: "What, and why", cell: ({ what }) => what },
                    { heading: "Count", cell: (each) => count(each.count) },
                  ]}
                />
              </section>
            )}
          </div>
        </>
      )}
    </Loaded>
  );
}
