import type { VNode } from "preact";
import type { AgreementReport, Project, Scores } from "../api/types";
import { capital, count } from "../format";
import { isJudging } from "../judging/kinds";
import { Table } from "../ui/Table";
import { Estimated } from "./figures";
import { coarsely } from "./words";

type Measure = Exclude<keyof Scores, "pages" | "items" | "resampled_by">;

const MEASURES: [Measure, string, string][] = [
  ["span_f1", "Span F1, exact", "same edges and label"],
  ["overlap_f1", "Span F1, overlapping", "same label, any overlap"],
  ["cohen", "Cohen’s κ", "mean over pairs, by how much each shares"],
  ["fleiss", "Fleiss’ κ", "everyone at once"],
  ["alpha", "Krippendorff’s α", "nominal"],
  ["observed", "Observed agreement", "with no allowance for chance"],
  ["ac1", "Gwet’s AC1", "stays high when a label is rare"],
];

export function Measures({ project, report }: { project: Project; report: AgreementReport }): VNode {
  const { overall, random_sample: random } = report;
  const judging = isJudging(project);
  const groups = judging ? "queries" : "books";
  const ofSpans = overall.scores.span_f1 !== null;
  const column = (heading: string, scores: Scores | null) =>
    Boolean(scores?.pages) && {
      heading,
      cell: ([measure]: (typeof MEASURES)[number]) => <Estimated of={scores![measure]} />,
    };
  return (
    <section class="card" aria-label="Overall">
      <h2>Overall</h2>
      <Table
        rows={MEASURES.filter(([measure]) => overall.scores[measure])}
        columns={[
          {
            heading: "Measure",
            cell: ([, name, about]) => (
              <>
                {name} <small class="below">{about}</small>
              </>
            ),
          },
          column(ofSpans ? "All pages" : "All labels", overall.scores),
          column(capital(coarsely(project)), overall.positive_or_not),
          !judging && column("Random sample", random.scores),
          !judging && column(`Random, ${coarsely(project)}`, random.positive_or_not),
        ]}
      />
      <small>
        Each person’s last answer before any feedback counts.{" "}
        {overall.scores.cohen.no_interval
          ? `There are no intervals: ${overall.scores.cohen.no_interval}.`
          : `The 95% intervals come from resampling ${groups}; a figure that rests on fewer than ten has none.`}
        {ofSpans && ` All but F1 are of ${count(overall.scores.items)} tokens, each tagged B, I or O.`}
        {!judging && !random.scores.pages && " No page of the random sample has two answers."}
      </small>
    </section>
  );
}
