import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Task, Words } from "../api/types";
import type { Bench } from "../workbench/bench";
import { changeBetween, type Draft, draftIn } from "../workbench/draft";
import { useChanges } from "../workbench/observable";
import { HelpedEditor } from "./helped";
import { Sheet } from "./sheet";

type Saving = Pick<Bench, "desk" | "outbox">;

/** The editor's changes go to the task's draft, and the draft's to the editor. Returns the function that stops it. */
export function keepInStep(editor: HelpedEditor, task: Task, { desk, outbox }: Saving): () => void {
  const inEditor = (): Draft => ({ spans: editor.spans(), rejected: editor.turnedDown, comment: "" });
  let marks = editor.marks;
  let shown = inEditor();
  function remember(): void {
    marks = editor.marks;
    shown = inEditor();
  }
  function toDraft(): void {
    if (editor.marks === marks) return; // only the selection moved
    const before = shown;
    remember();
    desk.edit(task, before, shown);
  }
  function toEditor(): void {
    const draft = draftIn(desk.standing(task));
    const change = changeBetween(shown, { ...draft, comment: "" });
    if (!change) return;
    editor.takeIn(change, draft.rejected);
    remember();
    editor.notify();
  }
  const stops = [editor.subscribe(toDraft), outbox.subscribe(toEditor)];
  toEditor();
  return () => stops.forEach((stop) => stop());
}

/** An editor of the task's draft. The task must not change while the component lives. */
export function useDraftedEditor({ desk, outbox }: Saving, task: Task, words: Words): HelpedEditor {
  const editor = useMemo(
    () => new HelpedEditor(new Sheet(task.page.text, words), draftIn(desk.standing(task)).spans),
    // eslint-disable-next-line react-hooks/exhaustive-deps -- a new editor would lose the selection and the undo history
    [],
  );
  useChanges(editor);
  useLayoutEffect(() => keepInStep(editor, task, { desk, outbox }), [editor, task, desk, outbox]);
  return editor;
}
