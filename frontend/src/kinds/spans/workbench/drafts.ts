import { computed } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Task, Words } from "../../../api/types";
import { changeBetween, type Draft, draftIn } from "../../../workbench/draft";
import { HeldTasks } from "../../../workbench/heldTasks";
import { PageText } from "../editor/pageText";
import { SuggestionEditor } from "./suggestionEditor";

/** Saves the editor's changes to the task's draft, and shows the draft's in the editor. Returns a function that stops it. */
export function syncWithDraft(editor: SuggestionEditor, task: Task, tasks: HeldTasks): () => void {
  const inEditor = (): Draft => ({ spans: editor.spans(), rejected: editor.rejected, comment: "" });
  const draft = computed(() => draftIn(tasks.upToDate(task)));
  let shown = inEditor();

  function toDraft(): void {
    const before = shown;
    shown = inEditor();
    tasks.edit(task, before, shown);
  }
  function toEditor(latest: Draft): void {
    const change = changeBetween(shown, { ...latest, comment: "" });
    if (!change) return;
    editor.applyChange(change, latest.rejected);
    shown = inEditor();
  }

  const stops = [editor.marks.subscribe(toDraft), draft.subscribe(toEditor)];
  return () => stops.forEach((stop) => stop());
}

/** An editor of the task's draft. The task must not change while the component lives. */
export function useDraftEditor(tasks: HeldTasks, task: Task, words: Words): SuggestionEditor {
  const [editor] = useState(() => {
    const { spans } = draftIn(tasks.upToDate(task));
    return new SuggestionEditor(new PageText(task.page.text, words, task.part_ranges), spans);
  });
  useLayoutEffect(() => syncWithDraft(editor, task, tasks), [editor, task, tasks]);
  return editor;
}
