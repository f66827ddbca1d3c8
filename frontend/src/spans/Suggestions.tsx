import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { problemOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import type { Task } from "../api/types";
import { plural } from "../format";
import { dropFocus } from "../ui/focus";
import { type Shortcut, ShortcutButton } from "../ui/keys";
import type { Bench } from "../workbench/bench";
import type { HelpedEditor } from "./helped";

const POLL_MS = 700;

/** Returns whether a worker is still reading the page. Labelling goes on without them if they cannot be had. */
export function useSuggestions({ project, desk }: Bench, task: Task, editor: HelpedEditor): boolean {
  const [pending, setPending] = useState(false);
  const params = { path: { project_id: project.id, task_id: task.id } };
  const found = useQuery(
    apiQuery("/api/projects/{project_id}/tasks/{task_id}/suggestions/", {
      params,
      dependsOn: desk.counts?.labelled, // the last page's names count once it is saved
      pollMs: pending ? POLL_MS : 0,
    }),
  );
  const { data } = found;
  const error = problemOf(found);
  useEffect(() => {
    if (data) editor.offer(data.spans);
    if (data || error) setPending(!error && Boolean(data?.pending));
  }, [data, error, editor]);
  return pending;
}

export function suggestionKeys(editor: HelpedEditor, say: (message: string) => void): Shortcut[] {
  const ifAny = (run: () => void) => (): void => (editor.suggestions.length ? run() : say("No suggestion is left."));
  const does = editor.active?.suggested ? "Accept" : "Go to one";
  return [
    {
      key: "Space",
      does: editor.suggestions.length ? does : "Accept a suggestion",
      run: ifAny(() => editor.acceptAndGoOn()),
    },
    {
      key: "Shift+Space",
      does: editor.suggestions.length ? "Accept all" : "Accept all suggestions",
      run: ifAny(() => say(`${plural(editor.acceptAll(), "suggestion")} accepted.`)),
    },
  ];
}

export function Suggestions(props: { editor: HelpedEditor; pending: boolean; keys: Shortcut[] }): VNode | null {
  const { length } = props.editor.suggestions;
  if (!length && !props.pending) return null;
  return (
    <section class="suggestions" aria-label="Suggestions" onMouseDown={dropFocus}>
      <p role="status">
        {length > 0 && <b>{plural(length, "suggestion")}</b>}{" "}
        {props.pending ? (
          <small>A model is reading the page…</small>
        ) : (
          <small class="aside-note">saved only if accepted</small>
        )}
      </p>
      {length > 0 && props.keys.map((each) => <ShortcutButton key={each.key} of={each} />)}
    </section>
  );
}
