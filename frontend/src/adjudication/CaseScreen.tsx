import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { problemOf } from "../api/errors";
import { apiQuery, projectQuery } from "../api/queries";
import { ONLY_WHEN_ASKED, tryAgain } from "../api/queryClient";
import { wordsOf } from "../spans/words";
import { Shell } from "../ui/Shell";
import { Loading, Problem } from "../ui/states";
import { PageCase } from "./PageCase";
import { address, useShelf } from "./shelves";
import { SpanCase } from "./SpanCase";

export function CaseScreen({ id, item }: { id: number; item: number }): VNode {
  const shelf = useShelf();
  const [visit, setVisit] = useState(0);
  const setting = useQuery(projectQuery(id));
  const guidelinesQuery = useQuery(apiQuery("/api/projects/{project_id}/guidelines/", inProject(id)));
  const project = setting.data;
  const guidelines = guidelinesQuery.data;
  const params = { path: { project_id: id, item }, query: { shelf } };
  const found = useQuery({
    queryKey: ["case with words", params],
    queryFn: () =>
      Promise.all([
        call(api.GET("/api/projects/{project_id}/cases/{item}/", { params })),
        project?.kind === "span" ? wordsOf(item) : undefined,
      ]),
    enabled: project !== undefined,
    meta: ONLY_WHEN_ASKED,
  });
  const [matter, words] = found.data ?? [];
  if (project && guidelines && matter) {
    const version = `${item}/${matter.gold?.id}/${matter.basis.join()}/${visit}`;
    const props = {
      project,
      rules: guidelines.rules,
      matter,
      shelf,
      reload: () => void found.refetch(),

      startAfresh: () => setVisit(visit + 1),
    };
    return words ? <SpanCase key={version} {...props} words={words} /> : <PageCase key={version} {...props} />;
  }
  const problem = problemOf(setting) || problemOf(guidelinesQuery) || problemOf(found);
  if (!problem) return <Loading />;
  return (
    <Shell title="Adjudication">
      <Problem message={problem} retry={tryAgain} />
      <a href={address(id, shelf)}>Back to the queue</a>
    </Shell>
  );
}
