import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call, inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Project, Schemas } from "../api/types";
import { count } from "../format";
import { Download } from "../ui/Download";
import { ActionButton } from "../ui/forms";
import { QueryProblem } from "../ui/states";

const POLL_MS = 10_000;

/** The paid workers, and the codes that they have earned. */
export function Workers({ project }: { project: Project }): VNode {
  const found = useQuery(
    apiQuery("/api/projects/{project_id}/workers/", { ...inProject(project.id), pollMs: POLL_MS }),
  );
  async function giveCode({ member, worker_id }: Schemas["PaidWorker"]): Promise<void> {
    if (!confirm(`Give ${worker_id} the completion code now? Their work ends, and the code cannot be taken back.`))
      return;
    const params = { path: { project_id: project.id, member_id: member } };
    await call(api.POST("/api/projects/{project_id}/workers/{member_id}/code/", { params })).finally(refresh);
  }
  if (!found.data?.length) return <QueryProblem of={found} />;
  return (
    <section class="card workers">
      <div class="row spread">
        <h2>Paid workers</h2>
        <Download class="button" path={`api/projects/${project.id}/workers/workers.csv`}>
          Download as CSV
        </Download>
      </div>
      <QueryProblem of={found} />
      <table>
        <thead>
          <tr>
            <th>Worker id</th>
            <th class="number">Labelled</th>
            <th>Completion code</th>
          </tr>
        </thead>
        <tbody>
          {found.data.map((worker) => (
            <tr key={worker.member}>
              <th scope="row">
                {worker.worker_id} {worker.set_aside && <span class="tag queued">set aside</span>}
                <small>
                  {worker.username}, <bdi>{worker.cohort}</bdi>
                </small>
              </th>
              <td class="number">
                {count(worker.labelled)} of {count(worker.quota)}
              </td>
              <td>
                {worker.code ? (
                  <code>{worker.code}</code>
                ) : (
                  <ActionButton onClick={() => giveCode(worker)}>Give it now</ActionButton>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
