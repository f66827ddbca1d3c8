import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { apiQuery } from "../api/queries";
import type { CellReport, Source, SpanDifference } from "../api/types";
import { count } from "../format";
import { Download } from "../ui/Download";
import { Pager, PER_SCREEN } from "../ui/Pager";
import { Quoted } from "../ui/Quoted";
import { Loaded } from "../ui/states";
import { Switch } from "../ui/Switch";
import { Table } from "../ui/Table";
import type { UrlParams } from "../ui/urlParams";
import { asPoints, type Measure } from "./scores";

const FIRST_PATTERNS = 8;
const WHAT_IS_COUNTED: Record<Measure, string> = {
  exact: "These spans differ in where they start or end, or in their label.",
  overlap: "These spans overlap no span with the same label.",
  token: "These tokens have different labels.",
  nested: "Only spans that lie inside a longer one are compared.",
};

export interface Pair {
  id: number;
  gold: Source;
  other: Source;
}

export type SetFilter = (filter: Record<string, string>) => void;
type Kind = "" | "missed" | "spurious" | "boundary" | "label";

/** Two gold standards get neutral names for their differences, since neither is wrong. */
const kindsOf = ({ gold, other }: Pair): [Kind, string][] => [
  ["missed", other.part === "run" ? "Missed" : `Only in ${gold.name}`],
  ["spurious", other.part === "run" ? "Spurious" : `Only in ${other.name}`],
  ["boundary", "Boundary"],
  ["label", "Label"],
];

export function Patterns({
  pair,
  report,
  setFilter,
}: {
  pair: Pair;
  report: CellReport;
  setFilter: SetFilter;
}): VNode | null {
  const [all, setAll] = useState(report.patterns.length <= FIRST_PATTERNS + 3);
  const { patterns } = report;
  if (!patterns.length) return null;
  return (
    <section class="card patterns" aria-label="Patterns">
      <h2>
        Why they differ{" "}
        <small>
          Each pattern is something that guidelines could settle. The last column shows what F1 would be if the pattern
          were ignored.
        </small>
      </h2>
      <Table
        rows={all ? patterns : patterns.slice(0, FIRST_PATTERNS)}
        columns={[
          {
            heading: "Pattern",
            cell: ({ name, side }) => (
              <button class="link" onClick={() => setFilter({ pattern: name, side })}>
                {name}
              </button>
            ),
          },
          {
            heading: "Marked by",
            words: true,
            cell: ({ side }) => ({ gold: pair.gold.name, predicted: pair.other.name })[side] ?? "both",
          },
          {
            heading: "Commonest",
            words: true,
            cell: ({ commonest }) => (
              <span class="commonest">
                {commonest.slice(0, 5).map(({ words, count: times }) => (
                  <span key={words}>
                    <bdi>{words}</bdi> <small>{count(times)}</small>
                  </span>
                ))}
              </span>
            ),
          },
          { heading: "Times", cell: (pattern) => count(pattern.count) },
          { heading: "F1 without", cell: ({ f1_without }) => asPoints(f1_without) },
        ]}
      />
      {!all && (
        <div class="row">
          <button onClick={() => setAll(true)}>Show all {patterns.length}</button>
        </div>
      )}
    </section>
  );
}

function Difference({ pair, found }: { pair: Pair; found: SpanDifference }): VNode {
  const sides = [
    { whose: pair.gold, span: found.gold },
    { whose: pair.other, span: found.predicted },
  ];
  return (
    <li>
      <small>
        <span class="tag">{kindsOf(pair).find(([kind]) => kind === found.kind)?.[1]}</span> {found.pattern} ·{" "}
        <bdi>{found.document}</bdi>
      </small>
      {sides.map(
        ({ whose, span }) =>
          span && (
            <p key={whose.id}>
              <small>
                <bdi>{whose.name}</bdi>: {span.label}
              </small>
              <Quoted text={span.text} />
            </p>
          ),
      )}
    </li>
  );
}

export function Differences(props: {
  pair: Pair;
  report: CellReport;
  measure: Measure;
  urlParams: UrlParams;
  setUrlParams: SetFilter;
}): VNode {
  const { pair, report, measure, urlParams, setUrlParams } = props;
  const card = useRef<HTMLElement>(null);
  const { pattern = "", side = "", document = "", label = "" } = urlParams;
  const filter = { measure, kind: (urlParams.kind ?? "") as Kind, pattern, side, document, label };
  const offset = Number(urlParams.from) || 0;
  const path = { evaluation_id: pair.id, gold: pair.gold.id, other: pair.other.id };
  const params = { path, query: { ...filter, offset, limit: PER_SCREEN } };
  const found = useQuery(apiQuery("/api/evaluations/{evaluation_id}/cells/{gold}/{other}/differences/", { params }));
  const activeFilter = pattern || document || label;
  const exportPath = `api/evaluations/${pair.id}/cells/${path.gold}/${path.other}/differences.csv?${new URLSearchParams(filter)}`;
  function turn(to: number): void {
    setUrlParams({ from: String(to) });
    requestAnimationFrame(() => card.current?.scrollIntoView());
  }
  return (
    <section ref={card} id="differences" class="card differences" aria-label="Differences">
      <div class="heading">
        <h2>
          {pair.other.part === "run" ? "Errors" : "Differences"} in context <small>{WHAT_IS_COUNTED[measure]}</small>
        </h2>
        <small>
          <Download path={exportPath}>Export as CSV</Download>
        </small>
      </div>
      <div class="row">
        <Switch<Kind>
          name="Kind"
          options={[
            ["", "All"],
            ...kindsOf(pair).map(([kind, name]): [Kind, string] => [
              kind,
              activeFilter ? name : `${name} ${count(report.kinds[kind] ?? 0)}`,
            ]),
          ]}
          value={filter.kind}
          onChange={(kind) => setUrlParams({ kind, from: "" })}
        />
        {activeFilter && (
          <span role="status">
            Only <b dir="auto">{activeFilter}</b>
            {found.data && `: ${count(found.data.total)}`}{" "}
            <button
              class="link"
              onClick={() => setUrlParams({ pattern: "", side: "", document: "", label: "", from: "" })}
            >
              Show all
            </button>
          </span>
        )}
      </div>
      <Loaded from={found}>
        {({ differences, total }) => (
          <>
            {!total && <p class="muted">There are none.</p>}
            <ul>
              {differences.map((each, place) => (
                <Difference key={offset + place} pair={pair} found={each} />
              ))}
            </ul>
            <Pager offset={offset} total={total} onChange={turn} />
          </>
        )}
      </Loaded>
    </section>
  );
}
