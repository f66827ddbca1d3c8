import { useQuery } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { apiQuery } from "../api/queries";
import type { Batch, PersonProgress, Project } from "../api/types";
import { count, duration, percent } from "../format";
import { kindOf } from "../kinds/registry";
import { Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { doneOf, ProgressBar } from "./progress";

const POLL_MS = 10_000;

interface Props {
  project: Project;
  /** Without one, the whole project. */
  batch?: Batch;

  action?: (person: PersonProgress) => ComponentChildren;
}

export function Dashboard({ project, batch, action }: Props): VNode {
  const params = { path: { project_id: project.id }, query: { batch: batch?.id } };
  const found = useQuery(apiQuery("/api/projects/{project_id}/dashboard/", { params, pollMs: POLL_MS }));
  const time = (heading: string, figure: "median" | "mean" | "p5" | "p95") => ({
    heading,
    cell: ({ seconds_per_page: spent }: PersonProgress) => (spent ? `${spent[figure].toFixed(1)} s` : "–"),
  });
  return (
    <Loaded from={found}>
      {(people) =>
        people.length ? (
          <Table
            rows={people}
            columns={[
              {
                heading: "Person",
                cell: ({ name, can_label, bars_entry, attempts }) => (
                  <>
                    {name} {!can_label && <span class="tag">cannot label</span>}{" "}
                    {bars_entry && <span class="tag queued">has not passed</span>}{" "}
                    {(attempts ?? 0) > 1 && <small>attempt {attempts}</small>}
                  </>
                ),
              },
              { heading: "Done", cell: ({ headway }) => doneOf(headway) },
              { heading: "", cell: ({ headway }) => <ProgressBar of={headway} />, words: true },
              { heading: "Skips", cell: ({ headway }) => count(headway.skipped) },
              time("Median time a page", "median"),
              time("Mean", "mean"),
              time("5th pct", "p5"),
              time("95th pct", "p95"),
              { heading: "In all", cell: ({ seconds_per_page: spent }) => (spent ? duration(spent.total) : "–") },
              {
                heading: kindOf(project).agreement.byParts ? "Known answers, F1" : "Known answers",
                cell: ({ known_answers: known }) =>
                  known ? (
                    <>
                      {percent(known.score)} <small>on {known.pages}</small>
                    </>
                  ) : (
                    "–"
                  ),
              },
              action !== undefined && { heading: "", cell: action },
            ]}
          />
        ) : (
          <p class="muted">
            Nobody yet. {batch ? "Annotators get it when they join." : "Invite annotators under Set up › People."}
          </p>
        )
      }
    </Loaded>
  );
}
