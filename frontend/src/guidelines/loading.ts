import { useQuery, type UseQueryResult } from "@tanstack/preact-query";
import { useEffect, useState } from "preact/hooks";
import { api, call, inProject } from "../api/client";
import { ApiError } from "../api/errors";
import { refreshProject } from "../api/queries";
import type { Guidelines, Project } from "../api/types";

export const hasNewGuidelines = (project: Project): boolean => project.guidelines_version > project.my_guidelines_seen;

export const fetchGuidelines = (
  project_id: number,
  query?: { version?: number; since?: number },
): Promise<Guidelines> =>
  call(api.GET("/api/projects/{project_id}/guidelines/", { params: { path: { project_id }, query } }));

const kept = new Map<number, Guidelines>();

/** Loads a copy, so that the guidelines can be read while the server cannot be reached. */
export const keepGuidelines = (project: number): Promise<unknown> =>
  fetchGuidelines(project).then(
    (guidelines) => kept.set(project, guidelines),
    () => "they are fetched when opened",
  );

/** Loads the guidelines with their changes since the reader last saw them or, for a chosen version, since the one before. */
export function useGuidelines(
  project: Project,

  chosen?: number,
): { found: UseQueryResult<Guidelines>; since: number } {
  const [lastSeen] = useState(project.my_guidelines_seen);
  const since = chosen ? chosen - 1 : lastSeen;
  const found = useQuery({
    queryKey: ["guidelines or their copy", project.id, project.guidelines_version, chosen, since],
    queryFn: () =>
      fetchGuidelines(project.id, { version: chosen, since }).catch((error: unknown) => {
        const copy = !chosen && error instanceof ApiError && !error.status && kept.get(project.id);
        if (!copy) throw error;
        return copy;
      }),
  });
  const version = found.data?.version ?? 0;
  useEffect(() => {
    if (version <= lastSeen) return;
    call(api.POST("/api/projects/{project_id}/guidelines/seen/", { ...inProject(project.id), body: { version } })).then(
      refreshProject,
      () => "they are shown as new once more",
    );
  }, [version, lastSeen, project.id]);
  return { found, since };
}
