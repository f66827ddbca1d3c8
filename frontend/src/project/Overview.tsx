import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { inProject } from "../api/client";
import { apiQuery } from "../api/queries";
import { kindOf } from "../kinds/registry";
import { Loaded } from "../ui/states";
import type { TabProps } from "./tabs";

const POLL_MS = 4000;

export function Overview({ project }: TabProps): VNode {
  const found = useQuery(
    apiQuery("/api/projects/{project_id}/progress/", { ...inProject(project.id), pollMs: POLL_MS }),
  );
  const kind = kindOf(project);
  return <Loaded from={found}>{(progress) => <kind.Overview project={project} progress={progress} />}</Loaded>;
}
