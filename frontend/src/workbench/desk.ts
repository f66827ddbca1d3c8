import { ApiError, messageOf } from "../api/errors";
import type { Annotation, Hand, Label, NewAnswer, Task } from "../api/types";
import { titleOf, verdictOf } from "../format";
import { newId } from "../ids";
import { Observable } from "./observable";
import type { Outbox } from "./outbox";

export type Verdict = Pick<NewAnswer, "status" | "label" | "spans" | "comment"> & Partial<Pick<NewAnswer, "suggested">>;

export interface Server {
  deal: () => Promise<Hand>;
  lastStep: () => Promise<Step | undefined>;
}

/** An answered task, and the answer that it had before. */
export interface Step {
  task: Task;
  before: Annotation | null;
}

const stands = (answer: Annotation | null): answer is Annotation => answer !== null && answer.status !== "undone";

const asRevision = (answer: NewAnswer): Annotation => ({
  ...answer,
  revision: answer.base_revision + 1,
  created_at: new Date().toISOString(),
});

/** The pages in front of one annotator. It moves on at once, and leaves the saving to the outbox. */
export class Desk extends Observable {
  /** The page to answer, then those preloaded. */
  hand: Task[] = [];
  /** An answered page that is open again, in front of the hand. */
  revisiting: Task | undefined;
  /** A practice page that has been answered, until its lesson has been read. */
  practised: Task | undefined;
  counts: Omit<Hand, "tasks"> | undefined;
  /** The server's last word was that no page is free. */
  exhausted = false;
  error = "";
  labels: Label[] = [];
  private trail: Step[] = [];
  /** Our newest revision of each task, since a hand may have been dealt before the server had it. */
  private readonly revisions = new Map<number, Annotation>();
  private readonly project: number;
  private readonly outbox: Outbox;
  private readonly server: Server;

  constructor(project: number, outbox: Outbox, server: Server) {
    super();
    this.project = project;
    this.outbox = outbox;
    this.server = server;
  }

  get current(): Task | undefined {
    return this.revisiting ?? this.hand[0];
  }

  get lastAnswer(): Annotation | undefined {
    return this.trail.at(-1)?.task.latest ?? undefined;
  }

  /** Returns the function that closes it. */
  open(): () => void {
    for (const { answer } of this.outbox.entries()) this.revisions.set(answer.task, asRevision(answer));
    this.outbox.onSaved = (project, hand) => project === this.project && this.take(hand);
    this.outbox.onDropped = (task) => {
      this.revisions.delete(task);
      this.trail = this.trail.filter((step) => step.task.id !== task);
      this.hand = this.hand.filter((held) => held.id !== task);
      void this.refresh();
    };
    this.outbox.onRefused = () => void this.refresh();
    void this.refresh();
    return () => (this.outbox.onSaved = this.outbox.onRefused = this.outbox.onDropped = undefined);
  }

  async refresh(): Promise<void> {
    try {
      this.take(await this.server.deal());
    } catch (error) {
      const removed = error instanceof ApiError && error.status === 404;
      if (removed) this.hand = [];
      this.error = removed ? "You are no longer in this project. Ask its admin." : messageOf(error);
      this.notify();
    }
  }

  answer(verdict: Verdict, activeMs: number): void {
    const task = this.current;
    if (!task) return;
    const answered = this.record(task, verdict, activeMs);
    if (task.practice) this.practised = answered;
    else this.trail.push({ task: answered, before: task.latest });
    this.hand = this.hand.filter((held) => held.id !== task.id);
    this.revisiting = undefined;
    this.notify();
  }

  endLesson(): void {
    this.practised = undefined;
    this.notify();
  }

  /** Take back the last answer and show its page. False if there is none. */
  async undo(): Promise<boolean> {
    if (this.current?.practice) throw new Error("A practice answer cannot be taken back.");
    const step = this.trail.pop() ?? (await this.stepFromEarlier());
    if (!step?.task.latest) return false;
    const task = this.withOurRevision(step.task);
    if (stands(step.before)) {
      this.revisiting = this.record(task, step.before, 0);
    } else {
      const undone = this.record(task, { ...step.task.latest, status: "undone", label: null }, 0);
      this.hand = [undone, ...this.hand.filter((held) => held.id !== task.id)];
      this.revisiting = undefined;
    }
    this.notify();
    return true;
  }

  /** Open the last answered page, leaving its answer as it is. False if there is none. */
  async lookBack(): Promise<boolean> {
    const step = this.trail.at(-1) ?? (await this.stepFromEarlier());
    if (step) this.revisit(step.task);
    return step !== undefined;
  }

  revisit(task: Task | undefined): void {
    this.revisiting = task && this.withOurRevision(task);
    this.notify();
  }

  private async stepFromEarlier(): Promise<Step | undefined> {
    if (this.outbox.entries().length) throw new Error("Earlier answers can be undone once the unsent ones are saved.");
    return this.server.lastStep();
  }

  private record(task: Task, { status, label, spans, comment, suggested = [] }: Verdict, active_ms: number): Task {
    const answer = { id: newId(), task: task.id, base_revision: task.latest?.revision ?? 0, active_ms };
    const full = { ...answer, status, label, spans, comment, suggested };
    const { book, leaf, image } = task.page;
    const about = { page: `${titleOf(book)}, leaf ${leaf}`, image, verdict: verdictOf(full, this.labels) };
    this.outbox.add({ project: this.project, answer: full, about });
    this.revisions.set(task.id, asRevision(full));
    return this.withOurRevision(task);
  }

  private withOurRevision(task: Task): Task {
    const ours = this.revisions.get(task.id);
    return ours && ours.revision > (task.latest?.revision ?? 0)
      ? { ...task, latest: ours, draft: null, sent_back: "" }
      : task;
  }

  /** The page on screen stays, whatever the server says: a key must never land on a page that was swapped in. */
  private take({ tasks, labelled, skipped, batches, words }: Hand): void {
    const onScreen = this.hand.slice(0, 1);
    const dealt = tasks
      .map((task) => this.withOurRevision(task))
      .filter((task) => task.sent_back || !stands(task.latest));
    this.hand = [...onScreen, ...dealt.filter((task) => task.id !== onScreen[0]?.id)];
    this.counts = { labelled, skipped, batches, words };
    this.exhausted = tasks.length === 0;
    this.error = "";
    this.notify();
  }
}
