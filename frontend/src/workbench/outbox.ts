import { ApiError } from "../api/errors";
import type { Annotation, Hand, NewAnswer } from "../api/types";
import { Observable } from "./observable";

export interface Entry {
  project: number;
  answer: NewAnswer;
  /** For showing the entry where its project is not loaded. */
  about: { page: string; image: string; verdict: string };
  order: number;
  /** Why the server will not take it, and what it has instead. Only a person can settle that. */
  refusal?: { detail: string; saved?: Annotation };
}

type Send = (project: number, answer: NewAnswer) => Promise<Hand>;

// Any other failure may pass by itself: no connection, a server restarting, a session to renew.
const REFUSALS = [400, 403, 404, 409, 413];
const FAULTS_BORNE = 5; // an answer that the server keeps failing on must not hold up the others

/**
 * Answers wait here, in the browser's storage, until the server has them.
 * Each has a key of its own, so that two tabs never write over each other.
 */
export class Outbox extends Observable {
  /** The last attempt to send failed. */
  stalled = false;
  onSaved?: (project: number, hand: Hand) => void;
  onRefused?: () => void;
  onDropped?: (task: number) => void;
  private sending = false;
  private faults = 0;
  private readonly prefix: string;
  private readonly storage: Storage;
  private readonly send: Send;

  /** `owner` is the prefix of this account's keys in storage. */
  constructor(owner: string, storage: Storage, send: Send) {
    super();
    this.prefix = `${owner}/outbox/`;
    this.storage = storage;
    this.send = send;
  }

  entries(): Entry[] {
    const keys = Array.from({ length: this.storage.length }, (_, index) => this.storage.key(index) ?? "");
    return keys
      .filter((key) => key.startsWith(this.prefix))
      .flatMap((key) => (JSON.parse(this.storage.getItem(key) ?? "null") as Entry | null) ?? [])
      .sort((a, b) => a.order - b.order);
  }

  /** Those that wait only for the server: a refusal holds back later answers to its own page, and no others. */
  sendable(): Entry[] {
    const entries = this.entries();
    const refused = new Set(entries.filter((entry) => entry.refusal).map((entry) => entry.answer.task));
    return entries.filter((entry) => !refused.has(entry.answer.task));
  }

  forTask(task: number): Entry[] {
    return this.entries().filter((entry) => entry.answer.task === task);
  }

  /** Throws if the browser cannot store it. */
  add(entry: Omit<Entry, "order">): void {
    this.put({ ...entry, order: (this.entries().at(-1)?.order ?? 0) + 1 });
    this.notify();
    void this.flush();
  }

  async flush(): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    try {
      for (let entry = this.sendable()[0]; entry; entry = this.sendable()[0]) {
        if (!(await this.deliver(entry))) break;
      }
    } finally {
      this.sending = false;
    }
  }

  /** Send the last word on a refused page again, on top of whatever the server has. */
  insist(task: number): void {
    const entries = this.forTask(task);
    const [first, last] = [entries[0], entries.at(-1)];
    if (!first || !last) return;
    const base_revision = first.refusal?.saved?.revision ?? first.answer.base_revision;
    this.put({ ...last, answer: { ...last.answer, base_revision }, refusal: undefined });
    entries.slice(0, -1).forEach((entry) => this.remove(entry));
    this.settled(task);
    void this.flush();
  }

  discard(task: number): void {
    this.forTask(task).forEach((entry) => this.remove(entry));
    this.settled(task);
  }

  private settled(task: number): void {
    this.onDropped?.(task);
    this.notify();
  }

  private async deliver(entry: Entry): Promise<boolean> {
    try {
      const hand = await this.send(entry.project, entry.answer);
      this.remove(entry);
      this.stalled = false;
      this.faults = 0;
      this.onSaved?.(entry.project, hand);
    } catch (error) {
      this.faults = error instanceof ApiError && error.status === 500 ? this.faults + 1 : 0;
      const refused = error instanceof ApiError && (REFUSALS.includes(error.status) || this.faults === FAULTS_BORNE);
      if (refused) this.faults = 0;
      if (refused) this.put({ ...entry, refusal: { detail: error.message, saved: error.saved } });
      this.stalled = !refused;
      if (refused) this.onRefused?.();
    }
    this.notify();
    return !this.stalled;
  }

  private put(entry: Entry): void {
    this.storage.setItem(this.prefix + entry.answer.id, JSON.stringify(entry));
  }

  private remove(entry: Entry): void {
    this.storage.removeItem(this.prefix + entry.answer.id);
  }
}
