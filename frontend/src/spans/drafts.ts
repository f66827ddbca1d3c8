import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { storagePrefix, useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import type { Span, Task, Words } from "../api/types";
import { useChanges } from "../workbench/observable";
import type { Sending } from "../workbench/Unsent";
import { HelpedEditor } from "./helped";
import { Sheet } from "./sheet";

const PAUSE_MS = 1200;

export interface Drafting {
  editor: HelpedEditor;
  /** Whether the server has what is marked. */
  sending: Sending;
  /** Left in this browser, unsent, when the page was saved in another. */
  outdated: { spans: Span[]; forget: () => void } | undefined;
  forget: () => void;
}

const keptUnder = (key: string): Span[] | null => JSON.parse(localStorage.getItem(key) ?? "null") as Span[] | null;

/** An editor whose changes are kept at once in this browser, and after a pause on the server. */
export function useDraftedEditor(project_id: number, task: Task, words: Words): Drafting {
  const base_revision = task.latest?.revision ?? 0;
  const { user, outbox } = useSignedIn();
  const keyOf = (revision: number): string => `${storagePrefix(user)}/spans/${task.id}/${revision}`;
  const key = keyOf(base_revision);
  const [sending, setSending] = useState<Sending>("done");
  const [oldKey, setOldKey] = useState(() =>
    Array.from({ length: base_revision }, (_, revision) => keyOf(revision)).findLast((each) => keptUnder(each)?.length),
  );
  const editor = useMemo(() => {
    return new HelpedEditor(new Sheet(task.page.text, words), keptUnder(key) ?? task.draft ?? task.latest?.spans ?? []);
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
    setSending((state) => (state === "failed" ? state : "soon"));
    async function send(spans: Span[]): Promise<void> {
      const request = { params: { path: { project_id, task_id: task.id } }, body: { base_revision, spans } };
      await call(api.PUT("/api/projects/{project_id}/tasks/{task_id}/draft/", request));
      task.draft = spans;
      // Or it would one day win over what was done in another browser.
      if (localStorage.getItem(key) !== unsent) return;
      localStorage.removeItem(key);
      setSending("done");
    }
    const timer = setInterval(() => {
      if (outbox.forTask(task.id).length) return; // the server drops a draft of a revision that it lacks
      send(editor.spans()).then(
        () => clearInterval(timer),
        () => setSending("failed"),
      );
    }, PAUSE_MS);
    return () => clearInterval(timer);
  }, [editor, key, marks, outbox, project_id, task, base_revision]);

  const outdated =
    oldKey === undefined
      ? undefined
      : {
          spans: keptUnder(oldKey) ?? [],
          forget: () => {
            localStorage.removeItem(oldKey);
            setOldKey(undefined);
          },
        };
  return { editor, sending, outdated, forget: () => localStorage.removeItem(key) };
}
