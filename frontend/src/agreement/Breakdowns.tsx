import type { VNode } from "preact";
import type { AgreementReport, Project, Scores } from "../api/types";
import { capital, count, day } from "../format";
import { kindOf } from "../kinds/registry";
import { Switch } from "../ui/Switch";
import { Table } from "../ui/Table";
import { coarseNameOf } from "./coarseName";
import { Estimated, IntervalBar } from "./figures";

export const ROWS_AT_FIRST = 30;
const FEWEST_FOR_A_BAND = 10;

interface Row {
  name: string;
  note?: string;
  scores: Scores;
  positive_or_not?: Scores | null;
}

const BREAKDOWNS = {
  Pair: ({ pairs }) => pairs.map((pair) => ({ ...pair, name: `${pair.first} and ${pair.second}` })),
  Label: ({ labels }) =>
    labels.map((label) => ({
      ...label,
      note: Object.entries(label.uses)
        .map(([who, uses]) => `${who}: ${count(uses)}`)
        .join(", "),
    })),
  Book: ({ books }) => books,
  Time: ({ periods, period }) =>
    periods.map((each) => ({ ...each, name: (period === "day" ? "" : `The ${period} from `) + day(each.name) })),
} satisfies Record<string, (report: AgreementReport) => Row[]>;

export type Breakdown = keyof typeof BREAKDOWNS;

export function Breakdowns(props: {
  project: Project;
  report: AgreementReport;
  by: Breakdown;
  onChange: (by: Breakdown) => void;
  onShowAll?: () => void;
}): VNode {
  const { project, report } = props;
  const offered = (Object.keys(BREAKDOWNS) as Breakdown[]).filter((each) => each !== "Label" || report.labels.length);
  const by = offered.includes(props.by) ? props.by : "Pair";
  const { noun, groupNoun } = kindOf(project).items;
  const named = (each: Breakdown): string => (each === "Book" ? capital(groupNoun) : each);
  const rows: Row[] = BREAKDOWNS[by](report);
  const ofSpans = report.overall.scores.span_f1 !== null;
  const brief = (heading: string, measure: "span_f1" | "overlap_f1" | "observed" | "ac1" | "alpha") => ({
    heading,
    cell: ({ scores }: Row) => <Estimated of={scores[measure]} brief />,
  });
  return (
    <section class="card" aria-label="In detail">
      <div class="row spread">
        <h2>By {named(by).toLowerCase()}</h2>
        <Switch
          name="Break down by"
          options={offered.map((each) => [each, named(each)])}
          value={by}
          onChange={props.onChange}
        />
      </div>
      <Table
        rows={props.onShowAll ? rows.slice(0, ROWS_AT_FIRST) : rows}
        columns={[
          {
            heading: named(by),
            cell: ({ name, note }) => (
              <>
                <bdi>{name}</bdi> <small class="below">{note}</small>
              </>
            ),
          },
          by !== "Label" && { heading: `${capital(noun)}s`, cell: ({ scores }) => count(scores.pages) },
          {
            heading: ofSpans ? "Token κ" : "Cohen’s κ",
            cell: ({ scores }) => (
              <Estimated
                of={scores.cohen}
                brief={scores.cohen.value === null || (!ofSpans && scores.pages < FEWEST_FOR_A_BAND)}
              />
            ),
          },
          { heading: "", cell: ({ scores }) => <IntervalBar of={scores.cohen} /> },
          Boolean(report.overall.positive_or_not) &&
            by !== "Label" && {
              heading: `κ, ${coarseNameOf(project)}`,
              cell: (row) => <Estimated of={row.positive_or_not?.cohen} brief />,
            },
          ofSpans && brief("F1, exact", "span_f1"),
          ofSpans && brief("F1, overlapping", "overlap_f1"),
          brief("α", "alpha"),
          brief("Observed", "observed"),
          brief("AC1", "ac1"),
        ]}
      />
      {rows.some(({ scores }) => scores.cohen.value === null) && (
        <small>
          A dash means that the figure cannot be computed, usually because everyone gave the same label throughout.
        </small>
      )}
      {props.onShowAll && rows.length > ROWS_AT_FIRST && (
        <div>
          <button onClick={props.onShowAll}>Show all</button>
        </div>
      )}
    </section>
  );
}
