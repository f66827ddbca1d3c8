import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { apiQuery } from "../../../api/queries";
import type { Schemas } from "../../../api/types";
import { capital, count } from "../../../format";
import { Chart } from "../../../ui/Chart";
import { Pager, PER_SCREEN } from "../../../ui/Pager";
import { Loaded } from "../../../ui/states";
import { Table } from "../../../ui/Table";
import { drawBars } from "./charts";
import { Files } from "./Files";
import type { Narrowing } from "./Quotes";
import { onIndex, type Scope } from "./scope";
import { decadeName, type Measure, MEASURE_NAMES } from "./wording";

export type Grouping = "book" | "poem" | "poet" | "decade";
type Row = Schemas["GroupCount"];

const MOST_BARS = 10;
const NOTES: Record<Grouping, string> = {
  book: "",
  poem: "Each printing of a poem has a row of its own.",
  poet: "The years are those of the books.",
  decade: "The decade is that of the book, in which a poem may have been reprinted.",
};

function titleOfRow({ title }: Row, per: Grouping): string {
  if (per === "decade") return decadeName(title);
  return title || "Poet not known";
}

function yearsOf({ first_year, last_year }: Row): string {
  if (first_year === null) return "undated";
  return first_year === last_year ? String(first_year) : `${first_year}–${last_year}`;
}

function narrowingOf(row: Row, per: Grouping): Narrowing {
  const isId = per === "book" || per === "poem";
  return { title: titleOfRow(row, per), query: { [per]: isId ? Number(row.key) : row.key } };
}

/** A book is always one book and a poem one poem, so those are counted by their mentions. */
function measureFor(by: Measure, per: Grouping): Measure {
  return per === "poem" || (per === "book" && by === "books") ? "mentions" : by;
}

export function Counts(props: { scope: Scope; id: number; per: Grouping; onChoose: (row: Narrowing) => void }): VNode {
  const { scope, id, per } = props;
  const [offset, setOffset] = useState(0);
  const by = measureFor(scope.by, per);
  const query = { per, by, offset, limit: PER_SCREEN };
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/names/{name_id}/counts/", onIndex(scope, query, { name_id: id })),
    placeholderData: keepPreviousData,
  });
  const withPoems: Measure[] = scope.state.has_poems && per !== "poem" ? ["poems"] : [];
  const measures = [...new Set<Measure>([by, ...withPoems, "mentions"])];
  return (
    <Loaded from={found}>
      {({ rows, total }) => {
        if (!total) return <p class="muted">It is named in no {per === "poet" ? "poem" : per}.</p>;
        const plotted = per === "decade" ? rows : rows.slice(0, MOST_BARS);
        const bars = plotted.map((row) => ({ title: titleOfRow(row, per), value: row[by] }));
        const name = `${MEASURE_NAMES[by]} by ${per}`;
        return (
          <section class="stack wide" aria-label="Counts">
            {bars.length > 1 && (
              <Chart draw={(plot, width) => drawBars(plot, width, name, bars)} dependsOn={[name, bars]} />
            )}
            <Table
              rows={rows}
              columns={[
                {
                  heading: capital(per),
                  cell: (row) => (
                    <>
                      <button class="link" dir="auto" onClick={() => props.onChoose(narrowingOf(row, per))}>
                        {titleOfRow(row, per)}
                      </button>
                      {row.detail && <small class="below">{row.detail}</small>}
                    </>
                  ),
                },
                per !== "decade" && { heading: per === "poet" ? "Years" : "Year", cell: yearsOf },
                ...measures.map((each) => ({ heading: MEASURE_NAMES[each], cell: (row: Row) => count(row[each]) })),
              ]}
            />
            <Pager offset={offset} total={total} onChange={setOffset} />
            {NOTES[per] && <small>{NOTES[per]}</small>}
            <Files scope={scope} title="CSV" files={{ [`counts-by-${per}.csv`]: "these counts" }} more={{ only: id }} />
          </section>
        );
      }}
    </Loaded>
  );
}
