import type { VNode } from "preact";
import { api, call } from "../../api/client";
import { refresh } from "../../api/queryClient";
import type { Job, Project } from "../../api/types";
import { ActionButton } from "../../ui/forms";
import { isUnderWay, JobLine } from "../../ui/JobLine";

export function ProjectJobs({ project, jobs }: { project: Project; jobs: Job[] }): VNode {
  async function cancel(job_id: number): Promise<void> {
    const params = { path: { project_id: project.id, job_id } };
    await call(api.POST("/api/projects/{project_id}/jobs/{job_id}/cancel/", { params }));
    refresh();
  }
  return (
    <>
      {jobs.map((job) => (
        <div key={job.id} class="stoppable">
          <JobLine job={job} />
          {isUnderWay(job) && project.my_role === "admin" && (
            <ActionButton onClick={() => cancel(job.id)}>Cancel</ActionButton>
          )}
        </div>
      ))}
    </>
  );
}
