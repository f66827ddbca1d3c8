import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { apiQuery } from "../../api/queries";
import type { paths } from "../../api/schema";
import type { Leaderboard } from "../../api/types";
import { count, decimal, percent, plural } from "../../format";
import { siteUrl } from "../../paths";
import type { TabProps } from "../../project/tabs";
import { Field } from "../../ui/forms";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { useUrlParams } from "../../ui/urlParams";

type Question = Required<NonNullable<paths["/api/projects/{project_id}/leaderboard/"]["get"]["parameters"]["query"]>>;
type Run = Leaderboard["runs"][number];

const MEASURES = { AP: "mAP", "P@10": "P@10", Rprec: "R-precision", nDCG: "nDCG", "nDCG@10": "nDCG@10" };
const CHOICES = {
  grading: [
    "Grade",
    { lowest: "The lowest given", highest: "The highest given", adjudicated: "Agreed or adjudicated" },
  ],
  relevant_from: ["Relevant means", { 1: "Maybe or definitely", 2: "Definitely" }],
  measure: ["Order and test by", MEASURES],
} as const;
const FEW_JUDGED = 0.8;

const signed = (value: number): string => (value > 0 ? "+" : "") + decimal(value, 3);

function Difference({ run: { against_baseline: test } }: { run: Run }): VNode {
  if (!test) return <span class="tag">baseline</span>;
  return (
    <>
      {signed(test.difference)}
      {test.low !== null && test.high !== null && (
        <small class="below">
          {signed(test.low)} to {signed(test.high)}
        </small>
      )}
    </>
  );
}

function intervalNote({ runs }: Leaderboard): string {
  const test = runs.find((run) => run.against_baseline)?.against_baseline;
  if (!test) return "";
  return test.no_interval ? `No interval is given: ${test.no_interval}.` : "Under each difference is its 95% interval.";
}

function pValue(value: number | undefined): string {
  if (value === undefined) return "";
  return value < 0.001 ? "< 0.001" : decimal(value, 3);
}

function RunScores({ board, question }: { board: Leaderboard; question: Question }): VNode {
  return (
    <section class="card wide-table" aria-label="Leaderboard" tabIndex={0}>
      <Table
        rows={board.runs}
        columns={[
          { heading: "Run", cell: ({ name }) => name },
          ...Object.entries(MEASURES).map(([name, heading]) => ({
            heading,
            cell: ({ means }: Run) =>
              name === question.measure ? <b>{decimal(means[name]!, 3)}</b> : decimal(means[name]!, 3),
          })),
          { heading: "Top 10 judged", cell: ({ means }) => percent(means["Judged@10"]!) },
          board.preferences > 0 && { heading: "Preferences met", cell: (run) => percent(run.preferences_met ?? 0) },
          board.runs.length > 1 && { heading: "Difference", cell: (run) => <Difference run={run} /> },
          board.runs.length > 1 && { heading: "p", cell: (run) => pValue(run.against_baseline?.p) },
          board.runs.length > 2 && { heading: "p, adjusted", cell: (run) => pValue(run.against_baseline?.adjusted_p) },
        ]}
      />
      <small>
        From {plural(board.judged, "judged result")} for {plural(board.queries.length, "query")}
        {board.unjudged_queries > 0 && `; queries with no judgment yet: ${count(board.unjudged_queries)}`}
        {board.disputed > 0 && `; disputed results, which count as unjudged: ${count(board.disputed)}`}
        {board.preferences > 0 && `; preferences: ${count(board.preferences)}`}. An unjudged result counts as not
        relevant. The test is paired randomisation over queries, with Holm’s adjustment for the number of runs.{" "}
        {intervalNote(board)}
      </small>
    </section>
  );
}

function ByQuery({ board, question }: { board: Leaderboard; question: Question }): VNode {
  const value = (run: Run, place: number): number => run.by_query[question.measure]![place]!;
  return (
    <section class="card wide-table" aria-label="By query" tabIndex={0}>
      <h2>
        By query{" "}
        <small>
          {question.measure === "AP" ? "Average precision" : MEASURES[question.measure as "nDCG"]}, with the best in
          bold
        </small>
      </h2>
      <Table
        rows={board.queries.map((query, place) => ({
          ...query,
          place,
          best: Math.max(...board.runs.map((run) => value(run, place))),
        }))}
        columns={[
          {
            heading: "Query",
            cell: ({ text, category }) => (
              <>
                <bdi>{text}</bdi> {category && <span class="tag">{category}</span>}
              </>
            ),
          },
          { heading: "Relevant", cell: ({ relevant }) => count(relevant) },
          ...board.runs.map((run) => ({
            heading: run.name,
            cell: ({ place, best }: { place: number; best: number }) =>
              best > 0 && value(run, place) === best ? <b>{decimal(best, 3)}</b> : decimal(value(run, place), 3),
          })),
        ]}
      />
    </section>
  );
}

export function LeaderboardTab({ project }: TabProps): VNode {
  const [urlParams, setUrlParams] = useUrlParams();
  const { grading = "lowest", relevant_from = 1, measure = "AP", baseline = "" } = urlParams;
  const question = { grading, relevant_from, measure, baseline } as Question;
  const params = { path: { project_id: project.id }, query: question };
  const found = useQuery(apiQuery("/api/projects/{project_id}/leaderboard/", { params }));
  const choice = (name: keyof Question, label: string, options: [string, string][]): VNode => (
    <Field key={name} label={label}>
      <select value={question[name]} onChange={(event) => setUrlParams({ [name]: event.currentTarget.value })}>
        {options.map(([value, shown]) => (
          <option key={value} value={value}>
            {shown}
          </option>
        ))}
      </select>
    </Field>
  );
  return (
    <>
      <div class="row search-options">
        {Object.entries(CHOICES).map(([name, [label, options]]) =>
          choice(name as keyof Question, label, Object.entries(options)),
        )}
        {choice("baseline", "Baseline", [
          ["", "The best"],
          ...(found.data?.runs ?? []).map(({ name }): [string, string] => [name, name]),
        ])}
      </div>
      <Loaded from={found}>
        {(board) =>
          board.runs.length ? (
            <>
              {board.runs.some(({ means }) => means["Judged@10"]! < FEW_JUDGED) && (
                <p class="notice warning">
                  Some runs have many unjudged results near the top, so their figures are too low.
                </p>
              )}
              <RunScores board={board} question={question} />
              <ByQuery board={board} question={question} />
            </>
          ) : (
            <Empty title="Nothing to score yet">
              <p>
                <a href={siteUrl(`projects/${project.id}/queries`)}>Pool some rankers’ results</a>, and judge them.
                {board.disputed > 0 && " All that are judged are still disputed."}
              </p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
