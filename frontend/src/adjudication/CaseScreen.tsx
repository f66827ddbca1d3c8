import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { inProject } from "../api/client";
import { problemOf } from "../api/errors";
import { apiQuery, projectQuery } from "../api/queries";
import { ONLY_WHEN_ASKED, tryAgain } from "../api/queryClient";
import { kindOf } from "../kinds/registry";
import { Shell } from "../ui/Shell";
import { Loading, Problem } from "../ui/states";
import { caseAddress, useCaseFilter } from "./caseFilters";

export function CaseScreen({ id, item }: { id: number; item: number }): VNode {
  const filter = useCaseFilter();
  const [visit, setVisit] = useState(0);
  const projectFound = useQuery(projectQuery(id));
  const guidelinesFound = useQuery(apiQuery("/api/projects/{project_id}/guidelines/", inProject(id)));
  const project = projectFound.data;
  const guidelines = guidelinesFound.data;
  const params = { path: { project_id: id, item }, query: { shelf: filter } };
  const found = useQuery({
    ...apiQuery("/api/projects/{project_id}/cases/{item}/", { params }),
    meta: ONLY_WHEN_ASKED,
  });
  const caseInfo = found.data;
  if (project && guidelines && caseInfo) {
    const kind = kindOf(project);
    // The view starts again whenever the text, the answers or the gold have changed.
    const key = `${item}/${caseInfo.page.text_version}/${caseInfo.gold?.id}/${caseInfo.basis.join()}/${visit}`;
    return (
      <kind.Adjudication
        key={key}
        project={project}
        rules={guidelines.rules}
        caseInfo={caseInfo}
        filter={filter}
        reload={() => void found.refetch()}
        startAfresh={() => setVisit(visit + 1)}
      />
    );
  }
  const problem = problemOf(projectFound) || problemOf(guidelinesFound) || problemOf(found);
  if (!problem) return <Loading />;
  return (
    <Shell title="Adjudication">
      <Problem message={problem} retry={tryAgain} />
      <a href={caseAddress(id, filter)}>Back to the list</a>
    </Shell>
  );
}
