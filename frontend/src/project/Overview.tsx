import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { inProject } from "../api/client";
import { apiQuery, collectionsQuery } from "../api/queries";
import { kindOf } from "../kinds/registry";
import { Loaded } from "../ui/states";
import type { TabProps } from "./tabs";

const POLL_MS = 4000;

function WhatItIsOn({ project, description }: TabProps & { description: string }): VNode {
  const { data: collections = [] } = useQuery(collectionsQuery);
  const names = collections.filter(({ id }) => project.collections.includes(id)).map(({ name }) => `“${name}”`);
  return (
    <p>
      <b>On part of {names.join(", ") || "its collections"}.</b> {description}
    </p>
  );
}

export function Overview({ project }: TabProps): VNode {
  const found = useQuery(
    apiQuery("/api/projects/{project_id}/progress/", { ...inProject(project.id), pollMs: POLL_MS }),
  );
  const kind = kindOf(project);
  return (
    <>
      {project.part && <WhatItIsOn project={project} description={project.part.description} />}
      <Loaded from={found}>{(progress) => <kind.Overview project={project} progress={progress} />}</Loaded>
    </>
  );
}
