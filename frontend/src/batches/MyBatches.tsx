import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { api, call } from "../api/client";
import type { MyBatch, Project } from "../api/types";
import { percent, plural } from "../format";
import { siteUrl } from "../paths";
import { ActionButton } from "../ui/forms";
import { doneOf, Due, ProgressBar } from "./progress";

export function PractiseAgain(props: {
  project: number;
  batch: MyBatch;
  primary?: boolean;
  onStarted: () => unknown;
}): VNode {
  const params = { path: { project_id: props.project, batch_id: props.batch.id } };
  const again = (): Promise<unknown> =>
    call(api.POST("/api/projects/{project_id}/batches/{batch_id}/again/", { params })).then(props.onStarted);
  return (
    <ActionButton primary={props.primary} onClick={again}>
      Practise again
    </ActionButton>
  );
}

function Score({ batch, score }: { batch: MyBatch; score: number }): VNode {
  if (!batch.bars_entry && Math.round(score * 100) < Math.round((batch.pass_mark ?? 0) * 100))
    return <span class="tag">scored {percent(score)}, and let in</span>;
  return <span class={batch.bars_entry ? "tag failed" : "tag done"}>scored {percent(score)}</span>;
}

/** What waits for one person in a project. */
export function MyBatches({ project }: { project: Project }): VNode {
  const { route } = useLocation();
  return (
    <ul class="stack my-batches">
      {project.my_sent_back > 0 && (
        <li>
          <span class="tag queued">{plural(project.my_sent_back, "page")} sent back to you</span>
        </li>
      )}
      {project.my_batches
        .filter((batch) => batch.headway.left || batch.score !== null)
        .map((batch) => (
          <li key={batch.id} class="row">
            <b>{batch.name}</b>
            {batch.practice && <span class="tag">practice</span>}
            {batch.score === null ? (
              <>
                <ProgressBar of={batch.headway} /> <small>{doneOf(batch.headway)}</small>
                <Due date={batch.due} progress={batch.headway} />
              </>
            ) : (
              <Score batch={batch} score={batch.score} />
            )}
            {batch.paused && <span class="tag queued">paused</span>}
            {batch.bars_entry && <small>{percent(batch.pass_mark!)} is needed before other work</small>}
            {batch.score !== null && !batch.paused && (
              <PractiseAgain
                project={project.id}
                batch={batch}
                onStarted={() => route(siteUrl(`projects/${project.id}/label`))}
              />
            )}
          </li>
        ))}
    </ul>
  );
}
