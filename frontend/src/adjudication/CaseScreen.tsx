import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { fetchProject } from "../api/fetching";
import { useResource } from "../api/hooks";
import { fetchGuidelines } from "../guidelines/loading";
import { wordsOf } from "../spans/words";
import { Shell } from "../ui/Shell";
import { Loading, Problem } from "../ui/states";
import { PageCase } from "./PageCase";
import { address, useShelf } from "./shelves";
import { SpanCase } from "./SpanCase";

export function CaseScreen({ id, item }: { id: number; item: number }): VNode {
  const shelf = useShelf();
  const [visit, setVisit] = useState(0);
  const setting = useResource(() => Promise.all([fetchProject(id), fetchGuidelines(id)]));
  const [project, guidelines] = setting.data ?? [];
  const found = useResource(async () => {
    if (!project) return undefined;
    const params = { path: { project_id: id, item }, query: { shelf } };
    const request = call(api.GET("/api/projects/{project_id}/cases/{item}/", { params }));
    return Promise.all([request, project.kind === "span" ? wordsOf(item) : undefined]);
  }, `${project?.id}/${item}`);
  const [matter, words] = found.data ?? [];
  if (project && guidelines && matter) {
    const version = `${item}/${matter.gold?.id}/${matter.basis.join()}/${visit}`;
    const props = {
      project,
      rules: guidelines.rules,
      matter,
      shelf,
      reload: found.reload,
      reloadProject: setting.reload,
      startAfresh: () => setVisit(visit + 1),
    };
    return words ? <SpanCase key={version} {...props} words={words} /> : <PageCase key={version} {...props} />;
  }
  if (!setting.error && !found.error) return <Loading />;
  return (
    <Shell title="Adjudication">
      <Problem message={setting.error || found.error} retry={setting.error ? setting.reload : found.reload} />
      <a href={address(id, shelf)}>Back to the queue</a>
    </Shell>
  );
}
