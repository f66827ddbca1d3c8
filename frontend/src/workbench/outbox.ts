import { ApiError } from "../api/errors";
import type { DraftChange, Hand, NewAnswer, Work } from "../api/types";
import { newId } from "../ids";
import { type Change, changed, combined, mayCombine, withoutEmptyDraft, workIn } from "./draft";
import {
  type AnswerEntry,
  type ChangeEntry,
  type Entry,
  idOf,
  isAnswer,
  isChange,
  type StoredEntries,
  taskOf,
} from "./entries";
import { Observable } from "./observable";

export interface SavingServer {
  answer: (project: number, answer: NewAnswer) => Promise<Hand & { work: Work }>;
  change: (project: number, task: number, change: DraftChange) => Promise<Work>;
  read: (project: number, task: number) => Promise<Work>;
}

// Any other failure may pass by itself: no connection, a server restarting, a session to renew.
const REFUSALS = [400, 403, 404, 409, 413];
const MOST_FAULTS = 5; // an entry that the server keeps failing on must not hold up the others
const TYPING_PAUSE_MS = 1200;

export const revisionOf = (work: Work): number => work.latest?.revision ?? 0;

/** Both only grow, so of two replies about one task the newer has the greater sum. */
const versionOf = (work: Work): number => revisionOf(work) + work.draft_version;

function withEntry(work: Work, entry: Entry): Work {
  if (isChange(entry)) return changed(work, entry.change);
  const { answer } = entry;
  if (answer.base_revision < revisionOf(work)) return work; // it is saved already, or will be refused
  const drafted = answer.draft_changes ? answer.draft_changes.reduce(changed, work) : { ...work, draft: null };
  const latest = { ...answer, revision: answer.base_revision + 1, created_at: new Date().toISOString() };
  return withoutEmptyDraft({ ...drafted, latest });
}

/**
 * All of the workbench's saving. Each answer, and each change of a draft, is an entry that goes through these states:
 *
 *     waiting ── the server takes it ───────► saved, and out of the outbox
 *        │ ▲ ─── no reply ──────────────────► waiting, and the outbox is stalled
 *        ▼ │ insist
 *     refused ── discard ───────────────────► out of the outbox
 *
 * A page shows the server's last word on it with its entries applied, and all is saved when there are none.
 * Any tab may send an entry. One that another tab has settled stays here until its page has been read again.
 */
export class Outbox extends Observable {
  /** The last attempt to send failed. */
  stalled = false;
  /** Oldest first. */
  entries: Entry[] = [];
  onSaved?: (project: number, hand: Hand) => void;
  onRefused?: () => void;
  onDropped?: (task: number) => void;
  private readonly lastWords = new Map<number, Work>();
  private sending: Promise<void> | undefined;
  private pause: ReturnType<typeof setTimeout> | undefined;
  /** For the reply to a change, so that a slow one holds up no answer. Sending it twice does no harm. */
  private stopWaiting: (() => void) | undefined;
  private faults = 0;
  private readonly stored: StoredEntries;
  private readonly server: SavingServer;

  constructor(stored: StoredEntries, server: SavingServer) {
    super();
    this.stored = stored;
    this.server = server;
    this.takeUpStored();
  }

  /** Closing the tab would lose something. */
  get onlyInThisTab(): boolean {
    return this.stored.overflow.size > 0;
  }

  /** Those that wait only for the server: a refusal holds back later work on its own page, and no other. */
  sendable(): Entry[] {
    const live = this.entries.filter((entry) => this.stored.has(entry));
    const refused = new Set(live.filter((entry) => entry.refusal).map(taskOf));
    return this.entries.filter((entry) => !refused.has(taskOf(entry)));
  }

  forTask(task: number): Entry[] {
    return this.entries.filter((entry) => taskOf(entry) === task);
  }

  /** The task as it will be once its entries are saved. */
  standing<T extends Work>(task: T): T {
    const heard = this.lastWords.get(task.id);
    const newest: Work = heard && versionOf(heard) >= versionOf(task) ? heard : task;
    return { ...task, ...workIn(this.forTask(task.id).reduce(withEntry, newest)) };
  }

  /** Replies may come in any order. */
  learn(work: Work): void {
    const heard = this.lastWords.get(work.id);
    if (!heard || versionOf(work) >= versionOf(heard)) this.lastWords.set(work.id, workIn(work));
  }

  /** It takes the page's unsent changes with it. Throws if the browser cannot store it. */
  addAnswer(entry: Omit<AnswerEntry, "order">): void {
    const changes = this.liveEntries(entry.answer.task).filter(isChange);
    const answer = { ...entry.answer, draft_changes: changes.map(({ change }) => change) };
    this.put({ ...entry, answer, order: this.nextOrder() });
    this.remove(changes);
    this.stopWaiting?.();
    this.notify();
    void this.flush();
  }

  addChange(entry: Pick<ChangeEntry, "project" | "task" | "about">, change: Change): void {
    const last = this.liveEntries(entry.task).at(-1);
    const open = last && isChange(last) && !last.sent && mayCombine(last.change, change) ? last : undefined;
    const whole = open ? combined(open.change, change) : change;
    // Under a new id, in case another tab is sending the old one at this moment.
    this.put({ ...entry, change: { ...whole, id: newId() }, order: open?.order ?? this.nextOrder() });
    this.remove(open ? [open] : []);
    this.notify();
    clearTimeout(this.pause);
    this.pause = setTimeout(() => void this.flush(), TYPING_PAUSE_MS);
  }

  /** Resolves when all is sent, or nothing more can be. */
  flush(): Promise<void> {
    this.sending ??= Promise.resolve().then(() => this.sendAll());
    return this.sending;
  }

  /** Send a refused page's work again, with its last answer on top of whatever the server has. */
  insist(task: number): void {
    const entries = this.forTask(task);
    const answers = entries.filter(isAnswer);
    const first = answers[0];
    const last = answers.pop();
    for (const entry of entries.filter(isChange)) this.put({ ...entry, refusal: undefined });
    if (first && last) {
      const base_revision = first.refusal?.saved?.revision ?? first.answer.base_revision;
      const draft_changes = [...answers, last].flatMap(({ answer }) => answer.draft_changes ?? []);
      const answer = { ...last.answer, base_revision, draft_changes, restores: null };
      this.put({ ...last, answer, refusal: undefined });
      this.remove(answers);
      this.onDropped?.(task);
    }
    this.notify();
    void this.flush();
  }

  discard(task: number): void {
    const entries = this.forTask(task);
    this.remove(entries);
    if (entries.some(isAnswer)) this.onDropped?.(task);
    this.notify();
  }

  /** For someone who has been let into the project again. */
  retryForbidden(project: number): void {
    for (const entry of this.entries) {
      const forbidden = entry.refusal?.status === 403 || entry.refusal?.status === 404;
      if (forbidden && entry.project === project && this.stored.has(entry)) this.put({ ...entry, refusal: undefined });
    }
    void this.flush();
  }

  private async sendAll(): Promise<void> {
    try {
      for (let entry = this.next(); entry; entry = this.next()) {
        await this.deliver(entry);
        if (this.stalled) return;
        this.notify();
      }
      this.stalled = false;
    } finally {
      this.sending = undefined;
      this.notify();
    }
  }

  /** Drafts go last, since more pages come only with answers. */
  private next(): Entry | undefined {
    this.takeUpStored();
    const sendable = this.sendable();
    return sendable.find((entry) => isAnswer(entry) || !this.stored.has(entry)) ?? sendable[0];
  }

  private async deliver(entry: Entry): Promise<void> {
    try {
      await this.send(entry);
      this.stalled = false;
      this.faults = 0;
    } catch (error) {
      this.faults = error instanceof ApiError && error.status === 500 ? this.faults + 1 : 0;
      const refused = error instanceof ApiError && (REFUSALS.includes(error.status) || this.faults === MOST_FAULTS);
      this.stalled = !refused;
      if (refused) this.refuse(entry, error);
    }
  }

  private async send(entry: Entry): Promise<void> {
    const task = taskOf(entry);
    if (!this.stored.has(entry)) {
      const settled = this.forTask(task).filter((each) => !this.stored.has(each));
      this.learn(await this.server.read(entry.project, task));
      this.remove(settled);
    } else if (isChange(entry)) {
      this.put({ ...entry, sent: true });
      const saving = this.server.change(entry.project, task, entry.change).then((work) => {
        this.learn(work);
        this.remove([entry]);
        this.notify();
      });
      await Promise.race([saving, new Promise<void>((resolve) => (this.stopWaiting = resolve))]);
    } else {
      const saved = await this.server.answer(entry.project, entry.answer);
      this.learn(saved.work);
      this.remove([entry]);
      this.onSaved?.(entry.project, saved);
    }
  }

  private refuse(entry: Entry, { message, status, saved }: ApiError): void {
    this.faults = 0;
    if (this.stored.has(entry)) this.put({ ...entry, refusal: { detail: message, status, saved } });
    else this.remove([entry]);
    this.onRefused?.();
  }

  /** Other tabs' entries, and those of earlier visits. A change that has grown keeps its place in the order. */
  private takeUpStored(): void {
    const byPlace = new Map(
      [...this.entries, ...this.stored.all()].map((each) => [`${taskOf(each)}/${each.order}`, each]),
    );
    this.entries = [...byPlace.values()].sort((a, b) => a.order - b.order);
  }

  private liveEntries(task: number): Entry[] {
    this.takeUpStored();
    return this.forTask(task).filter((entry) => this.stored.has(entry));
  }

  private nextOrder(): number {
    return Math.max(Date.now(), (this.entries.at(-1)?.order ?? 0) + 1);
  }

  private put(entry: Entry): void {
    this.stored.put(entry);
    const others = this.entries.filter((each) => idOf(each) !== idOf(entry));
    this.entries = [...others, entry].sort((a, b) => a.order - b.order);
  }

  private remove(entries: Entry[]): void {
    const ids = new Set(entries.map(idOf));
    for (const entry of entries) this.stored.remove(entry);
    this.entries = this.entries.filter((entry) => !ids.has(idOf(entry)));
  }
}
