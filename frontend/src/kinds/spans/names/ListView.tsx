import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { apiQuery } from "../../../api/queries";
import { count, labelName, plural } from "../../../format";
import { Pager, PER_SCREEN } from "../../../ui/Pager";
import { Empty, Loaded } from "../../../ui/states";
import { Table } from "../../../ui/Table";
import { useUrlParams } from "../../../ui/urlParams";
import { Files } from "./Files";
import { onIndex, type Scope } from "./scope";
import { MEASURE_NAMES, sourcesOf } from "./wording";

const FILES = { "names.csv": "names", "mentions.csv": "mentions", "counts-by-book.csv": "by book" };
const POEM_FILES = { "counts-by-poem.csv": "by poem", "counts-by-poet.csv": "by poet" };

export interface ViewProps {
  scope: Scope;
  chosen: number | null;
  onOpen: (name: number) => void;
  card: (name: number) => VNode;
}

export function ListView({ scope, chosen, onOpen, card }: ViewProps): VNode {
  const [params, setParams] = useUrlParams();
  const { project, state, which, by } = scope;
  const offset = Number(params.from) || 0;
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/names/", onIndex(scope, { ...which, by, offset, limit: PER_SCREEN })),
    placeholderData: keepPreviousData,
  });
  const files = { ...FILES, ...(state.has_poems && POEM_FILES), "counts-by-decade.csv": "by decade" };
  const other = by === "mentions" ? "books" : "mentions";
  return (
    <Loaded from={found}>
      {({ names, total }) => {
        const open = chosen ?? names[0]?.id;
        if (!total) return <Empty title="No name matches" />;
        return (
          <div class="columns names">
            <section class="card" aria-label="Names">
              <Table
                rows={names}
                columns={[
                  {
                    heading: plural(total, "name"),
                    cell: ({ id, name, linked }) => (
                      <>
                        <button class="link" dir="auto" aria-current={id === open} onClick={() => onOpen(id)}>
                          {name}
                        </button>{" "}
                        {linked > 0 && <span class="tag done">linked</span>}
                      </>
                    ),
                  },
                  {
                    heading: "Label",
                    words: true,
                    cell: ({ label }) => <small>{labelName(label, project.labels)}</small>,
                  },
                  { heading: "From", words: true, cell: (name) => <small>{sourcesOf(name)}</small> },
                  { heading: MEASURE_NAMES[by], cell: (name) => count(name[by]) },
                  { heading: MEASURE_NAMES[other], cell: (name) => count(name[other]) },
                ]}
              />
              <Pager offset={offset} total={total} onChange={(to) => setParams({ from: String(to) })} />
              <small>A name that is not marked “linked” was grouped by machine.</small>
              <Files scope={scope} title="CSV of all these" files={files} />
            </section>
            {open && card(open)}
          </div>
        );
      }}
    </Loaded>
  );
}
