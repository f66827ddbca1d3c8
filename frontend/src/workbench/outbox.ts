import { batch, signal } from "@preact/signals";
import { v4 as uuid } from "uuid";
import { ApiError } from "../api/errors";
import type { DraftChange, NewAnswer, NextTasks, Work } from "../api/types";
import { revisionOf } from "./answers";
import { changed, combined, draftIn, mayCombine, withoutEmptyDraft, workIn } from "./draft";
import {
  type AnswerEntry,
  type ChangeEntry,
  type Entry,
  idOf,
  isAnswer,
  isChange,
  StoredEntries,
  taskOf,
} from "./entries";

export interface SavingServer {
  answer: (project: number, answer: NewAnswer) => Promise<NextTasks & { work: Work }>;
  change: (project: number, task: number, change: DraftChange) => Promise<Work>;
  read: (project: number, task: number) => Promise<Work>;
}

// Any other failure may pass by itself: no connection, a server restarting, a session to renew.
const REFUSALS = [400, 403, 404, 409, 413];
/** After this many server errors in a row, an entry is set aside so that it does not hold up the others. */
const MOST_FAULTS = 5;
const TYPING_PAUSE_MS = 1200;

/** Revisions and draft versions only grow, so the newer of two replies about a task has the greater sum. */
const versionOf = (work: Work): number => revisionOf(work) + work.draft_version;

/** Offsets mean something only in one version of a page's text, so what is known of a task is kept by version. */
const keyOf = (work: Work): string => `${work.id}/${work.text_version}`;

/** An entry that was stored before texts had versions names none. */
const isOnTextOf = (work: Work, made: { text_version?: number | null }): boolean =>
  (made.text_version ?? work.text_version) === work.text_version;

const contentIn = (entry: Entry): NewAnswer | DraftChange => (isAnswer(entry) ? entry.answer : entry.change);

/** Spans that were marked on another version of the text are shown only once the server has carried them over. */
function withChange(work: Work, change: DraftChange): Work {
  if (isOnTextOf(work, change)) return changed(work, change);
  return changed(work, { ...change, spans: [], removed: [], rejected: [], unrejected: [] });
}

function withEntry(work: Work, entry: Entry): Work {
  if (isChange(entry)) return withChange(work, entry.change);
  const { answer } = entry;
  if (answer.base_revision < revisionOf(work)) return work; // it is saved already, or will be refused
  const drafted = answer.draft_changes ? answer.draft_changes.reduce(withChange, work) : { ...work, draft: null };
  const latest = {
    ...answer,
    spans: isOnTextOf(work, answer) ? answer.spans : draftIn(work).spans,
    revision: answer.base_revision + 1,
    created_at: new Date().toISOString(),
    made_on_version: answer.text_version ?? work.text_version,
  };
  return withoutEmptyDraft({ ...drafted, latest });
}

/**
 * All of the workbench's saving. Each answer, and each change of a draft, is an entry that goes through these states:
 *
 *     waiting ── the server takes it ───────► saved, and out of the outbox
 *        │ ▲ ─── no reply ──────────────────► waiting, and the outbox is stalled
 *        ▼ │ resend
 *     refused ── discard ───────────────────► out of the outbox
 *
 * A page shows the server's latest reply about it with its entries applied, and all is saved when there are none.
 * Any tab may send an entry. One that another tab has settled stays here until its page has been read again.
 */
export class Outbox {
  /** The last attempt to send failed. */
  readonly stalled = signal(false);
  /** Oldest first. */
  readonly entries = signal<Entry[]>([]);
  onSaved?: (project: number, next: NextTasks) => void;
  onRefused?: () => void;
  onDropped?: (task: number) => void;
  /** A reply has shown that the task's page was corrected after the entry was made. */
  onTextChanged?: () => void;
  /** The newest reply about each task, for each version of its text. */
  private readonly fromServer = signal<ReadonlyMap<string, Work>>(new Map());
  /** Saved entries whose replies were about a newer text. A screen that still has the old text goes on showing them. */
  private readonly carriedOver = signal<Entry[]>([]);
  private sending: Promise<void> | undefined;
  private pause: ReturnType<typeof setTimeout> | undefined;
  /** Stops waiting for a change to be saved, so that it holds up no answer. Sending a change twice does no harm. */
  private stopWaiting: (() => void) | undefined;
  private faults = 0;
  private readonly stored: StoredEntries;
  private readonly server: SavingServer;

  constructor(stored: StoredEntries, server: SavingServer) {
    this.stored = stored;
    this.server = server;
    this.loadStored();
  }

  /** Closing the tab would lose something. */
  get onlyInThisTab(): boolean {
    return this.stored.overflow.size > 0;
  }

  /** The entries that wait only for the server. A refusal holds back later work on its own task, and on no other. */
  sendable(): Entry[] {
    const live = this.entries.value.filter((entry) => this.stored.has(entry));
    const refused = new Set(live.filter((entry) => entry.refusal).map(taskOf));
    return this.entries.value.filter((entry) => !refused.has(taskOf(entry)));
  }

  forTask(task: number): Entry[] {
    return this.entries.value.filter((entry) => taskOf(entry) === task);
  }

  /** The task as it will be once its entries are saved. */
  upToDate<T extends Work>(task: T): T {
    const reply = this.fromServer.value.get(keyOf(task));
    const newest: Work = reply && versionOf(reply) >= versionOf(task) ? reply : task;
    const saved = this.carriedOver.value.filter(
      (each) => taskOf(each) === task.id && isOnTextOf(task, contentIn(each)),
    );
    return { ...task, ...workIn([...saved, ...this.forTask(task.id)].reduce(withEntry, newest)) };
  }

  /** Records a reply from the server, unless a newer one has overtaken it. */
  learn(work: Work): void {
    const known = this.fromServer.value.get(keyOf(work));
    if (known && versionOf(work) < versionOf(known)) return;
    this.fromServer.value = new Map(this.fromServer.value).set(keyOf(work), workIn(work));
  }

  /** The answer takes the task's unsent changes with it. Throws if the browser cannot store it. */
  addAnswer(entry: Omit<AnswerEntry, "order">): void {
    batch(() => {
      const changes = this.liveEntries(entry.answer.task).filter(isChange);
      const answer = { ...entry.answer, draft_changes: changes.map(({ change }) => change) };
      this.put({ ...entry, answer, order: this.nextOrder() });
      this.remove(changes);
    });
    this.stopWaiting?.();
    void this.flush();
  }

  /** The change is merged into the task's last one if that is still unsent. It goes out when typing pauses. */
  addChange(entry: Pick<ChangeEntry, "project" | "task" | "about">, change: Omit<DraftChange, "id">): void {
    batch(() => {
      const last = this.liveEntries(entry.task).at(-1);
      const isOpen = last && isChange(last) && !last.sent && last.change.text_version === change.text_version;
      if (isOpen && mayCombine(last.change, change)) {
        // Under a new id, in case another tab is sending the old one at this moment.
        this.put({ ...entry, change: { ...change, ...combined(last.change, change), id: uuid() }, order: last.order });
        this.remove([last]);
      } else {
        this.put({ ...entry, change: { ...change, id: uuid() }, order: this.nextOrder() });
      }
    });
    clearTimeout(this.pause);
    this.pause = setTimeout(() => void this.flush(), TYPING_PAUSE_MS);
  }

  /** Resolves when all is sent, or nothing more can be. */
  flush(): Promise<void> {
    this.sending ??= Promise.resolve().then(() => this.sendAll());
    return this.sending;
  }

  /** Send a refused page's work again, with its last answer on top of whatever the server has. */
  resend(task: number): void {
    const entries = this.forTask(task);
    const answers = entries.filter(isAnswer);
    const first = answers[0];
    const last = answers.pop();
    batch(() => {
      for (const entry of entries.filter(isChange)) this.put({ ...entry, refusal: undefined });
      if (first && last) {
        const base_revision = first.refusal?.saved?.revision ?? first.answer.base_revision;
        const draft_changes = [...answers, last].flatMap(({ answer }) => answer.draft_changes ?? []);
        const answer = { ...last.answer, base_revision, draft_changes, restores: null };
        this.put({ ...last, answer, refusal: undefined });
        this.remove(answers);
        this.onDropped?.(task);
      }
    });
    void this.flush();
  }

  discard(task: number): void {
    const entries = this.forTask(task);
    batch(() => {
      this.remove(entries);
      if (entries.some(isAnswer)) this.onDropped?.(task);
    });
  }

  /** Sends again what was refused while its author was not a member of the project. */
  retryForbidden(project: number): void {
    for (const entry of this.entries.value) {
      const forbidden = entry.refusal?.status === 403 || entry.refusal?.status === 404;
      if (forbidden && entry.project === project && this.stored.has(entry)) this.put({ ...entry, refusal: undefined });
    }
    void this.flush();
  }

  private async sendAll(): Promise<void> {
    try {
      for (let entry = this.next(); entry; entry = this.next()) {
        await this.deliver(entry);
        if (this.stalled.value) return;
      }
      this.stalled.value = false;
    } finally {
      this.sending = undefined;
    }
  }

  /** Drafts go last, since more pages come only with answers. */
  private next(): Entry | undefined {
    this.loadStored();
    const sendable = this.sendable();
    return sendable.find((entry) => isAnswer(entry) || !this.stored.has(entry)) ?? sendable[0];
  }

  private async deliver(entry: Entry): Promise<void> {
    try {
      await this.send(entry);
      this.stalled.value = false;
      this.faults = 0;
    } catch (error) {
      this.faults = error instanceof ApiError && error.status === 500 ? this.faults + 1 : 0;
      const refused = error instanceof ApiError && (REFUSALS.includes(error.status) || this.faults === MOST_FAULTS);
      this.stalled.value = !refused;
      if (refused) this.refuse(entry, error);
    }
  }

  private async send(entry: Entry): Promise<void> {
    if (!this.stored.has(entry)) await this.catchUpWithOtherTab(entry);
    else if (isChange(entry)) await this.sendChange(entry);
    else await this.sendAnswer(entry);
  }

  /** Another tab has sent or discarded the entry, so only the server knows what became of it. */
  private async catchUpWithOtherTab(entry: Entry): Promise<void> {
    const task = taskOf(entry);
    const settled = this.forTask(task).filter((each) => !this.stored.has(each));
    this.replaceByReply(settled, await this.server.read(entry.project, task));
  }

  private async sendChange(entry: ChangeEntry): Promise<void> {
    this.put({ ...entry, sent: true });
    const saving = this.server
      .change(entry.project, entry.task, entry.change)
      .then((work) => this.replaceByReply([entry], work));
    const interrupted = new Promise<void>((resolve) => {
      this.stopWaiting = resolve;
    });
    await Promise.race([saving, interrupted]);
  }

  private async sendAnswer(entry: AnswerEntry): Promise<void> {
    const reply = await this.server.answer(entry.project, entry.answer);
    batch(() => {
      this.replaceByReply([entry], reply.work);
      this.onSaved?.(entry.project, reply);
    });
  }

  private replaceByReply(entries: Entry[], work: Work): void {
    const carried = entries.filter((entry) => !isOnTextOf(work, contentIn(entry)));
    batch(() => {
      this.learn(work);
      this.remove(entries);
      if (carried.length) this.carriedOver.value = [...this.carriedOver.value, ...carried];
    });
    if (carried.length) this.onTextChanged?.();
  }

  private refuse(entry: Entry, { message, status, saved }: ApiError): void {
    this.faults = 0;
    if (this.stored.has(entry)) this.put({ ...entry, refusal: { detail: message, status, saved } });
    else this.remove([entry]);
    this.onRefused?.();
  }

  /** Loads the entries of other tabs and earlier visits. A merged change replaces the one that had its place. */
  private loadStored(): void {
    const byPlace = new Map(
      [...this.entries.value, ...this.stored.all()].map((each) => [`${taskOf(each)}/${each.order}`, each]),
    );
    this.entries.value = [...byPlace.values()].sort((a, b) => a.order - b.order);
  }

  private liveEntries(task: number): Entry[] {
    this.loadStored();
    return this.forTask(task).filter((entry) => this.stored.has(entry));
  }

  private nextOrder(): number {
    return Math.max(Date.now(), (this.entries.value.at(-1)?.order ?? 0) + 1);
  }

  private put(entry: Entry): void {
    this.stored.put(entry);
    const others = this.entries.value.filter((each) => idOf(each) !== idOf(entry));
    this.entries.value = [...others, entry].sort((a, b) => a.order - b.order);
  }

  private remove(entries: Entry[]): void {
    const ids = new Set(entries.map(idOf));
    for (const entry of entries) this.stored.remove(entry);
    this.entries.value = this.entries.value.filter((entry) => !ids.has(idOf(entry)));
  }
}
