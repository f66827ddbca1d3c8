import type { VNode } from "preact";
import type { AgreementReport, Project, Scores } from "../api/types";
import { capital, count, plural } from "../format";
import { kindOf } from "../kinds/registry";
import { Table } from "../ui/Table";
import { allCategoriesOf, coarseNameOf } from "./coarseName";
import { Estimated } from "./figures";

type Measure = Exclude<keyof Scores, "pages" | "items" | "resampled_by">;

const MEASURES: [Measure, string, string][] = [
  ["span_f1", "Span F1, exact", "same edges and label"],
  ["overlap_f1", "Span F1, overlapping", "same label, any overlap"],
  ["cohen", "Cohen’s κ", "averaged over pairs of people, weighted by the work they share"],
  ["fleiss", "Fleiss’ κ", "everyone at once"],
  ["alpha", "Krippendorff’s α", "for unordered categories"],
  ["observed", "Observed agreement", "with no allowance for chance"],
  ["ac1", "Gwet’s AC1", "stays high when a label is rare"],
];

export function Measures({ project, report }: { project: Project; report: AgreementReport }): VNode {
  const { overall, random_sample: random } = report;
  const { groupNoun, arePages } = kindOf(project).items;
  const { unit } = kindOf(project).agreement;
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
          column(ofSpans ? "All pages" : capital(allCategoriesOf(project, report)), overall.scores),
          column(capital(coarseNameOf(project)), overall.positive_or_not),
          arePages && column("Random sample", random.scores),
          arePages && column(`Random, ${coarseNameOf(project)}`, random.positive_or_not),
        ]}
      />
      <small>
        These figures use each person’s last answer before they had any feedback.{" "}
        {overall.scores.cohen.no_interval
          ? `There are no intervals: ${overall.scores.cohen.no_interval}.`
          : `The 95% intervals come from resampling, one whole ${groupNoun} at a time. A figure that rests on fewer than ten has no interval.`}
        {ofSpans && ` All measures except F1 compare ${count(overall.scores.items)} tokens, each tagged B, I or O.`}
        {unit && ` All measures compare ${plural(overall.scores.items, unit)}.`}
        {arePages && !random.scores.pages && " No page of the random sample has two answers."}
      </small>
    </section>
  );
}
