import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../api/queries";
import type { Evaluation, Source } from "../api/types";
import { capital, plural } from "../format";
import { Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { asPoints, interval, type Measure } from "./scores";

/** Tests whether one run scores better than another. There must be at least two runs. */
export function PairedTests({
  evaluation,
  runs,
  measure,
}: {
  evaluation: Evaluation;
  runs: Source[];
  measure: Measure;
}): VNode {
  const [chosen, setChosen] = useState<number[]>([]);
  const first = runs.find(({ id }) => id === chosen[0]) ?? runs[0]!;
  const others = runs.filter((run) => run !== first);
  const second = others.find(({ id }) => id === chosen[1]) ?? others[0]!;
  const params = { path: { evaluation_id: evaluation.id }, query: { first: first.id, second: second.id, measure } };
  const found = useQuery(apiQuery("/api/evaluations/{evaluation_id}/tests/", { params, dependsOn: evaluation.cells }));
  const reasons = new Set(found.data?.map(({ test }) => test.no_interval).filter(Boolean));
  const choice = (name: string, place: number, among: Source[]): VNode => (
    <select
      aria-label={name}
      value={[first.id, second.id][place]}
      onChange={(event) => setChosen([first.id, second.id].with(place, Number(event.currentTarget.value)))}
    >
      {among.map(({ id, name: run }) => (
        <option key={id} value={id}>
          {run}
        </option>
      ))}
    </select>
  );
  return (
    <section class="card" aria-label="Paired test">
      <h2>Is one run better?</h2>
      <div class="row">
        F1 of {choice("First run", 0, runs)} minus that of {choice("Second run", 1, others)}
      </div>
      <Loaded from={found}>
        {(tests) =>
          tests.length ? (
            <Table
              rows={tests}
              columns={[
                {
                  heading: "Gold standard",
                  cell: ({ gold }) => evaluation.sources.find(({ id }) => id === gold)?.name,
                },
                {
                  heading: "Difference",
                  cell: ({ test }) => (test.difference > 0 ? "+" : "") + asPoints(test.difference),
                },
                { heading: "95% interval", cell: ({ test }) => interval(test) || "none" },
                {
                  heading: "p",
                  cell: ({ test }) => (
                    <>
                      {test.p < 0.001 ? "< 0.001" : test.p.toFixed(3)}
                      <small class="below">{plural(test.units, "document")}</small>
                    </>
                  ),
                },
              ]}
            />
          ) : (
            <p class="muted">No gold standard has scores for both.</p>
          )
        }
      </Loaded>
      <small>
        p is how often chance alone would give so large a difference.{" "}
        {[...reasons].map((reason) => `${capital(reason)}. `)}
        {found.data?.some(({ test }) => test.passages_left_out) && "Passages that one run lacks are left out."}
      </small>
    </section>
  );
}
