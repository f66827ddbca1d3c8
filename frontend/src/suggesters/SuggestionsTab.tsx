import { useQuery } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import type { TabProps } from "../project/tabs";
import { Loaded } from "../ui/states";
import { PlanSettings } from "./PlanSettings";
import { suggestersQuery } from "./requests";
import { SourceList } from "./SourceList";

/** `builtIn` is a `SourceRow` for each source that the kind has of itself. They are trusted most. */
export function SuggestionsTab({ project, builtIn }: TabProps & { builtIn?: ComponentChildren }): VNode {
  const found = useQuery(suggestersQuery(project));
  return (
    <Loaded from={found}>
      {(listed) => (
        <>
          <SourceList project={project} listed={listed} builtIn={builtIn} />
          <PlanSettings project={project} plan={listed.plan} />
        </>
      )}
    </Loaded>
  );
}
