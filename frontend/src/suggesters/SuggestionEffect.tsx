import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import type { Project, Schemas } from "../api/types";
import { count, decimal } from "../format";
import { Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { ShareForm } from "./ShareForm";

type Row = Schemas["EffectRow"];

const signed = (value: number, digits: number): string => decimal(value, digits).replace(/^(?=.*[1-9])(?=\d)/, "+");

const UNITS: Record<Row["unit"], { mean: (value: number) => string; change: (value: number) => string; of: string }> = {
  seconds: { mean: (value) => `${value.toFixed(1)} s`, change: (value) => `${signed(100 * value, 0)}%`, of: "" },
  number: { mean: (value) => value.toFixed(1), change: (value) => signed(value, 1), of: "" },
  share: { mean: (value) => `${(100 * value).toFixed(0)}%`, change: (value) => signed(100 * value, 0), of: " points" },
};

function Mean({ unit, value, pages }: { unit: Row["unit"]; value: number | null; pages: number }): VNode {
  return (
    <span class="estimate">
      {value === null ? "–" : UNITS[unit].mean(value)}
      <small>{count(pages)} pages</small>
    </span>
  );
}

function Change({ row: { unit, effect } }: { row: Row }): VNode {
  const { change, of } = UNITS[unit];
  const { change: value = null, low = null, high = null } = effect;
  if (value === null) return <span class="muted">too few pages</span>;
  return (
    <span class="estimate">
      {change(value) + of}
      <small>{low === null || high === null ? "no interval" : `${change(low)} to ${change(high)}`}</small>
    </span>
  );
}

function Report({ report }: { report: Schemas["EffectReport"] }): VNode {
  if (!report.pages_with && !report.pages_without) {
    return (
      <p class="muted">
        To find out whether suggestions save time or sway people, leave some pages without them. Those pages are chosen
        at random, and annotators are not told which they are.
      </p>
    );
  }
  if (!report.rows.length) return <p>{report.summary}</p>;
  return (
    <>
      <p>{report.summary}</p>
      <Table
        rows={report.rows}
        columns={[
          { heading: "Measure", cell: ({ name }) => name },
          {
            heading: "With suggestions",
            cell: ({ unit, effect }) => (
              <Mean unit={unit} value={effect.treated ?? null} pages={effect.treated_pages} />
            ),
          },
          {
            heading: "Without",
            cell: ({ unit, effect }) => (
              <Mean unit={unit} value={effect.control ?? null} pages={effect.control_pages} />
            ),
          },
          { heading: "Change, with its 95% interval", cell: (row) => <Change row={row} /> },
        ]}
      />
      <small>
        Each person is compared with themselves. On pages without suggestions, the match is with what would have been
        suggested. A closer match means that people follow the suggestions, whether those are right or wrong.
      </small>
    </>
  );
}

/** Compares the pages that had suggestions with those that were left without at random. */
export function SuggestionEffect({ project }: { project: Project }): VNode {
  const report = useQuery(apiQuery("/api/projects/{project_id}/sources/effect/", inProject(project.id)));
  return (
    <section class="card" aria-label="What suggestions change">
      <h2>What suggestions change</h2>
      <Loaded from={report}>{(loaded) => <Report report={loaded} />}</Loaded>
      <ShareForm
        project={project}
        field="withheld_share"
        label="Pages without suggestions"
        hint={() => "Half gives an answer soonest. Pages that people have begun keep what they had."}
        submit="Save this share"
      />
    </section>
  );
}
