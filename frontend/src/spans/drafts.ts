import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { storagePrefix, useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import type { Span, Task, Words } from "../api/types";
import { useChanges } from "../workbench/observable";
import { HelpedEditor } from "./helped";
import { Sheet } from "./sheet";

const PAUSE_MS = 1200;

/** An editor whose changes are kept at once in this browser, and after a pause on the server. */
export function useDraftedEditor(project_id: number, task: Task, words: Words): [HelpedEditor, forget: () => void] {
  const base_revision = task.latest?.revision ?? 0;
  const { user, outbox } = useSignedIn();
  const key = `${storagePrefix(user)}/spans/${task.id}/${base_revision}`;
  const editor = useMemo(() => {
    const kept = JSON.parse(localStorage.getItem(key) ?? "null") as Span[] | null;
    return new HelpedEditor(new Sheet(task.page.text, words), kept ?? task.draft ?? task.latest?.spans ?? []);
    // eslint-disable-next-line react-hooks/exhaustive-deps -- the key names the task and its revision
  }, [key]);
  useChanges(editor);

  const { marks } = editor;
  useLayoutEffect(() => {
    if (editor.edited) localStorage.setItem(key, JSON.stringify(editor.spans()));
  }, [editor, key, marks]);
  useEffect(() => {
    const unsent = localStorage.getItem(key);
    if (unsent === null) return;
    async function send(spans: Span[]): Promise<void> {
      const request = { params: { path: { project_id, task_id: task.id } }, body: { base_revision, spans } };
      await call(api.PUT("/api/projects/{project_id}/tasks/{task_id}/draft/", request));
      task.draft = spans;
      // Or it would one day win over what was done in another browser.
      if (localStorage.getItem(key) === unsent) localStorage.removeItem(key);
    }
    const timer = setInterval(() => {
      if (outbox.forTask(task.id).length) return; // the server drops a draft of a revision that it lacks
      send(editor.spans()).then(
        () => clearInterval(timer),
        () => "this browser has it, and tries again",
      );
    }, PAUSE_MS);
    return () => clearInterval(timer);
  }, [editor, key, marks, outbox, project_id, task, base_revision]);

  return [editor, () => localStorage.removeItem(key)];
}
