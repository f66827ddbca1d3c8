import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call } from "../api/client";
import type { CellReport, Evaluation, ScoreRow } from "../api/types";
import { count, plural } from "../format";
import { siteUrl } from "../paths";
import { Figure } from "../ui/Figure";
import { Shell } from "../ui/Shell";
import { Loaded } from "../ui/states";
import { Switch } from "../ui/Switch";
import { Table } from "../ui/Table";
import { useUrlParams } from "../ui/urlParams";
import { DetailScores } from "./DetailScores";
import { Differences, type Pair, Patterns, type SetFilter } from "./Differences";
import { asPoints, FIGURES, inEvaluation, interval, MEASURES, oneOf } from "./scores";

function Scores({ by, rows, onChoose }: { by: string; rows: ScoreRow[]; onChoose: (name: string) => void }): VNode {
  const score = (row: ScoreRow, value: number): string => asPoints(row.gold + row.predicted ? value : null);
  return (
    <div class="long-table">
      <Table
        rows={rows}
        columns={[
          {
            heading: by,
            cell: ({ name }) => (
              <button class="link" dir="auto" onClick={() => onChoose(name)}>
                {name}
              </button>
            ),
          },
          { heading: "Gold", cell: ({ gold }) => count(gold) },
          { heading: "Found", cell: ({ predicted }) => count(predicted) },
          { heading: "Precision", cell: (row) => score(row, row.precision) },
          { heading: "Recall", cell: (row) => score(row, row.recall) },
          { heading: "F1", cell: (row) => score(row, row.f1) },
        ]}
      />
    </div>
  );
}

function Breakdowns({ report: { card, documents }, setFilter }: { report: CellReport; setFilter: SetFilter }): VNode {
  return (
    <div class="columns level">
      <section class="card" aria-label="By label">
        <h2>By label</h2>
        <Scores by="Label" rows={card.labels} onChoose={(label) => setFilter({ label })} />
        {documents > 1 && (
          <>
            <h2>
              Over documents <small>Documents in which neither side has a span are left out.</small>
            </h2>
            <Table
              rows={card.spreads}
              columns={[
                { heading: "", cell: ({ figure }) => FIGURES.find(([key]) => key === figure)?.[1] },
                { heading: "Mean", cell: ({ mean }) => asPoints(mean) },
                { heading: "Standard deviation", cell: ({ deviation }) => asPoints(deviation) },
                { heading: "Median", cell: ({ median }) => asPoints(median) },
              ]}
            />
          </>
        )}
      </section>
      <section class="card" aria-label="By document">
        <h2>
          By document{" "}
          {documents > card.documents.length && (
            <small>
              The first {card.documents.length} of {count(documents)}.
            </small>
          )}
        </h2>
        <Scores by="Document" rows={card.documents} onChoose={(document) => setFilter({ document })} />
      </section>
    </div>
  );
}

function TokenAucs({ aucs }: { aucs: NonNullable<Evaluation["cells"][number]["aucs"]> }): VNode {
  return (
    <section class="card" aria-label="Token AUC">
      <h2>
        Token AUC <small>How well the run’s scores rank a label’s tokens above the rest. Chance gives 50.</small>
      </h2>
      <Table
        rows={[...aucs.labels, aucs.any_label]}
        columns={[
          { heading: "Label", cell: ({ name }) => <bdi>{name}</bdi> },
          { heading: "Gold tokens", cell: ({ tokens }) => count(tokens) },
          { heading: "AUC", cell: ({ auc }) => asPoints(auc) },
        ]}
      />
      {aucs.from_spans && (
        <small>
          Only the spans have scores, so all other tokens tie at 0. Scores for every token give a fairer AUC.
        </small>
      )}
    </section>
  );
}

function Unaligned({ pair, coverage }: { pair: Pair; coverage: CellReport["coverage"] }): VNode | null {
  if (!coverage.unaligned.length) return null;
  return (
    <details>
      <summary>What could not be aligned</summary>
      <div class="long-table">
        <Table
          rows={coverage.unaligned}
          columns={[
            { heading: "Only in", cell: ({ side }) => (side === "gold" ? pair.gold : pair.other).name },
            { heading: "Document", words: true, cell: ({ document }) => document },
            {
              heading: "What",
              words: true,
              cell: ({ label, characters }) => (label ? `a span of ${label}` : plural(characters, "character")),
            },
            {
              heading: "It begins",
              words: true,
              cell: ({ text }) => (
                <span class="quoted" dir="auto">
                  {text}
                </span>
              ),
            },
          ]}
        />
      </div>
    </details>
  );
}

function Totals({ pair, report: { card, coverage } }: { pair: Pair; report: CellReport }): VNode {
  const { total, spreads } = card;
  const f1 = spreads.at(-1)!;
  const tolerated = coverage.token_edges + coverage.reworded;
  const toleratedNote = tolerated ? `; ${plural(tolerated, "span")} matched despite different spelling or tokens` : "";
  const share = (characters: number): string =>
    `${Math.floor((1000 * coverage.matched_characters) / (characters || 1)) / 10}%`;
  return (
    <dl class="figures">
      <Figure
        name="F1"
        value={asPoints(total.f1)}
        note={f1.no_interval || `95% interval: ${interval(f1)}, over documents`}
      />
      <Figure
        name="Precision"
        value={asPoints(total.precision)}
        note={`${count(total.correct)} of ${count(total.predicted)} in ${pair.other.name}`}
      />
      <Figure
        name="Recall"
        value={asPoints(total.recall)}
        note={`${count(total.correct)} of ${count(total.gold)} in ${pair.gold.name}`}
      />
      <Figure
        name="Text aligned"
        value={share(coverage.gold_characters)}
        note={`of ${pair.gold.name}; ${share(coverage.predicted_characters)} of ${pair.other.name}${toleratedNote}`}
      />
    </dl>
  );
}

export function CellScreen({ id, gold, other }: { id: number; gold: number; other: number }): VNode {
  const [urlParams, setUrlParams] = useUrlParams();
  const measure = oneOf(MEASURES, urlParams.measure);
  const params = { path: { evaluation_id: id, gold, other }, query: { measure } };
  const found = useQuery({
    queryKey: ["evaluation with cell", params],
    queryFn: () =>
      Promise.all([
        call(api.GET("/api/evaluations/{evaluation_id}/", inEvaluation(id))),
        call(api.GET("/api/evaluations/{evaluation_id}/cells/{gold}/{other}/", { params })),
      ]),
    placeholderData: keepPreviousData,
  });
  const setFilter: SetFilter = (filter) => {
    setUrlParams({ kind: "", pattern: "", side: "", document: "", label: "", from: "", ...filter });
    document.getElementById("differences")?.scrollIntoView();
  };
  return (
    <Shell title={found.data?.[0].name ?? "Evaluation"}>
      <Loaded from={found}>
        {([{ name, sources, cells }, report]) => {
          const source = (wanted: number) => sources.find((each) => each.id === wanted)!;
          const pair = { id, gold: source(gold), other: source(other) };
          const cell = cells.find((each) => each.gold === gold && each.other === other);
          const warnings = cell?.warnings ?? [];
          return (
            <>
              <header class="heading">
                <div>
                  <a class="back-link" href={siteUrl(`evaluations/${id}?measure=${measure}`)}>
                    ‹ {name}
                  </a>
                  <h1>
                    <bdi>{pair.other.name}</bdi> against <bdi>{pair.gold.name}</bdi>
                  </h1>
                </div>
                <Switch
                  name="Measure"
                  options={MEASURES}
                  value={measure}
                  onChange={(chosen) => setUrlParams({ measure: chosen, from: "" })}
                />
              </header>
              <Totals pair={pair} report={report} />
              {warnings.length > 0 && <p class="notice warning">{warnings.join(" ")}</p>}
              <Unaligned pair={pair} coverage={report.coverage} />
              {report.details && <DetailScores scores={report.details} />}
              <Patterns pair={pair} report={report} setFilter={setFilter} />
              <Breakdowns report={report} setFilter={setFilter} />
              {cell?.aucs && <TokenAucs aucs={cell.aucs} />}
              <Differences
                pair={pair}
                report={report}
                measure={measure}
                urlParams={urlParams}
                setUrlParams={setUrlParams}
              />
            </>
          );
        }}
      </Loaded>
    </Shell>
  );
}
