import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { inProject } from "../../api/client";
import { apiQuery } from "../../api/queries";
import type { Learning } from "../../api/types";
import { count, percent } from "../../format";
import { Loaded } from "../../ui/states";
import { JobsCard, WorkerWarnings } from "../shared/learning";
import { LabelCounts, PositiveFigure, ProgressFigures, ShareBar } from "../shared/overview";
import type { OverviewProps } from "../taskKind";
import { Fallbacks, ModelCard } from "./LearningCards";
import { strategyName } from "./strategies";

const POLL_MS = 4000;

function Yield({ project, progress, learning }: OverviewProps & { learning: Learning }): VNode {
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
                <ShareBar share={positive / labelled} strong />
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

export function PageLabelOverview({ project, progress }: OverviewProps): VNode {
  const found = useQuery(
    apiQuery("/api/projects/{project_id}/learning/", { ...inProject(project.id), pollMs: POLL_MS }),
  );
  return (
    <Loaded from={found}>
      {(learning) => (
        <>
          <WorkerWarnings learning={learning} />
          <ProgressFigures project={project} progress={progress}>
            <PositiveFigure name={`With ${project.target}`} progress={progress} />
          </ProgressFigures>
          <div class="columns level">
            <LabelCounts project={project} progress={progress} />
            <Yield project={project} progress={progress} learning={learning} />
            <ModelCard project={project} learning={learning} />
            <JobsCard learning={learning} queued={progress.queued} />
          </div>
        </>
      )}
    </Loaded>
  );
}
