import { useQuery } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import type { TabProps } from "../project/tabs";
import { Loaded } from "../ui/states";
import { PlanSettings } from "./PlanSettings";
import { suggestersQuery } from "./requests";
import { ScoreTable } from "./ScoreTable";
import { SourceList } from "./SourceList";
import { SuggestionEffect } from "./SuggestionEffect";

/** `builtIn` is a `SourceRow` for each source that the kind has of itself. They are trusted most. */
export function SuggestionsTab({ project, builtIn }: TabProps & { builtIn?: ComponentChildren }): VNode {
  const found = useQuery(suggestersQuery(project));
  return (
    <Loaded from={found}>
      {(listed) => (
        <>
          <SourceList project={project} listed={listed} builtIn={builtIn} />
          <ScoreTable project={project} />
          <PlanSettings project={project} plan={listed.plan} />
          <SuggestionEffect project={project} />
        </>
      )}
    </Loaded>
  );
}
