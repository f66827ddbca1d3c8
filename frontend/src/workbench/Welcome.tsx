import type { VNode } from "preact";
import { api, call, inProject } from "../api/client";
import { refreshProject } from "../api/queries";
import type { Project } from "../api/types";
import { percent, plural } from "../format";
import { GuidelinesReader } from "../guidelines/GuidelinesReader";
import { useGuidelines } from "../guidelines/loading";
import { kindOf } from "../kinds/registry";
import { ActionButton } from "../ui/forms";
import { Shell } from "../ui/Shell";
import { Loaded } from "../ui/states";

function Steps({ project }: { project: Project }): VNode {
  const { noun } = kindOf(project).items;
  const practices = project.my_batches.filter((batch) => batch.practice && batch.headway.left > 0);
  return (
    <ol class="welcome-steps">
      <li>Read this page. The guidelines stay one key away while you work.</li>
      {practices.map(({ id, headway, pass_mark }) => (
        <li key={id}>
          Practise on {plural(headway.left, noun)}, and see the right answers.
          {pass_mark !== null && ` You need ${percent(pass_mark)} to go on, and may try again.`}
        </li>
      ))}
      {project.my_quota === null ? (
        <li>Label real {noun}s. Each answer is saved as you give it.</li>
      ) : (
        <li>
          Label {plural(project.my_quota, `real ${noun}`)}, and get your completion code. Skipped {noun}s do not count.
        </li>
      )}
    </ol>
  );
}

/** What someone who has joined by a cohort’s link reads before they get any task. */
export function Welcome({ project }: { project: Project }): VNode {
  const { found } = useGuidelines(project);
  async function start(): Promise<void> {
    await call(api.POST("/api/projects/{project_id}/welcome/", inProject(project.id)));
    refreshProject();
  }
  return (
    <Shell title={project.name}>
      <div class="stack welcome">
        <h1>{project.name}</h1>
        {project.instructions && <p class="instructions">{project.instructions}</p>}
        <Steps project={project} />
        <Loaded from={found}>
          {(guidelines) => (
            <>
              <section class="card">
                <h2>Guidelines</h2>
                <GuidelinesReader guidelines={guidelines} scheme={project} since={0} />
              </section>
              <div class="row">
                <ActionButton primary onClick={start}>
                  I have read this. Start
                </ActionButton>
              </div>
            </>
          )}
        </Loaded>
      </div>
    </Shell>
  );
}
