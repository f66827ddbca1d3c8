import type { VNode } from "preact";
import { fetchProject } from "../api/fetching";
import { useResource } from "../api/hooks";
import type { Project } from "../api/types";
import { SpanBench } from "../spans/SpanBench";
import { Shell } from "../ui/Shell";
import { Loading, Problem } from "../ui/states";
import { useBench } from "./bench";
import { Lesson } from "./Lesson";
import { PageBench } from "./PageBench";
import { Removed } from "./Removed";

const LABELS_REFRESH_MS = 30_000;

export function Workbench({ id }: { id: number }): VNode {
  const load = (): Promise<Project> => fetchProject(id);
  const { data: project, error, refused, reload } = useResource(load, id, LABELS_REFRESH_MS);
  if (refused) {
    return (
      <Shell title="Labelling">
        <Removed project={id} />
      </Shell>
    );
  }
  if (project && project.my_role !== "researcher") return <OfKind project={project} reloadProject={reload} />;
  if (!project && !error) return <Loading />;
  return (
    <Shell title="Labelling">
      <Problem message={project ? "Researchers see everyone’s answers, so they do not label." : error} />
    </Shell>
  );
}

function OfKind({ project, reloadProject }: { project: Project; reloadProject: () => void }): VNode {
  const bench = useBench(project, reloadProject);
  if (bench.desk.practised) return <Lesson bench={bench} task={bench.desk.practised} />;
  return project.kind === "span" ? <SpanBench bench={bench} /> : <PageBench bench={bench} />;
}
