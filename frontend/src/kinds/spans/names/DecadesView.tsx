import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { apiQuery } from "../../../api/queries";
import { count } from "../../../format";
import { Chart } from "../../../ui/Chart";
import { Empty, Loaded } from "../../../ui/states";
import { Table } from "../../../ui/Table";
import { drawDecades } from "./charts";
import { Files } from "./Files";
import { onIndex, type Scope } from "./scope";
import { decadeName, type Measure, MEASURE_NAMES } from "./wording";

const TITLES: Record<Measure, string> = {
  mentions: "Named most often",
  poems: "Named in most poems",
  printings: "Named in most printings of poems",
  books: "Named in most books",
};
const REPRINTS: Record<Measure, string> = {
  mentions: "The mentions in a reprint count again.",
  poems: "A poem counts once in each decade in which it was printed, however many books have it.",
  printings: "A poem counts again for each book that prints it.",
  books: "",
};

export function DecadesView({ scope, onOpen }: { scope: Scope; onOpen: (name: number) => void }): VNode {
  const { which, by, state } = scope;
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/names/decades/", onIndex(scope, { ...which, by })),
    placeholderData: keepPreviousData,
  });
  const plotted = `${MEASURE_NAMES[by]} by decade, for the names that lead overall`;
  return (
    <Loaded from={found}>
      {(result) => {
        if (!result.names.length) return <Empty title="No name matches" />;
        const hasUndated = result.decades.some(({ decade }) => decade === "undated");
        return (
          <>
            <section class="card" aria-label="By decade">
              <h2>{TITLES[by]}, by decade</h2>
              <Table
                rows={result.decades}
                columns={[
                  { heading: "Decade", cell: ({ decade }) => <b class="whole">{decadeName(decade)}</b> },
                  {
                    heading: `Names, each with its number of ${by}`,
                    words: true,
                    cell: ({ leaders }) => (
                      <ol class="leaders">
                        {!leaders.length && <li>No names</li>}
                        {leaders.map(({ id, name, count: value }) => (
                          <li key={id}>
                            <button class="link" dir="auto" onClick={() => onOpen(id)}>
                              {name}
                            </button>{" "}
                            {count(value)}
                          </li>
                        ))}
                      </ol>
                    ),
                  },
                  state.has_poems && { heading: "Printings read", cell: (row) => count(row.printings_read) },
                  { heading: "Books", cell: ({ books }) => count(books) },
                ]}
              />
              <small>
                Only the first few names of each decade are shown, and others may tie with the last. The CSV has them
                all. The decade is that of the book, not of the writing. {state.has_poems && REPRINTS[by]}
                {hasUndated && " A book with no year is undated until it is given one in the library."}
              </small>
              <Files scope={scope} title="CSV" files={{ "counts-by-decade.csv": "every name by decade" }} />
            </section>
            <section class="card" aria-label="Plot">
              <h2>{plotted}</h2>
              <Chart draw={(plot, width) => drawDecades(plot, width, plotted, result)} dependsOn={result} />
            </section>
          </>
        );
      }}
    </Loaded>
  );
}
