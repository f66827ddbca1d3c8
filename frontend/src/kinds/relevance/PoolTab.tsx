import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { api, call, inProject } from "../../api/client";
import { apiQuery } from "../../api/queries";
import { refresh } from "../../api/queryClient";
import type { TabProps } from "../../project/tabs";
import { ActionButton } from "../../ui/forms";
import { isUnderWay } from "../../ui/JobLine";
import { Empty, Loaded } from "../../ui/states";
import { ProjectJobs } from "../shared/ProjectJobs";
import { FollowUps } from "./FollowUps";
import { AddQueries, QueryTable } from "./Queries";
import { AddRuns, RunTable } from "./Runs";

const POLL_MS = { busy: 1000, resting: 15_000 };

export function PoolTab({ project }: TabProps): VNode {
  const here = inProject(project.id);
  const found = useQuery(
    apiQuery("/api/projects/{project_id}/pool/", {
      ...here,
      pollMs: ({ job }) => (job && isUnderWay(job) ? POLL_MS.busy : POLL_MS.resting),
    }),
  );
  const retry = (): Promise<void> =>
    call(api.POST("/api/projects/{project_id}/pool/", { ...here, body: { methods: [] } })).then(refresh);
  const admin = project.my_role === "admin";
  return (
    <Loaded from={found}>
      {(pool) => {
        const props = { project, pool };
        return (
          <>
            {pool.queries.length ? (
              <QueryTable key="queries" {...props} />
            ) : (
              <Empty title="No queries yet">
                <p>
                  Start by writing queries. The best results that several search methods find for them are then gathered
                  in one pool, which people judge in shuffled order.
                </p>
              </Empty>
            )}
            {admin && (
              <div key="adding" class="columns level">
                <AddQueries {...props} />
                <AddRuns {...props} />
              </div>
            )}
            {pool.job && <ProjectJobs project={project} jobs={[pool.job]} />}
            {admin && pool.job && ["failed", "cancelled"].includes(pool.job.state) && (
              <div class="row">
                <ActionButton onClick={retry}>Try again</ActionButton>
              </div>
            )}
            {pool.runs.length > 0 && <RunTable {...props} />}
            {admin && pool.all_queries.judged > 0 && <FollowUps {...props} />}
          </>
        );
      }}
    </Loaded>
  );
}
