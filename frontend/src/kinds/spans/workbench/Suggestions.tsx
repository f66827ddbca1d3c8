import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { problemOf } from "../../../api/errors";
import { apiQuery } from "../../../api/queries";
import type { Task } from "../../../api/types";
import { plural } from "../../../format";
import { dropFocus } from "../../../ui/focus";
import { type Shortcut, ShortcutButton } from "../../../ui/keys";
import type { WorkbenchState } from "../../../workbench/state";
import { SuggestionEditor } from "./suggestionEditor";

const POLL_MS = 700;

/** Loads suggestions into the editor, and returns whether a model is still reading the page. Labelling never waits. */
export function useSuggestions({ project, tasks }: WorkbenchState, task: Task, editor: SuggestionEditor): boolean {
  const [pending, setPending] = useState(false);
  const params = { path: { project_id: project.id, task_id: task.id } };
  const found = useQuery(
    apiQuery("/api/projects/{project_id}/tasks/{task_id}/suggestions/", {
      params,
      dependsOn: tasks.counts.value?.labelled, // Names from the last page are suggested once it is saved.
      pollMs: pending ? POLL_MS : 0,
    }),
  );
  const { data } = found;
  const error = problemOf(found);
  useEffect(() => {
    if (data && data.text_version === task.text_version) {
      editor.suggesters = data.suggesters;
      editor.offer(data.spans);
    } else if (data) void tasks.reread(); // The page has been corrected since it came.
    if (data || error) setPending(!error && Boolean(data?.pending));
  }, [data, error, editor, tasks, task.text_version]);
  return pending;
}

export function suggestionKeys(editor: SuggestionEditor, showMessage: (message: string) => void): Shortcut[] {
  const ifAny = (run: () => void) => (): void =>
    editor.suggestions.value.length ? run() : showMessage("No suggestion is left.");
  const any = editor.suggestions.value.length > 0;
  let does = "Accept a suggestion";
  if (any) does = editor.active.value?.suggested ? "Accept" : "Go to one";
  return [
    {
      key: "Space",
      does,
      run: ifAny(() => editor.acceptAndAdvance()),
    },
    {
      key: "Shift+Space",
      does: any ? "Accept all" : "Accept all suggestions",
      run: ifAny(() => showMessage(`${plural(editor.acceptAll(), "suggestion")} accepted.`)),
    },
  ];
}

export function Suggestions(props: { editor: SuggestionEditor; pending: boolean; keys: Shortcut[] }): VNode | null {
  const { length } = props.editor.suggestions.value;
  if (!length && !props.pending) return null;
  const sources = props.editor.sourceNames.value.join(", ");
  return (
    <section class="suggestions" aria-label="Suggestions" onMouseDown={dropFocus}>
      <p role="status">
        {length > 0 && <b>{plural(length, "suggestion")}</b>}{" "}
        {length > 0 && (
          <small class="made-by" title={sources}>
            {props.editor.active.value?.suggested ? "This one is from" : "From"}: <bdi>{sources}</bdi>
          </small>
        )}{" "}
        {props.pending && (
          <small class={length ? "aside-note" : undefined}>
            {length ? "More may come…" : "A model is reading the page…"}
          </small>
        )}
      </p>
      {length > 0 && props.keys.map((each) => <ShortcutButton key={each.key} of={each} />)}
    </section>
  );
}
