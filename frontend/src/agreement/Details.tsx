import type { ComponentChildren, VNode } from "preact";
import type { DetailScores, Estimate } from "../api/types";
import { count } from "../format";
import { type Column, Table } from "../ui/Table";
import { type F1Score, GROUP_ROWS, type GroupRow, groupings, valueRows } from "./detailRows";
import { Estimated } from "./figures";

interface Props {
  scores: DetailScores;
  /** What to call the share of spans with the same link or value. */
  shareName: string;
  /** What groups run through: "book". */
  unit: string;
  share: (found: Estimate) => ComponentChildren;
  f1: (score: F1Score) => ComponentChildren;
}

const named = (name: string, note: string): VNode => (
  <>
    <bdi>{name}</bdi> <small class="below">{note}</small>
  </>
);

function Values({ scores, shareName, share }: Props): VNode | null {
  const rows = valueRows(scores);
  if (!rows.length) return null;
  const what = [scores.links && "links", scores.attributes.length > 0 && "attributes"].filter(Boolean).join(" and ");
  return (
    <section class="card" aria-label="Given the same span">
      <h2>
        Given the same span <small>The {what} of spans that both marked.</small>
      </h2>
      <Table
        rows={rows}
        columns={[
          { heading: "Compared", cell: ({ name, note }) => named(name, note) },
          { heading: "Spans", cell: ({ spans }) => count(spans) },
          { heading: shareName, cell: ({ observed }) => share(observed) },
          { heading: "Cohen’s κ", cell: ({ kappa }) => <Estimated of={kappa} /> },
        ]}
      />
      <small>Leaving it empty counts as an answer. If both did so, that is a match.</small>
    </section>
  );
}

function Groups({ scores, unit, f1 }: Props): VNode | null {
  const columns = groupings(scores).map(([heading, grouping]): Column<GroupRow> => {
    return { heading, cell: (row) => f1(row.of(grouping)) };
  });
  if (!columns.length) return null;
  return (
    <section class="card" aria-label="Groups">
      <h2>
        Groups <small>F1 on which spans name one entity, whatever it is called.</small>
      </h2>
      <Table
        rows={GROUP_ROWS}
        columns={[{ heading: "Measure", cell: (row) => named(row.name, row.about) }, ...columns]}
      />
      <small>
        A group runs through a whole {unit}. A span with no link is a group of one.{" "}
        {!scores.links && "The links do not come from one list of ids, so only their groups are compared."}
      </small>
    </section>
  );
}

function Relations({ scores: { relations, relations_left_out }, f1 }: Props): VNode | null {
  if (!relations.length) return null;
  return (
    <section class="card" aria-label="Relations">
      <h2>
        Relations <small>Between two spans that both marked. The label and the direction must match.</small>
      </h2>
      <Table
        rows={relations}
        columns={[
          { heading: "Label", cell: ({ label }) => (label ? <bdi>{label}</bdi> : "All labels") },
          { heading: "Both sides’ relations", cell: (row) => count(row.relations) },
          { heading: "F1", cell: f1 },
        ]}
      />
      {relations_left_out > 0 && (
        <small>Left out because the other lacks one of their spans: {count(relations_left_out)}.</small>
      )}
    </section>
  );
}

/** The scores of links, attributes, groups and relations: between annotators, or of a run against gold. */
export function Details(props: Props): VNode {
  return (
    <>
      <Values {...props} />
      <div class="side-by-side">
        <Groups {...props} />
        <Relations {...props} />
      </div>
    </>
  );
}
