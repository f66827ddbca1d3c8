import { expect, test } from "vitest";
import { ApiError } from "../src/api/errors";
import { Desk } from "../src/workbench/desk";
import { Outbox } from "../src/workbench/outbox";

function memoryStorage() {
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

/** Keeps revisions as the real server does, and deals three pages at a time. */
class FakeServer {
  failure = undefined;
  received = [];
  tasks = [1, 2, 3, 4, 5].map((id) => ({ id, latest: null, page: { leaf: id, book: { title: "Odes" } } }));

  deal = async () => {
    const open = this.tasks.filter(({ latest }) => !latest || latest.status === "undone");
    return { tasks: structuredClone(open.slice(0, 3)), labelled: this.tasks.length - open.length, skipped: 0 };
  };

  lastStep = async () => undefined;

  send = async (_, answer) => {
    if (this.failure) throw this.failure;
    const task = this.tasks.find(({ id }) => id === answer.task);
    if (answer.base_revision !== (task.latest?.revision ?? 0)) throw new ApiError(409, { saved: task.latest });
    task.latest = { ...answer, revision: answer.base_revision + 1 };
    this.received.push([answer.task, answer.label ?? answer.status]);
    return this.deal();
  };
}

const settle = () => new Promise((resolve) => setTimeout(resolve));

async function openDesk(server = new FakeServer(), storage = memoryStorage(), user = 1) {
  const outbox = new Outbox(user, storage, server.send);
  const desk = new Desk(1, outbox, server);
  desk.open();
  await settle();
  const label = (id) => desk.answer({ status: "labelled", label: id, spans: [], comment: "" }, 100);
  return { server, storage, outbox, desk, label, hand: () => desk.hand.map(({ id }) => id) };
}

test("the next page shows before the server answers, and an answered page never comes back", async () => {
  const { desk, label, hand } = await openDesk();
  const shown = [];
  desk.subscribe(() => shown.push(desk.current?.id));
  label(10);
  label(11);
  expect(hand()).toEqual([3]);
  await settle();
  expect(hand()).toEqual([3, 4, 5]);
  expect([...new Set(shown)]).toEqual([2, 3]);
});

test("a page that was sent back is shown once, though its answer stands", async () => {
  const { server, desk, label, hand } = await openDesk();
  const returned = { ...server.tasks[4], latest: { status: "labelled", revision: 1 }, sent_back: "Look again" };
  server.deal = async () => ({ tasks: [returned] });
  await desk.refresh();
  expect(hand()).toEqual([1, 5]);
  server.failure = new ApiError(0);
  label(10);
  label(11);
  await desk.refresh();
  expect(hand()).toEqual([]);
});

test.each([0, 401, 500, 503])("after failure %i, work is kept and sent in order by a later visit", async (status) => {
  const { server, storage, outbox, desk, label } = await openDesk();
  server.failure = new ApiError(status);
  label(10);
  await desk.undo();
  label(11);
  label(12);
  await settle();
  expect([outbox.stalled, outbox.entries().length]).toEqual([true, 4]);

  const reloaded = await openDesk(server, storage);
  expect(reloaded.desk.current.id).toBe(3);
  server.failure = undefined;
  await reloaded.outbox.flush();
  expect(server.received.flat()).toEqual([1, 10, 1, "undone", 1, 11, 2, 12]);
  expect(storage.length).toBe(0);
});

test("one person's unsent work is never sent as another's", async () => {
  const { server, storage, label } = await openDesk();
  server.failure = new ApiError(0);
  label(10);
  await settle();
  server.failure = undefined;
  await (await openDesk(server, storage, 2)).outbox.flush();
  expect([server.received, storage.length]).toEqual([[], 1]);
});

test("a conflict holds back its own page only, until it is settled", async () => {
  const { server, outbox, desk, label } = await openDesk();
  server.tasks[0].latest = { revision: 1, status: "labelled", label: 99 };
  label(10);
  await desk.undo();
  label(11);
  label(12);
  await settle();
  expect(server.received).toEqual([[2, 12]]);
  expect(outbox.forTask(1)[0].refusal.saved.label).toBe(99);
  outbox.insist(1);
  await settle();
  expect([server.tasks[0].latest.label, outbox.entries()]).toEqual([11, []]);
});

test("a discarded answer gives its page back", async () => {
  const { server, outbox, label, hand } = await openDesk();
  server.failure = new ApiError(400, { detail: "No such label." });
  label(10);
  await settle();
  outbox.discard(1);
  await settle();
  expect(hand()).toEqual([2, 1, 3]);
});

test("the page on screen stays though the server has given it away", async () => {
  const { server, desk, hand } = await openDesk();
  server.tasks.shift();
  await desk.refresh();
  expect(hand()).toEqual([1, 2, 3, 4]);
});

test("undoing a change of mind restores the earlier answer", async () => {
  const { server, desk, label } = await openDesk();
  const first = desk.current;
  label(10);
  desk.revisit(first);
  label(11);
  await desk.undo();
  await settle();
  expect(server.received.flat()).toEqual([1, 10, 1, 11, 1, 10]);
  expect(desk.revisiting.latest.label).toBe(10);
});

test("when storage is full, the desk does not move on", async () => {
  const { storage, desk, label } = await openDesk();
  storage.setItem = () => {
    throw new Error("full");
  };
  expect(() => label(10)).toThrow("full");
  expect([desk.current.id, desk.lastAnswer]).toEqual([1, undefined]);
});

test("an answer that the server keeps failing on is set aside, and the next goes through", async () => {
  const server = new FakeServer();
  const { send } = server;
  server.send = (project, answer) => (answer.task === 1 ? Promise.reject(new ApiError(500)) : send(project, answer));
  const { outbox, label } = await openDesk(server);
  label(10);
  label(11);
  await settle();
  for (let tries = 1; tries < 5; tries++) {
    expect(server.received).toEqual([]);
    await outbox.flush();
  }
  expect(server.received).toEqual([[2, 11]]);
  expect(outbox.entries().map(({ answer, refusal }) => [answer.task, Boolean(refusal)])).toEqual([[1, true]]);
});
