import { useMutation, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { messageOf } from "../api/errors";
import { apiQuery, refreshProject } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { TabProps } from "../project/tabs";
import { Choice } from "../ui/forms";
import { Empty, Loaded, Problem } from "../ui/states";
import { useUrlParams } from "../ui/urlParams";
import { BatchCard } from "./BatchCard";
import { Dashboard } from "./Dashboard";
import { NewBatch } from "./NewBatch";

const POLL_MS = 10_000;

export function BatchesTab({ project }: TabProps): VNode {
  const here = inProject(project.id);
  const batches = useQuery(apiQuery("/api/projects/{project_id}/batches/", { ...here, pollMs: POLL_MS }));
  const [urlParams, setUrlParams] = useUrlParams();
  const [adding, setAdding] = useState(Boolean(urlParams.collection)); // it came from a search

  const setting = useMutation({
    mutationFn: (batches_only: boolean) =>
      call(api.PATCH("/api/projects/{project_id}/", { ...here, body: { batches_only } })),
    onSuccess: refreshProject,
  });
  function onChange(): void {
    setAdding(false);
    if (urlParams.collection) setUrlParams({ collection: "" });

    refresh();
  }

  if (adding) return <NewBatch project={project} number={(batches.data?.length ?? 0) + 1} onDone={onChange} />;
  return (
    <Loaded from={batches}>
      {(all) => (
        <>
          {project.my_role === "admin" && (
            <div class="row spread">
              <Choice
                defaultChecked={project.batches_only}
                onChange={(event) => setting.mutate(event.currentTarget.checked)}
              >
                People get only the pages of their batches. <small>Otherwise they go on with the open queue.</small>
              </Choice>
              <button class="primary" onClick={() => setAdding(true)}>
                New batch
              </button>
            </div>
          )}
          <Problem message={messageOf(setting.error)} />
          {!all.length && (
            <Empty title="No batches yet">
              <p>
                A batch shares pages evenly among the people you choose, with some overlap and a due date. A practice
                batch lets them learn on pages whose answers are known.
              </p>
            </Empty>
          )}
          {all.map((batch) => (
            <BatchCard key={batch.id} project={project} batch={batch} onChange={onChange} />
          ))}
          <section class="card" aria-label="The whole project">
            <h2>
              The whole project{" "}
              <small>Times are the seconds spent on each page. Pauses of over five minutes are not counted.</small>
            </h2>
            <Dashboard project={project} />
          </section>
        </>
      )}
    </Loaded>
  );
}
