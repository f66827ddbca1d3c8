import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { inProject } from "../../../api/client";
import { apiQuery } from "../../../api/queries";
import type { EntityLearning } from "../../../api/types";
import { siteUrl } from "../../../paths";
import type { TabProps } from "../../../project/tabs";
import { BUILT_IN_NAMES } from "../../../suggesters/sourceName";
import { SourceRow } from "../../../suggesters/SourceRow";
import { SuggestionsTab } from "../../../suggesters/SuggestionsTab";
import { acceptance, type State } from "../../../suggesters/wording";
import { Loaded } from "../../../ui/states";

const ON: State = { name: "on", tone: "done", detail: "" };

function modelState({ in_use, plan, jobs }: EntityLearning): State {
  if (plan.recipe === "none") return { name: "off", tone: "", detail: "" };
  if (!in_use) return { name: "not trained yet", tone: "", detail: "" };
  const failed = jobs.find(({ kind, state }) => kind === "suggest" && state === "failed");
  return failed ? { name: "error", tone: "failed", detail: failed.message } : ON;
}

function BuiltInSources({ project, learning }: TabProps & { learning: EntityLearning }): VNode {
  const accepted = (source: string): string =>
    acceptance(learning.acceptance.find((each) => each.source === source) ?? { shown: 0, kept: 0 });
  const model = learning.in_use ? `model ${learning.in_use} is in use` : "learns from your answers";
  return (
    <>
      <SourceRow
        name={BUILT_IN_NAMES.model}
        state={modelState(learning)}
        facts={["Built in", model, accepted("model")]}
        controls={<a href={siteUrl(`projects/${project.id}/model`)}>See its training</a>}
      />
      <SourceRow
        name={BUILT_IN_NAMES.names}
        state={ON}
        facts={["Built in", "names that people have marked on other pages", accepted("names")]}
      />
    </>
  );
}

export function SpanSuggestionsTab({ project }: TabProps): VNode {
  const found = useQuery(apiQuery("/api/projects/{project_id}/entities/models/", inProject(project.id)));
  return (
    <Loaded from={found}>
      {(learning) => (
        <SuggestionsTab project={project} builtIn={<BuiltInSources project={project} learning={learning} />} />
      )}
    </Loaded>
  );
}
