import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { api, call } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Evaluation } from "../api/types";
import { siteUrl } from "../paths";
import { Download } from "../ui/Download";
import { ActionButton, Choice, Field, Form, type FormValues } from "../ui/forms";
import { JobLine } from "../ui/JobLine";
import { pairLines, pairs } from "../ui/pairs";
import { Shell } from "../ui/Shell";
import { Loaded } from "../ui/states";
import { Switch } from "../ui/Switch";
import { useUrlParams } from "../ui/urlParams";
import { HeatMap } from "./HeatMap";
import { PairedTests } from "./PairedTests";
import { pollMs } from "./polling";
import { FIGURES, FIGURES_WITH_AUC, inEvaluation, MEASURES, oneOf } from "./scores";
import { Sources } from "./Sources";

const ROUTE = "/api/evaluations/{evaluation_id}/";
const EXPORTS = { csv: "CSV", md: "Markdown", tex: "LaTeX" };

interface Props {
  evaluation: Evaluation;
}

function ScoringRules({ evaluation }: Props): VNode {
  async function save({ text, checked }: FormValues): Promise<void> {
    const labels = text("labels")
      .split(/[,;]/)
      .map((label) => label.trim());
    const body = {
      mapping: pairs(text("mapping")),
      labels: labels.filter(Boolean),
      flatten: checked("flatten"),
      lacking_is_missed: checked("lacking"),
    };
    await call(api.PATCH(ROUTE, { ...inEvaluation(evaluation.id), body }));
    refresh();
  }
  return (
    <section class="card" aria-label="What counts">
      <h2>
        What counts <small>These settings apply to every gold standard and run.</small>
      </h2>
      <Form submit="Apply" done="Applied." onSubmit={save}>
        <div class="columns">
          <Field label="Labels to treat as one" hint="One OLD=NEW on each line. OLD=O drops a label.">
            <textarea
              name="mapping"
              rows={4}
              spellcheck={false}
              placeholder="PERSON=PER"
              defaultValue={pairLines(evaluation.mapping)}
            />
          </Field>
          <div class="form">
            <Field
              label="Only these labels"
              hint="Separate them with commas. Use the new names of any that you have renamed."
            >
              <input
                name="labels"
                autocomplete="off"
                placeholder="all but regions"
                defaultValue={evaluation.labels.join(", ")}
              />
            </Field>
            <Choice name="flatten" defaultChecked={evaluation.flatten}>
              Flatten: of spans that overlap, keep the longest
            </Choice>
            <Choice name="lacking" defaultChecked={evaluation.lacking_is_missed}>
              Where a run lacks a passage or a document, count its gold spans as missed
            </Choice>
          </div>
        </div>
      </Form>
    </section>
  );
}

function Results({ evaluation }: Props): VNode | null {
  const [urlParams, setUrlParams] = useUrlParams();
  const measure = oneOf(MEASURES, urlParams.measure);
  const figures = evaluation.cells.some(({ aucs }) => aucs) ? FIGURES_WITH_AUC : FIGURES;
  const figure = oneOf(figures, urlParams.figure);
  const ready = evaluation.sources.filter((source) => source.ready);
  const golds = ready.filter(({ part }) => part === "gold");
  const runs = ready.filter(({ part }) => part === "run");
  const { id, scoring, unscored, cells } = evaluation;
  if (!golds.length || ready.length < 2) return null;
  const mismatch = cells
    .flatMap(({ warnings }) => warnings)
    .find((warning) => warning.startsWith("Some labels never meet"));
  const scoreAgain = (): Promise<void> => call(api.PATCH(ROUTE, { ...inEvaluation(id), body: {} })).then(refresh);
  return (
    <>
      <div class="row">
        <Switch
          name="Measure"
          options={MEASURES}
          value={measure}
          onChange={(chosen) => setUrlParams({ measure: chosen })}
        />
        <Switch
          name="Figure"
          options={figures}
          value={figure}
          onChange={(chosen) => setUrlParams({ figure: chosen })}
        />
      </div>
      {mismatch && <p class="notice warning">{mismatch} See “What counts”, below.</p>}
      {unscored > 0 && (!scoring || scoring.no_worker || ["failed", "cancelled"].includes(scoring.state)) && (
        <div class="stoppable">
          {scoring && <JobLine job={scoring} />}
          {!scoring?.no_worker && <ActionButton onClick={scoreAgain}>Score the rest</ActionButton>}
        </div>
      )}
      {runs.length > 0 && (
        <section class="card" aria-label="The grid">
          <div class="heading">
            <h2>
              Runs against gold standards <small>Click a cell to see its errors.</small>
            </h2>
            {!unscored && (
              <small class="row">
                Export:
                {Object.entries(EXPORTS).map(([ending, name]) => (
                  <Download
                    key={ending}
                    path={`api/evaluations/${id}/grid.${ending}?measure=${measure}&figure=${figure}`}
                  >
                    {name}
                  </Download>
                ))}
              </small>
            )}
          </div>
          <HeatMap evaluation={evaluation} rows={runs} columns={golds} measure={measure} figure={figure} />
          {figure === "auc" && (
            <small>
              How well a run’s scores rank the tokens of any label above the rest, whichever measure is chosen. Chance
              gives 50.
            </small>
          )}
        </section>
      )}
      <div class="side-by-side">
        {golds.length > 1 && (
          <section class="card" aria-label="Gold against gold">
            <h2>
              Gold against gold{" "}
              <small>
                F1 between gold standards, on the text that both have. Click a cell to see where they differ.
              </small>
            </h2>
            <HeatMap
              evaluation={evaluation}
              rows={golds.slice(1)}
              columns={golds.slice(0, -1)}
              measure={measure}
              figure="f1"
            />
          </section>
        )}
        {runs.length > 1 && <PairedTests evaluation={evaluation} runs={runs} measure={measure} />}
      </div>
      <section class="card" aria-label="Networks">
        <div class="heading">
          <h2>
            Networks <small>How the main characters and their ties change with the tagger and the gold standard.</small>
          </h2>
          <a class="button" href={siteUrl(`evaluations/${id}/networks`)}>
            Compare the networks
          </a>
        </div>
      </section>
    </>
  );
}

export function EvaluationScreen({ id }: { id: number }): VNode {
  const found = useQuery(apiQuery(ROUTE, { ...inEvaluation(id), pollMs }));
  const { route } = useLocation();
  async function rename(old: string): Promise<void> {
    const name = prompt("Name of the evaluation", old);
    if (name) await call(api.PATCH(ROUTE, { ...inEvaluation(id), body: { name } })).then(refresh);
  }
  async function remove(): Promise<void> {
    if (!confirm("Delete this evaluation, with its gold standards and runs?")) return;
    await call(api.DELETE(ROUTE, inEvaluation(id)));
    route(siteUrl("evaluations"));
  }
  return (
    <Shell title={found.data?.name ?? "Evaluation"}>
      <Loaded from={found}>
        {(evaluation) => (
          <>
            <header>
              <a class="back-link" href={siteUrl("evaluations")}>
                ‹ Evaluations
              </a>
              <h1 dir="auto">{evaluation.name}</h1>
            </header>
            <Results evaluation={evaluation} />
            <div class="columns level">
              <Sources evaluation={evaluation} part="gold" />
              <Sources evaluation={evaluation} part="run" />
            </div>
            <ScoringRules evaluation={evaluation} />
            <div class="row">
              <ActionButton onClick={() => rename(evaluation.name)}>Rename</ActionButton>
              <ActionButton onClick={remove}>Delete this evaluation</ActionButton>
            </div>
          </>
        )}
      </Loaded>
    </Shell>
  );
}
