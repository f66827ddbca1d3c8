/** The pieces of work that wait in the outbox, and how they are kept in the browser's storage. */
import type { Annotation, DraftChange, NewAnswer } from "../api/types";

interface Waiting {
  project: number;
  /** For showing the entry where its project is not loaded. */
  about: { page: string; image: string; verdict: string };
  order: number;
  /** Why the server will not take it, and what it has instead. */
  refusal?: { detail: string; status?: number; saved?: Annotation };
}

export interface AnswerEntry extends Waiting {
  answer: NewAnswer;
}

export interface ChangeEntry extends Waiting {
  task: number;
  change: DraftChange;
  /** The server may have it, so nothing more can be added to it. */
  sent?: boolean;
}

export type Entry = AnswerEntry | ChangeEntry;

export const isAnswer = (entry: Entry): entry is AnswerEntry => "answer" in entry;

export const isChange = (entry: Entry): entry is ChangeEntry => "change" in entry;

export const taskOf = (entry: Entry): number => (isAnswer(entry) ? entry.answer.task : entry.task);

export const idOf = (entry: Entry): string => (isAnswer(entry) ? entry.answer.id : entry.change.id);

export const keysIn = (storage: Storage): string[] =>
  Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");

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
      .flatMap((key) => (JSON.parse(this.storage.getItem(key) ?? "null") as Entry | null) ?? []);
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
