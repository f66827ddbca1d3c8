import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { isRefusal, problemOf } from "../api/errors";
import { projectQuery } from "../api/queries";
import type { Project } from "../api/types";
import { kindOf } from "../kinds/registry";
import { Shell } from "../ui/Shell";
import { Empty, Loading, Problem } from "../ui/states";
import { CompletionCode } from "./CompletionCode";
import { NotAMember } from "./NotAMember";
import { useWorkbench } from "./useWorkbench";
import { Welcome } from "./Welcome";

const LABELS_REFRESH_MS = 30_000;

export function Workbench({ id }: { id: number }): VNode {
  const found = useQuery(projectQuery(id, LABELS_REFRESH_MS));
  // The screen before may have left an old copy, which would not know of new guidelines.
  const project = found.isFetchedAfterMount ? found.data : undefined;
  const error = problemOf(found);
  if (isRefusal(found.error)) {
    return (
      <Shell title="Labelling">
        <NotAMember project={id} />
      </Shell>
    );
  }
  if (project?.my_work_set_aside) {
    return (
      <Shell title="Labelling">
        <CompletionCode project={id}>
          <Empty title="Your work here has been set aside">
            <p>It is kept, but you cannot label in this project for now. Ask its admin.</p>
          </Empty>
        </CompletionCode>
      </Shell>
    );
  }
  if (project?.my_welcome_due) return <Welcome project={project} />;
  if (project && project.my_role !== "researcher") return <OpenWorkbench project={project} />;
  if (!project && !error) return <Loading />;
  return (
    <Shell title="Labelling">
      <Problem message={project ? "Researchers see everyone’s answers, so they do not label." : error} />
    </Shell>
  );
}

function OpenWorkbench({ project }: { project: Project }): VNode {
  const workbench = useWorkbench(project);
  const kind = kindOf(project);
  const practised = workbench.tasks.practised.value;
  if (practised) return <kind.PracticeResult workbench={workbench} task={practised} />;
  return <kind.Workbench workbench={workbench} />;
}
