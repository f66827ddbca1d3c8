import { useQueries } from "@tanstack/preact-query";
import { useEffect } from "preact/hooks";
import { problemOf } from "../../api/errors";
import { apiQuery } from "../../api/queries";
import { ONLY_WHEN_ASKED } from "../../api/queryClient";
import type { Suggestion } from "../../api/types";
import type { WorkbenchState } from "../../workbench/state";

export interface SuggestedRoles {
  spans: Suggestion[];
  /** They could not be loaded, so the page is labelled without them. */
  failed: boolean;
}

/**
 * The finder's roles for the task on screen, or undefined while they load. Those of the other held tasks load with
 * them, so that the next page needs no wait. They are not loaded again, since Enter must save what its presser saw.
 */
export function useSuggestedRoles({ project, tasks }: WorkbenchState): SuggestedRoles | undefined {
  const shown = tasks.current.value;
  const wanted = shown ? [shown, ...tasks.held.value.filter(({ id }) => id !== shown.id)] : [];
  const [query] = useQueries({
    queries: wanted.map((task) => ({
      ...apiQuery("/api/projects/{project_id}/tasks/{task_id}/suggested-roles/", {
        params: { path: { project_id: project.id, task_id: task.id } },
        dependsOn: task.page.text_version,
      }),
      staleTime: Infinity,
      meta: ONLY_WHEN_ASKED,
    })),
  });
  const data = query?.data;
  const outdated = data !== undefined && data.text_version !== shown?.page.text_version;
  useEffect(() => {
    if (outdated) void tasks.reread(); // The page has been corrected since it came.
  }, [outdated, tasks]);
  if (data && !outdated) return { spans: data.spans, failed: false };
  return outdated || (query && problemOf(query)) ? { spans: [], failed: true } : undefined;
}
