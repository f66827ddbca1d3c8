/** Cards and buttons for the kinds whose projects train a model of pages or of lines. */
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useSignedIn } from "../../account/session";
import { api, call, inProject } from "../../api/client";
import type { Learning, Project } from "../../api/types";
import { plural } from "../../format";
import { siteUrl } from "../../paths";
import { ActionButton } from "../../ui/forms";
import { JobLine } from "../../ui/JobLine";

const WITHOUT_WORKER: Record<string, string> = {
  sampling:
    "No worker is choosing pages. If the site has just started, one will soon. Labelling goes on, in random order once the queue is empty.",
  training: "No worker is training, so the model stays as it is.",
};

export function WorkerWarnings({ learning }: { learning: Learning }): VNode | null {
  const warnings = learning.workers.flatMap(({ queue, alive }) => (alive ? [] : (WITHOUT_WORKER[queue] ?? [])));
  return warnings.length ? (
    <p class="notice warning" role="status">
      {warnings.join(" ")}
    </p>
  ) : null;
}

export function JobsCard({ learning, queued }: { learning: Learning; queued?: number }): VNode {
  return (
    <section class="card">
      <h2>Jobs and workers</h2>
      <div class="row">
        {learning.workers.map(({ queue, alive }) => (
          <span key={queue} class={`tag ${alive ? "done" : "failed"}`}>
            {queue}: {alive ? "up" : "no worker"}
          </span>
        ))}
        {queued !== undefined && <small>{plural(queued, "page")} in the queue</small>}
      </div>
      <ul class="stack">
        {learning.jobs.map((job) => (
          <li key={job.id}>
            <JobLine job={job} />
          </li>
        ))}
      </ul>
    </section>
  );
}

/** It changes the library, so only site admins see it. */
export function FindPoemsAgain({ project, model }: { project: Project; model: number }): VNode | null {
  const { user } = useSignedIn();
  const { route } = useLocation();
  async function findPoems(): Promise<void> {
    const warning = "This replaces the poems found in the project’s books, for everyone, and numbers them anew.";
    if (!confirm(`${warning} People’s corrections are kept.`)) return;
    await call(api.POST("/api/projects/{project_id}/find-poems/", inProject(project.id)));
    route(siteUrl(`collections/${project.collections[0]}/poems`));
  }
  if (!user.site_admin) return null;
  return <ActionButton onClick={findPoems}>Find the poems again with model {model}</ActionButton>;
}
