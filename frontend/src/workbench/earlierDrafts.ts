import type { Span, Task } from "../api/types";
import { revisionOf } from "./answers";
import { type Draft, draftIn, savedIn, without } from "./draft";
import { keysIn } from "./entries";

/** The unsent spans and comments that earlier versions of the workbench left in storage. They name no project. */
export class EarlierDrafts {
  private readonly owner: string;
  private readonly storage: Storage;

  constructor(owner: string, storage: Storage) {
    this.owner = owner;
    this.storage = storage;
  }

  tasks(): number[] {
    return this.found().map(({ task }) => task);
  }

  /** Turns each of a task's stored drafts into an edit of its present draft, and deletes the stored one. */
  moveInto(upToDate: () => Task, edit: (before: Draft, after: Draft) => void): void {
    const { id } = upToDate();
    for (const { key, revision } of this.found().filter(({ task }) => task === id)) {
      const task = upToDate();
      const draft = draftIn(task);
      const saved = savedIn(task);
      const value = this.storage.getItem(key) ?? "";
      if (revision === undefined) {
        edit(saved, { ...saved, comment: value });
      } else {
        // A saved span that is missing here was deleted by its author. Other spans may be from another browser.
        const spans = JSON.parse(value) as Span[];
        const seen = revision === revisionOf(task) ? saved.spans : [];
        edit(draft, { ...draft, spans: [...without(draft.spans, [...seen, ...spans]), ...spans] });
      }
      this.storage.removeItem(key);
    }
  }

  private found(): { key: string; task: number; revision?: number }[] {
    return keysIn(this.storage).flatMap((key) => {
      const [kind, task, revision] = key.slice(this.owner.length + 1).split("/");
      if (!key.startsWith(`${this.owner}/`) || (kind !== "spans" && kind !== "comment")) return [];
      return { key, task: Number(task), revision: kind === "spans" ? Number(revision) : undefined };
    });
  }
}
