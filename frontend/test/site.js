/** A server, browsers and tabs in memory, for testing the workbench's saving. */
import { setImmediate } from "node:timers/promises";
import { ApiError } from "../src/api/errors";
import { HeldTasks } from "../src/workbench/heldTasks";
import { EarlierDrafts } from "../src/workbench/earlierDrafts";
import { StoredEntries } from "../src/workbench/entries";
import { Outbox } from "../src/workbench/outbox";

export const PROJECT = 1;

export const settle = () => setImmediate();

export function memoryStorage() {
  const items = new Map();
  return {
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()].reverse()[index], // browsers promise no order
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

const NO_DRAFT = { draft: null, draft_comment: "", draft_rejected: [] };
const isAnswered = ({ latest }) => latest !== null && latest.status !== "undone";
const except = (spans, others) => spans.filter(({ start }) => !others.some((other) => other.start === start));
const starts = (spans) => String(spans.map(({ start }) => start).sort());

/** Keeps revisions and drafts as the real server does, and gives out three pages at a time. A span is known by its start. */
export class FakeServer {
  /** Every revision, in the order that they came. */
  revisions = [];
  appliedChanges = new Set();

  constructor(pages = 5) {
    this.tasks = Array.from({ length: pages }, (_, index) => {
      const page = { leaf: index + 1, book: { title: "Odes" } };
      return { id: index + 1, page, batch: null, latest: null, ...NO_DRAFT, draft_version: 0 };
    });
  }

  next() {
    const open = this.tasks.filter((task) => !isAnswered(task));
    return { tasks: open.slice(0, 3), drafts: this.tasks.filter(({ draft }) => draft) };
  }

  read(_, id) {
    if (!this.tasks[id - 1]) throw new ApiError(404);
    return this.tasks[id - 1];
  }

  change(_, id, change) {
    const task = this.tasks[id - 1];
    this.applyChange(task, change);
    this.tidyDraft(task);
    return task;
  }

  answer(_, answer) {
    const task = this.tasks[answer.task - 1];
    if (!this.revisions.some(({ id }) => id === answer.id)) {
      if (answer.base_revision !== (task.latest?.revision ?? 0)) {
        throw new ApiError(409, { saved: structuredClone(task.latest) });
      }
      for (const change of answer.draft_changes ?? []) this.applyChange(task, change);
      const restores = answer.restores && (this.revision(task, answer.restores).restores ?? answer.restores);
      task.latest = { ...answer, restores, revision: answer.base_revision + 1 };
      this.revisions.push(task.latest);
      this.tidyDraft(task);
    }
    return { ...this.next(), work: task };
  }

  lastStep() {
    const given = (task) => this.revision(task, task.latest.restores ?? task.latest.revision);
    const order = (task) => this.revisions.indexOf(given(task));
    const [task = null] = this.tasks.filter(isAnswered).sort((a, b) => order(b) - order(a));
    return { task, before: task && (this.revision(task, given(task).revision - 1) ?? null) };
  }

  revision(task, number) {
    return this.revisions.find((each) => each.task === task.id && each.revision === number);
  }

  applyChange(task, { id, spans, removed, rejected, unrejected, comment, comment_before }) {
    if (this.appliedChanges.has(id)) return;
    this.appliedChanges.add(id);
    const current = task.draft ? task.draft_comment : (task.latest?.comment ?? "");
    task.draft = [...except(task.draft ?? task.latest?.spans ?? [], [...removed, ...spans]), ...spans];
    task.draft_rejected = [...except(task.draft_rejected, [...unrejected, ...rejected]), ...rejected];
    if (comment === null) task.draft_comment = current;
    else if (current === comment_before || comment.includes(current)) task.draft_comment = comment;
    else task.draft_comment = current.includes(comment) ? current : `${current}\n${comment}`;
  }

  tidyDraft(task) {
    const { spans, comment } = task.latest ?? { spans: [], comment: "" };
    const sameAsAnswer = task.draft && starts(task.draft) === starts(spans) && task.draft_comment.trim() === comment;
    if (sameAsAnswer && (isAnswered(task) || !task.draft_rejected.length)) Object.assign(task, NO_DRAFT);
    task.draft_version++;
  }
}

/** `carry` takes each request, as a function that serves it, and the name of its route. */
export function openTab(server, storage, carry, owner = "ann") {
  const routes = ["next", "read", "change", "answer", "lastStep"].map((route) => [
    route,
    (...given) => {
      const sent = structuredClone(given);
      return carry(() => structuredClone(server[route](...sent)), route);
    },
  ]);
  const client = Object.fromEntries(routes);
  const outbox = new Outbox(new StoredEntries(owner, storage), client);
  const tasks = new HeldTasks(PROJECT, outbox, client, new EarlierDrafts(owner, storage));
  tasks.open();
  return { outbox, tasks };
}
