import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { isRefusal, problemOf } from "../api/errors";
import { projectQuery } from "../api/queries";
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
  const found = useQuery(projectQuery(id, LABELS_REFRESH_MS));
  // The screen before may have left an old copy, which would not know of new guidelines.
  const project = found.isFetchedAfterMount ? found.data : undefined;
  const error = problemOf(found);
  if (isRefusal(found.error)) {
    return (
      <Shell title="Labelling">
        <Removed project={id} />
      </Shell>
    );
  }
  if (project && project.my_role !== "researcher") return <OfKind project={project} />;
  if (!project && !error) return <Loading />;
  return (
    <Shell title="Labelling">
      <Problem message={project ? "Researchers see everyone’s answers, so they do not label." : error} />
    </Shell>
  );
}

function OfKind({ project }: { project: Project }): VNode {
  const bench = useBench(project);
  if (bench.desk.practised) return <Lesson bench={bench} task={bench.desk.practised} />;
  return project.kind === "span" ? <SpanBench bench={bench} /> : <PageBench bench={bench} />;
}
