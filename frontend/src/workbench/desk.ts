import { ApiError, messageOf } from "../api/errors";
import type { Annotation, Hand, Label, NewAnswer, Task } from "../api/types";
import { titleOf, verdictOf } from "../format";
import { newId } from "../ids";
import { changeBetween, type Draft, draftIn, hasDraft, stands } from "./draft";
import type { EarlierDrafts } from "./earlierDrafts";
import { type Entry, isChange, taskOf } from "./entries";
import { Observable } from "./observable";
import { type Outbox, revisionOf } from "./outbox";

export type Verdict = Pick<NewAnswer, "status" | "label" | "spans"> & Partial<Pick<NewAnswer, "suggested">>;

export interface DealingServer {
  deal: (project: number) => Promise<Hand & { drafts: Task[] }>;
  read: (project: number, task: number) => Promise<Task>;
  lastStep: (project: number) => Promise<{ task: Task | null; before: Annotation | null }>;
}

/** An answered task, and the answer that it had before. */
interface Step {
  task: Task;
  before: Annotation | null;
}

function about({ page }: Task, verdict: string): Entry["about"] {
  return { page: `${titleOf(page.book)}, leaf ${page.leaf}`, image: page.image, verdict };
}

const isNotFound = (error: unknown): boolean => error instanceof ApiError && error.status === 404;

/** The pages in front of one annotator. It moves on at once, and leaves the saving to the outbox. */
export class Desk extends Observable {
  /** The page to answer, then those preloaded. */
  hand: Task[] = [];
  /** A page from the history, in front of the hand. */
  revisiting: Task | undefined;
  /** A practice page that has been answered, until its lesson has been read. */
  practised: Task | undefined;
  counts: Omit<Hand, "tasks"> | undefined;
  /** The server's last word was that no page is free. */
  exhausted = false;
  /** The server's last word was that they are not in the project. */
  removed = false;
  error = "";
  labels: Label[] = [];
  /** How often they have asked for another page. */
  moves = 0;
  private trail: Step[] = [];
  private undoing: Promise<unknown> | undefined;
  /** The tasks that may have a draft. */
  private readonly touched = new Map<number, Task>();
  private readonly ofOtherProjects = new Set<number>();
  private readonly project: number;
  private readonly outbox: Outbox;
  private readonly server: DealingServer;
  private readonly earlier: EarlierDrafts;

  constructor(project: number, outbox: Outbox, server: DealingServer, earlier: EarlierDrafts) {
    super();
    this.project = project;
    this.outbox = outbox;
    this.server = server;
    this.earlier = earlier;
  }

  /** As it was when it came on screen. */
  get current(): Task | undefined {
    return this.revisiting ?? this.hand[0];
  }

  get lastAnswer(): Annotation | undefined {
    return this.trail.at(-1)?.task.latest ?? undefined;
  }

  /** The pages with a draft, besides the one on screen. */
  get drafts(): Task[] {
    const others = [...this.touched.values()].filter((task) => task.id !== this.current?.id);
    return others.map((task) => this.standing(task)).filter(hasDraft);
  }

  /** Returns the function that closes it. */
  open(): () => void {
    const { outbox } = this;
    outbox.onSaved = (project, hand) => project === this.project && this.take(hand);
    outbox.onDropped = (task) => {
      this.trail = this.trail.filter((step) => step.task.id !== task);
      this.hand = this.hand.filter((held) => held.id !== task);
      if (this.revisiting?.id === task) this.revisiting = undefined;
      void this.refresh();
    };
    outbox.onRefused = () => void this.refresh();
    void this.refresh();
    return () => (outbox.onSaved = outbox.onRefused = outbox.onDropped = undefined);
  }

  async refresh(): Promise<void> {
    try {
      const [dealt, unsent] = await Promise.all([this.server.deal(this.project), this.tasksWithUnsentDrafts()]);
      for (const task of [...dealt.drafts, ...unsent]) this.note(task);
      for (const task of unsent) this.takeOverEarlierDraft(task);
      if (this.removed || !this.counts) this.outbox.retryForbidden(this.project);
      const interrupted = unsent.filter((task) => !task.batch && hasDraft(this.standing(task)));
      this.take({ ...dealt, tasks: [...interrupted, ...dealt.tasks] });
    } catch (error) {
      this.removed = isNotFound(error);
      if (this.removed) {
        this.hand = [];
        this.revisiting = undefined;
      }
      this.error = messageOf(error);
      this.notify();
    }
  }

  /** The page on screen may have been worked on in another browser. A failure here loses nothing. */
  async reread(): Promise<void> {
    const task = this.current && (await this.server.read(this.project, this.current.id).catch(() => undefined));
    if (!task) return;
    this.note(task);
    this.outbox.notify();
  }

  /** With all the work on it that this tab knows of, saved or not. */
  standing(task: Task): Task {
    const now = this.outbox.standing(task);
    return revisionOf(now) > revisionOf(task) ? { ...now, sent_back: "" } : now;
  }

  /** Only the difference between the two is kept, so it never touches what its author has not seen. */
  edit(task: Task, before: Draft, after: Draft): void {
    const change = changeBetween(before, after);
    if (!change) return;
    this.touched.set(task.id, task);
    this.outbox.addChange({ project: this.project, task: task.id, about: about(task, "A draft") }, change);
  }

  /** With the draft's comment. Throws if the browser cannot store it. */
  answer(verdict: Verdict, activeMs: number): void {
    const shown = this.current;
    if (!shown) return;
    const now = this.standing(shown);
    // Spans saved in another window have joined those on screen. A label would replace the other, so that must conflict.
    const task = verdict.status === "labelled" && verdict.label === null ? now : shown;
    const answered = this.record(task, { ...verdict, comment: draftIn(now).comment.trim() }, activeMs);
    if (task.practice) this.practised = answered;
    else this.trail.push({ task: answered, before: task.latest });
    this.leave();
  }

  /** Go on from the page on screen. */
  leave(): void {
    const left = this.current;
    this.hand = this.hand.filter((held) => held.id !== left?.id);
    this.hand = this.unanswered(this.hand);
    this.revisit(undefined);
  }

  endLesson(): void {
    this.practised = undefined;
    this.moves++;
    this.notify();
  }

  /** Take back the last answer and show its page. False if there is none. */
  async undo(): Promise<boolean> {
    if (this.current?.practice) throw new Error("A practice answer cannot be taken back.");
    this.moves++;
    const step = this.trail.pop();
    if (step) return this.takeBack(step);
    // The server can name the step before only once it has this undo, so they go one at a time.
    const undoing = (this.undoing ?? Promise.resolve()).then(() => this.undoEarlier());
    this.undoing = undoing.catch(() => undefined);
    return undoing;
  }

  /** Open the last answered page, leaving its answer as it is. False if there is none. */
  async lookBack(): Promise<boolean> {
    const step = this.trail.at(-1) ?? (await this.stepFromEarlier());
    if (step) this.revisit(step.task);
    return step !== undefined;
  }

  revisit(task: Task | undefined): void {
    this.revisiting = task && this.standing(task);
    this.moves++;
    this.notify();
    if (task) void this.reread();
  }

  private async undoEarlier(): Promise<boolean> {
    const step = await this.stepFromEarlier();
    if (this.trail.length) throw new Error("Nothing was undone, since you had gone on to another answer.");
    return step !== undefined && this.takeBack(step);
  }

  private takeBack({ task, before }: Step): true {
    const now = this.standing(task);
    if (stands(before)) {
      this.revisit(this.record(now, { ...before, restores: before.revision }, 0));
    } else {
      const undone = this.record(now, { ...now.latest!, status: "undone", label: null, restores: null }, 0);
      this.hand = [undone, ...this.hand.filter((held) => held.id !== task.id)];
      this.revisit(undefined);
    }
    return true;
  }

  private async stepFromEarlier(): Promise<Step | undefined> {
    await this.outbox.flush();
    if (this.outbox.entries.some((entry) => entry.project === this.project && !isChange(entry))) {
      throw new Error("Earlier answers can be reached once the unsent ones are saved.");
    }
    const { task, before } = await this.server.lastStep(this.project);
    return task ? { task, before } : undefined;
  }

  private record(task: Task, said: Verdict & Pick<NewAnswer, "comment" | "restores">, active_ms: number): Task {
    const { status, label, spans, comment, suggested = [], restores = null } = said;
    const identity = { id: newId(), task: task.id, base_revision: revisionOf(task) };
    const answer = { ...identity, status, label, spans, comment, suggested, restores, active_ms };
    this.outbox.addAnswer({ project: this.project, answer, about: about(task, verdictOf(answer, this.labels)) });
    this.touched.set(task.id, task);
    return this.standing(task);
  }

  /** Of earlier visits. The server may know of no draft on them, and so would not list them. */
  private async tasksWithUnsentDrafts(): Promise<Task[]> {
    const changes = this.outbox.entries.filter((entry) => entry.project === this.project && isChange(entry));
    const ids = new Set([...changes.map(taskOf).filter((id) => !this.touched.has(id)), ...this.earlier.tasks()]);
    const read = (id: number): Promise<Task | []> =>
      this.server.read(this.project, id).catch((error: unknown) => {
        if (!isNotFound(error)) throw error;
        this.ofOtherProjects.add(id);
        return [];
      });
    return (await Promise.all([...ids].filter((id) => !this.ofOtherProjects.has(id)).map(read))).flat();
  }

  private takeOverEarlierDraft(task: Task): void {
    this.earlier.moveInto(
      () => this.standing(task),
      (before, after) => this.edit(task, before, after),
    );
  }

  private note(task: Task): void {
    this.outbox.learn(task);
    this.touched.set(task.id, task);
  }

  private unanswered(tasks: Task[]): Task[] {
    return tasks.map((task) => this.standing(task)).filter((task) => task.sent_back || !stands(task.latest));
  }

  /** The page on screen stays, whatever the server says: a key must never land on a page that was swapped in. */
  private take({ tasks, labelled, skipped, batches, words }: Hand): void {
    for (const task of tasks) this.outbox.learn(task);
    const all = [...this.hand.slice(0, 1), ...this.unanswered(tasks)];
    this.hand = all.filter((task, index) => all.findIndex(({ id }) => id === task.id) === index);
    for (const task of this.touched.values()) {
      if (!this.outbox.forTask(task.id).length && !this.standing(task).draft) this.touched.delete(task.id);
    }
    this.counts = { labelled, skipped, batches, words };
    this.exhausted = tasks.length === 0;
    this.removed = false;
    this.error = "";
    this.outbox.notify();
    this.notify();
  }
}
