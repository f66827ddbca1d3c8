import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import type { Learning, Progress, Project } from "../api/types";
import { OfferSkipped } from "../batches/OfferSkipped";
import { capital, count, percent, plural } from "../format";
import { MorePairs } from "../judging/FollowUps";
import { isJudging, itemNoun } from "../judging/kinds";
import { Figure } from "../ui/Figure";
import { Loaded } from "../ui/states";
import { Fallbacks, JobsCard, ModelCard, WorkerWarnings } from "./LearningCards";
import { strategyName } from "./strategies";

const POLL_MS = 4000;

interface Props {
  project: Project;
  progress: Progress;
}

function Bar({ share, strong }: { share: number; strong: boolean }): VNode {
  return (
    <td class="bar" aria-hidden="true">
      <span class={strong ? "strong" : undefined} style={{ width: percent(share) }} />
    </td>
  );
}

function Figures({ project, progress }: Props): VNode {
  const time = progress.seconds_per_page;
  const seconds = (value: number): string => `${value.toFixed(1)} s`;
  const skips = progress.skipped ? `; ${count(progress.skipped)} skipped` : "";
  return (
    <dl class="figures">
      <Figure
        name={`${capital(itemNoun(project))}s labelled`}
        value={count(progress.labelled)}
        note={`of ${count(progress.pages)}${skips}`}
      />
      {project.kind === "span" ? (
        <Figure
          name="Spans"
          value={count(progress.labels.reduce((sum, { answers }) => sum + answers, 0))}
          note="by all annotators"
        />
      ) : (
        project.kind !== "preference" && (
          <Figure
            name={isJudging(project) ? "Relevant" : `With ${project.target}`}
            value={count(progress.positive)}
            note={progress.disputed ? `and ${count(progress.disputed)} not yet settled` : "by their settled answers"}
          />
        )
      )}
      {!isJudging(project) && (
        <Figure
          name="Random sample"
          value={count(progress.random_sample)}
          note={`${progress.random_sample === 1 ? "page" : "pages"}, free of sampling bias`}
        />
      )}
      <Figure
        name={`Time per ${itemNoun(project)}`}
        value={time ? seconds(time.median) : "–"}
        note={
          time
            ? `median; mean ${seconds(time.mean)}; 5–95%: ${time.p5.toFixed(1)}–${seconds(time.p95)}`
            : "nothing timed yet"
        }
      />
    </dl>
  );
}

function LabelCounts({ project, progress }: Props): VNode {
  const most = progress.labels[0]?.answers ?? 1;
  return (
    <section class="card">
      <h2>Labels</h2>
      {progress.labels.length ? (
        <table>
          <thead>
            <tr>
              <th>Label</th>
              <th class="number">{project.kind === "span" ? "Spans" : "Answers"}</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {progress.labels.map(({ label, answers, positive }) => (
              <tr key={label}>
                <th scope="row">
                  {label} {positive && <span class="tag positive">{project.target}</span>}
                </th>
                <td class="number">{count(answers)}</td>
                <Bar share={answers / most} strong={positive} />
              </tr>
            ))}
          </tbody>
        </table>
      ) : progress.labelled ? (
        <p class="muted">No span is marked on the pages labelled so far.</p>
      ) : (
        <p class="muted">
          Nothing is labelled yet.{" "}
          {progress.pages
            ? "Start labelling, or invite someone under People."
            : isJudging(project)
              ? `Add ${project.kind === "relevance" ? "queries and pool their results under Queries" : "pairs below"}.`
              : project.source_project
                ? "Pages arrive as the other project finds them."
                : "Add texts under Import."}
        </p>
      )}
      {progress.awaiting_second > 0 && (
        <small>Waiting for another annotator: {plural(progress.awaiting_second, itemNoun(project))}.</small>
      )}
      {progress.skipped > 0 && project.my_role === "admin" && <OfferSkipped project={project} />}
    </section>
  );
}

function Yield({ project, progress, learning }: Props & { learning: Learning }): VNode {
  return (
    <section class="card">
      <h2>Yield by strategy</h2>
      {progress.strategies.length ? (
        <table>
          <thead>
            <tr>
              <th>Drawn by</th>
              <th class="number">Pages</th>
              <th class="number">With {project.target}</th>
              <th class="number">Yield</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {progress.strategies.map(({ strategy, labelled, positive }) => (
              <tr key={strategy}>
                <th scope="row">{strategyName(strategy)}</th>
                <td class="number">{count(labelled)}</td>
                <td class="number">{count(positive)}</td>
                <td class="number">{percent(positive / labelled)}</td>
                <Bar share={positive / labelled} strong />
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p class="muted">This will show how much {project.target} each way of choosing pages finds.</p>
      )}
      <Fallbacks learning={learning} />
    </section>
  );
}

export function Overview({ project }: { project: Project }): VNode {
  const polled = { ...inProject(project.id), pollMs: POLL_MS };
  const found = useQuery(apiQuery("/api/projects/{project_id}/progress/", polled));
  const learningQuery = useQuery({
    ...apiQuery("/api/projects/{project_id}/learning/", polled),
    enabled: project.kind === "page",
  });
  return (
    <Loaded from={found}>
      {(progress) =>
        project.kind !== "page" ? (
          <>
            <Figures project={project} progress={progress} />
            <LabelCounts project={project} progress={progress} />
            {project.kind === "preference" && <MorePairs project={project} />}
          </>
        ) : (
          <Loaded from={learningQuery}>
            {(learning) => (
              <>
                <WorkerWarnings learning={learning} />
                <Figures project={project} progress={progress} />
                <div class="columns level">
                  <LabelCounts project={project} progress={progress} />
                  <Yield project={project} progress={progress} learning={learning} />
                  <ModelCard project={project} learning={learning} />
                  <JobsCard learning={learning} queued={progress.queued} />
                </div>
              </>
            )}
          </Loaded>
        )
      }
    </Loaded>
  );
}
