import { batch, computed, signal } from "@preact/signals";
import { v4 as uuid } from "uuid";
import { ApiError, messageOf } from "../api/errors";
import type { Annotation, NewAnswer, NextTasks, Task } from "../api/types";
import { titleOf } from "../format";
import { placeOf } from "../pages/places";
import { contentOf, type GivenAnswer, hasChoice, isAnswered, revisionOf } from "./answers";
import { changeBetween, type Draft, draftIn, hasDraft } from "./draft";
import { EarlierDrafts } from "./earlierDrafts";
import { type Entry, isAnswer, isChange, taskOf } from "./entries";
import { Outbox } from "./outbox";

export interface TaskServer {
  next: (project: number) => Promise<NextTasks & { drafts: Task[] }>;
  read: (project: number, task: number) => Promise<Task>;
  lastStep: (project: number) => Promise<{ task: Task | null; before: Annotation | null }>;
}

/** An answered task, and the answer that it had before. */
interface Step {
  task: Task;
  before: Annotation | null;
}

function about({ page }: Task, summary: string): Entry["about"] {
  return { page: `${titleOf(page.book)}, ${placeOf(page)}`, image: page.image, verdict: summary };
}

const isNotFound = (error: unknown): boolean => error instanceof ApiError && error.status === 404;

/** The tasks that one annotator holds in a project. An answer shows the next at once; the outbox does the saving. */
export class HeldTasks {
  /** The task to answer, then those that are preloaded. */
  readonly held = signal<Task[]>([]);
  /** A task from the history, which is shown instead of the held ones. */
  readonly revisited = signal<Task | undefined>(undefined);
  /** A practice task that has been answered, while its result is on screen. */
  readonly practised = signal<Task | undefined>(undefined);
  readonly counts = signal<Omit<NextTasks, "tasks"> | undefined>(undefined);
  /** The server last said that no item is free. */
  readonly exhausted = signal(false);
  /** The server last said that this person is not in the project. */
  readonly removed = signal(false);
  /** The server last said that this member may not label, as when their work is set aside. */
  readonly forbidden = signal(false);
  readonly error = signal("");
  /** Goes up each time that the annotator moves to another task, even if it is the same one again. */
  readonly moves = signal(0);

  /** The task on screen, as it was when it came there. */
  readonly current = computed(() => this.revisited.value ?? this.held.value[0]);
  readonly lastAnswer = computed(() => this.undoStack.value.at(-1)?.task.latest ?? undefined);
  /** The tasks that have a draft, besides the one on screen. */
  readonly drafts = computed(() => {
    const others = this.touched.value.filter((task) => task.id !== this.current.value?.id);
    return others.map((task) => this.upToDate(task)).filter(hasDraft);
  });

  /** Puts an answer in a word, for the list of unsent work. The workbench sets it, since it knows the labels. */
  summarise: (answer: NewAnswer) => string = ({ status }) => status;

  private readonly undoStack = signal<Step[]>([]);
  /** The tasks that may have a draft. */
  private readonly touched = signal<Task[]>([]);
  private undoing: Promise<unknown> = Promise.resolve();
  private readonly ofOtherProjects = new Set<number>();
  private readonly project: number;
  private readonly outbox: Outbox;
  private readonly server: TaskServer;
  private readonly earlier: EarlierDrafts;

  constructor(project: number, outbox: Outbox, server: TaskServer, earlier: EarlierDrafts) {
    this.project = project;
    this.outbox = outbox;
    this.server = server;
    this.earlier = earlier;
  }

  /** Asks for tasks and starts to follow the outbox. Returns the function that stops it. */
  open(): () => void {
    const { outbox } = this;
    outbox.onSaved = (project, next) => {
      if (project === this.project) this.receive(next);
    };
    outbox.onDropped = (task) => this.forget(task);
    outbox.onRefused = () => void this.refresh();
    outbox.onTextChanged = () => void this.reread();
    void this.refresh();
    return () => {
      outbox.onTextChanged = undefined;
      outbox.onSaved = undefined;
      outbox.onDropped = undefined;
      outbox.onRefused = undefined;
    };
  }

  async refresh(): Promise<void> {
    try {
      const [next, unsent] = await Promise.all([this.server.next(this.project), this.tasksWithUnsentDrafts()]);
      for (const task of [...next.drafts, ...unsent]) this.note(task);
      for (const task of unsent) this.takeOverEarlierDraft(task);
      if (this.removed.value || !this.counts.value) this.outbox.retryForbidden(this.project);
      const interrupted = unsent.filter((task) => !task.batch && hasDraft(this.upToDate(task)));
      this.receive({ ...next, tasks: [...interrupted, ...next.tasks] });
    } catch (error) {
      this.fail(error);
    }
  }

  /** Reads the task on screen again, since it may have been worked on in another browser. A failure loses nothing. */
  async reread(): Promise<void> {
    const shown = this.current.value;
    if (!shown) return;
    const task = await this.server.read(this.project, shown.id).catch(() => undefined);
    if (task) this.note(task);
  }

  /** Reads again the tasks that one key can bring on screen, after the server has changed the work on them. */
  async rereadNearby({ currentToo = false } = {}): Promise<void> {
    const nearby = [...this.held.value, ...this.undoStack.value.slice(-1).map((step) => step.task)];
    const current = this.current.value;
    const wanted = nearby.filter(({ id }) => id !== current?.id);
    if (current && currentToo) wanted.push(current);
    const tasks = await Promise.all(wanted.map(({ id }) => this.server.read(this.project, id).catch(() => undefined)));
    for (const task of tasks) if (task) this.note(task);
  }

  /** The task with all the work on it that this tab knows of, saved or not. */
  upToDate(task: Task): Task {
    const now = this.outbox.upToDate(task);
    return revisionOf(now) > revisionOf(task) ? { ...now, sent_back: "" } : now;
  }

  /** Only the difference between the two drafts is saved, so an edit never touches what its author has not seen. */
  edit(task: Task, before: Draft, after: Draft): void {
    const change = changeBetween(before, after);
    if (!change) return;
    this.touch(task);
    const entry = { project: this.project, task: task.id, about: about(task, "A draft") };
    this.outbox.addChange(entry, { ...change, text_version: task.text_version });
  }

  /** Answers the task on screen, with its draft's comment. Throws if the browser cannot store the answer. */
  answer(given: GivenAnswer, activeMs: number): void {
    const shown = this.current.value;
    if (!shown) return;
    const now = this.upToDate(shown);
    // Spans saved in another window have joined those on screen, so an answer of spans builds on the newest revision.
    // Any other answer would overwrite the other window's. It names the revision that was shown, and so conflicts.
    const task = given.status === "labelled" && !hasChoice(given) ? now : shown;
    batch(() => {
      const answered = this.save(task, { ...given, comment: draftIn(now).comment.trim() }, activeMs);
      if (task.practice) this.practised.value = answered;
      else this.undoStack.value = [...this.undoStack.value, { task: answered, before: task.latest }];
      this.leave();
    });
  }

  /** Goes on from the task on screen to the next. */
  leave(): void {
    const left = this.current.value;
    batch(() => {
      this.held.value = this.unanswered(this.held.value.filter((task) => task.id !== left?.id));
      this.revisit(undefined);
    });
  }

  leavePractice(): void {
    this.practised.value = undefined;
    this.moves.value++;
  }

  /** Takes back the last answer and shows its task. Resolves to false if there is none. */
  async undo(): Promise<boolean> {
    if (this.current.value?.practice) throw new Error("A practice answer cannot be taken back.");
    this.moves.value++;
    const step = this.undoStack.value.at(-1);
    if (step) {
      this.undoStack.value = this.undoStack.value.slice(0, -1);
      this.takeBack(step);
      return true;
    }
    // The server can name the step before only once it has this undo, so they go one at a time.
    const undoing = this.undoing.then(() => this.undoFromEarlierVisit());
    this.undoing = undoing.catch(() => undefined);
    return undoing;
  }

  /** Opens the last answered task, and leaves its answer as it is. Resolves to false if there is none. */
  async lookBack(): Promise<boolean> {
    const step = this.undoStack.value.at(-1) ?? (await this.stepFromEarlierVisit());
    if (step) this.revisit(step.task);
    return step !== undefined;
  }

  /** Shows a task from the history or, given none, the held task again. */
  revisit(task: Task | undefined): void {
    this.revisited.value = task && this.upToDate(task);
    this.moves.value++;
    if (task) void this.reread();
  }

  private async undoFromEarlierVisit(): Promise<boolean> {
    const step = await this.stepFromEarlierVisit();
    if (this.undoStack.value.length) throw new Error("Nothing was undone, since you had gone on to another answer.");
    if (step) this.takeBack(step);
    return step !== undefined;
  }

  private takeBack({ task, before }: Step): void {
    const now = this.upToDate(task);
    batch(() => {
      if (isAnswered(before)) {
        this.revisit(this.save(now, { ...before, restores: before.revision }, 0));
        return;
      }
      // The spans and the comment stay, so that the page comes back as it was left.
      const undone = this.save(now, { ...now.latest!, status: "undone", label: null, value: null, restores: null }, 0);
      this.held.value = [undone, ...this.held.value.filter((held) => held.id !== task.id)];
      this.revisit(undefined);
    });
  }

  private async stepFromEarlierVisit(): Promise<Step | undefined> {
    await this.outbox.flush();
    if (this.outbox.entries.value.some((entry) => entry.project === this.project && isAnswer(entry))) {
      throw new Error("Earlier answers can be reached once the unsent ones are saved.");
    }
    const { task, before } = await this.server.lastStep(this.project);
    return task ? { task, before } : undefined;
  }

  /** Puts a revision in the outbox, and returns the task as it will be once that is saved. */
  private save(task: Task, given: GivenAnswer & Pick<NewAnswer, "comment" | "restores">, activeMs: number): Task {
    const answer: NewAnswer = {
      id: uuid(),
      task: task.id,
      base_revision: revisionOf(task),
      text_version: task.text_version,
      status: given.status,
      ...contentOf(given),
      comment: given.comment,
      suggested: given.suggested ?? [],
      restores: given.restores ?? null,
      active_ms: activeMs,
    };
    this.outbox.addAnswer({ project: this.project, answer, about: about(task, this.summarise(answer)) });
    this.touch(task);
    return this.upToDate(task);
  }

  /** Reads the tasks whose drafts an earlier visit left unsent. The server would not list them as having drafts. */
  private async tasksWithUnsentDrafts(): Promise<Task[]> {
    const changes = this.outbox.entries.value.filter((entry) => entry.project === this.project && isChange(entry));
    const unknown = changes.map(taskOf).filter((id) => !this.touched.value.some((task) => task.id === id));
    const ids = [...new Set([...unknown, ...this.earlier.tasks()])].filter((id) => !this.ofOtherProjects.has(id));
    const tasks = await Promise.all(ids.map((id) => this.readIfInProject(id)));
    return tasks.filter((task) => task !== undefined);
  }

  private async readIfInProject(id: number): Promise<Task | undefined> {
    try {
      return await this.server.read(this.project, id);
    } catch (error) {
      if (!isNotFound(error)) throw error;
      this.ofOtherProjects.add(id);
      return undefined;
    }
  }

  private takeOverEarlierDraft(task: Task): void {
    this.earlier.moveInto(
      () => this.upToDate(task),
      (before, after) => this.edit(task, before, after),
    );
  }

  private note(task: Task): void {
    this.outbox.learn(task);
    this.touch(task);
    this.showCorrectedText(task);
  }

  /** The task on screen takes its page's new text, once the server has carried over all the work on the old. */
  private showCorrectedText(task: Task): void {
    const shown = this.current.value;
    const isNewer = shown?.id === task.id && task.text_version > shown.text_version;
    if (!isNewer || this.outbox.forTask(task.id).length) return;
    if (this.revisited.value) this.revisited.value = this.upToDate(task);
    else this.held.value = this.held.value.with(0, this.upToDate(task));
  }

  private touch(task: Task): void {
    const touched = this.touched.value;
    const index = touched.findIndex(({ id }) => id === task.id);
    this.touched.value = index < 0 ? [...touched, task] : touched.with(index, task);
  }

  /** The task's unsent answers were discarded or replaced, so what this tab knows of it no longer holds. */
  private forget(id: number): void {
    this.undoStack.value = this.undoStack.value.filter((step) => step.task.id !== id);
    this.held.value = this.held.value.filter((task) => task.id !== id);
    if (this.revisited.value?.id === id) this.revisited.value = undefined;
    void this.refresh();
  }

  private unanswered(tasks: Task[]): Task[] {
    return tasks.map((task) => this.upToDate(task)).filter((task) => task.sent_back || !isAnswered(task.latest));
  }

  /** The task on screen stays, whatever the server says: a key must never land on a page that was swapped in. */
  private receive({ tasks, labelled, skipped, batches, words }: NextTasks): void {
    batch(() => {
      for (const task of tasks) {
        this.outbox.learn(task);
        this.showCorrectedText(task);
      }
      const all = [...this.held.value.slice(0, 1), ...this.unanswered(tasks)];
      this.held.value = all.filter((task, index) => all.findIndex(({ id }) => id === task.id) === index);
      this.touched.value = this.touched.value.filter(
        (task) => this.outbox.forTask(task.id).length || this.upToDate(task).draft,
      );
      this.counts.value = { labelled, skipped, batches, words };
      this.exhausted.value = tasks.length === 0;
      this.removed.value = false;
      this.forbidden.value = false;
      this.error.value = "";
    });
  }

  private fail(error: unknown): void {
    this.error.value = messageOf(error);
    this.removed.value = isNotFound(error);
    this.forbidden.value = error instanceof ApiError && error.status === 403;
    if (this.removed.value) {
      this.held.value = [];
      this.revisited.value = undefined;
    }
  }
}
