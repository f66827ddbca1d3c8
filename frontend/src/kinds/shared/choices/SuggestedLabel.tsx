import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { apiQuery } from "../../../api/queries";
import { ONLY_WHEN_ASKED } from "../../../api/queryClient";
import type { Label, Project, Task } from "../../../api/types";
import { sourceName } from "../../../suggesters/sourceName";
import { dropFocus } from "../../../ui/focus";
import { type Shortcut, ShortcutButton } from "../../../ui/keys";

const POLL_MS = 700;
/** In a project with no suggester, the workbench asks this seldom, and not for every page. */
const QUIET_MS = 60_000;

export interface LabelSuggestion {
  label: Label;
  source: string;
}

/**
 * The label that is suggested for a task, once it has come. Nothing waits for it, and a failure only means that there
 * is none. Give a task only while its page is on screen, since the server records what it sends as shown.
 */
export function useSuggestedLabel(project: Project, task: Task | undefined): LabelSuggestion | undefined {
  const quietUntil = useRef(0);
  const { data } = useQuery({
    ...apiQuery("/api/projects/{project_id}/tasks/{task_id}/suggestions/", {
      params: { path: { project_id: project.id, task_id: task?.id ?? 0 } },
      pollMs: ({ pending }) => (pending ? POLL_MS : 0),
    }),
    enabled: task !== undefined && performance.now() >= quietUntil.current,
    meta: ONLY_WHEN_ASKED,
  });
  useEffect(() => {
    if (data && !data.project_suggests) quietUntil.current = performance.now() + QUIET_MS;
  }, [data]);
  const suggested = data?.label;
  const label = project.labels.find(({ id, archived }) => id === suggested?.label && !archived);
  return suggested && label ? { label, source: sourceName(suggested, data.suggesters) } : undefined;
}

/** It floats over the page, so that nothing moves when it arrives. */
export function SuggestedLabel({ of, accept }: { of: LabelSuggestion | undefined; accept: Shortcut }): VNode {
  return (
    <div role="status">
      {of && (
        <section class="suggestions suggested-label" aria-label="Suggestion" onMouseDown={dropFocus}>
          <p>
            <small>Suggested, not saved</small>
            <b dir="auto">{of.label.name}</b>
            <small dir="auto">From: {of.source}</small>
          </p>
          <ShortcutButton of={{ ...accept, does: "Accept" }} />
        </section>
      )}
    </div>
  );
}
