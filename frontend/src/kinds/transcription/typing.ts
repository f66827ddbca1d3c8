/** What someone has typed of a page. It is kept in this browser, and is the same in every tab. */
import { storagePrefix, useSignedIn } from "../../account/session";
import type { Task } from "../../api/types";
import { SharedStore } from "../../ui/sharedStore";

const ANSWERS_KEPT = 20;

/** Stored copies fix the names of its fields. */
interface Typed {
  name: string;
  lines: string[];
  /** Set once it is given as an answer. It is kept a while, so that undoing the answer brings the typing back. */
  answered?: { at: number; task: number };
}

export interface Typing {
  /** Undefined if nothing is typed that the task's answer lacks. */
  lines: string[] | undefined;
  type: (shown: string[], line: number, text: string) => void;
  markAnswered: (lines: string[]) => void;
}

const stores = new Map<string, SharedStore<Typed>>();

function storeOf(owner: string): SharedStore<Typed> {
  if (!stores.has(owner)) stores.set(owner, new SharedStore(`${owner}/transcription/`));
  return stores.get(owner)!;
}

/** It goes by the page, not the task, so that it outlasts a task that was freed and given again. */
export function useTyping(project: number, task: Task): Typing {
  const store = storeOf(storagePrefix(useSignedIn().user));
  const name = `${project}/${task.page.id}`;

  function unsaved(): string[] | undefined {
    const typed = store.get(name);
    const wasUndone = typed?.answered?.task === task.id && task.latest?.status === "undone";
    return !typed?.answered || wasUndone ? typed?.lines : undefined;
  }
  function type(shown: string[], line: number, text: string): void {
    const latest = unsaved(); // another tab may have typed since this one was drawn
    store.set(name, { name, lines: (latest?.length === shown.length ? latest : shown).with(line, text) });
  }
  function markAnswered(lines: string[]): void {
    store.set(name, { name, lines, answered: { at: Date.now(), task: task.id } });
    const answered = store.all().filter((each) => each.answered);
    answered.sort((a, b) => b.answered!.at - a.answered!.at);
    for (const old of answered.slice(ANSWERS_KEPT)) store.set(old.name, undefined);
  }
  return { lines: unsaved(), type, markAnswered };
}
