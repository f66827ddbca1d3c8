/** The pieces of work that wait in the outbox, and how they are kept in the browser's storage. */
import type { Annotation, DraftChange, NewAnswer } from "../api/types";

interface BaseEntry {
  project: number;
  /** Describes the entry on screens that have not loaded its project. `verdict` is the answer in a word. */
  about: { page: string; image: string; verdict: string };
  order: number;
  /** Why the server will not take it, and what it has instead. */
  refusal?: { detail: string; status?: number; saved?: Annotation };
}

export interface AnswerEntry extends BaseEntry {
  answer: NewAnswer;
}

export interface ChangeEntry extends BaseEntry {
  task: number;
  change: DraftChange;
  /** It has been sent at least once, so later changes must not be merged into it. */
  sent?: boolean;
}

export type Entry = AnswerEntry | ChangeEntry;

export const isAnswer = (entry: Entry): entry is AnswerEntry => "answer" in entry;

export const isChange = (entry: Entry): entry is ChangeEntry => "change" in entry;

export const taskOf = (entry: Entry): number => (isAnswer(entry) ? entry.answer.task : entry.task);

export const idOf = (entry: Entry): string => (isAnswer(entry) ? entry.answer.id : entry.change.id);

export const keysIn = (storage: Storage): string[] =>
  Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");

/** Answers that were stored before answers had a `value` lack it. */
function withValue(entry: Entry): Entry {
  if (!isAnswer(entry)) return entry;
  return { ...entry, answer: { ...entry.answer, value: entry.answer.value ?? null } };
}

/** Each entry has a key of its own, so that two tabs never write over each other. */
export class StoredEntries {
  /** The changes that the storage had no room for. Only this tab has them. */
  readonly overflow = new Set<string>();
  private readonly owner: string;
  private readonly storage: Storage;

  /** `owner` is the prefix of this account's keys. */
  constructor(owner: string, storage: Storage) {
    this.owner = owner;
    this.storage = storage;
  }

  all(): Entry[] {
    return keysIn(this.storage)
      .filter((key) => key.startsWith(`${this.owner}/outbox`))
      .flatMap((key) => (JSON.parse(this.storage.getItem(key) ?? "null") as Entry | null) ?? [])
      .map(withValue);
  }

  has(entry: Entry): boolean {
    return this.overflow.has(idOf(entry)) || this.storage.getItem(this.keyOf(entry)) !== null;
  }

  /** Throws if there is no room for an answer, whose page must then stay on screen. */
  put(entry: Entry): void {
    try {
      this.storage.setItem(this.keyOf(entry), JSON.stringify(entry));
      this.overflow.delete(idOf(entry));
    } catch (error) {
      if (this.has(entry)) return;
      if (isAnswer(entry)) throw error;
      this.overflow.add(idOf(entry));
    }
  }

  remove(entry: Entry): void {
    this.overflow.delete(idOf(entry));
    this.storage.removeItem(this.keyOf(entry));
  }

  private keyOf(entry: Entry): string {
    return `${this.owner}/${isAnswer(entry) ? "outbox" : "outbox-drafts"}/${idOf(entry)}`;
  }
}
