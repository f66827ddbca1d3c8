import { expect, test } from "vitest";
import { ApiError } from "../src/api/errors";
import { draftIn } from "../src/workbench/draft";
import { FakeServer, memoryStorage, openTab, settle } from "./site";

/** While `server.failure` is set, no answer gets through. */
async function openWorkbench(server = new FakeServer(), storage = memoryStorage(), owner = "ann") {
  async function carry(serve, route) {
    if (route === "answer" && server.failure) throw server.failure;
    return serve();
  }
  const { outbox, tasks } = openTab(server, storage, carry, owner);
  await settle();
  const label = (id) => tasks.answer({ status: "labelled", label: id, spans: [] }, 100);
  return { server, storage, outbox, tasks, label, held: () => tasks.held.value.map(({ id }) => id) };
}

const received = (server) => server.revisions.map(({ task, label, status }) => [task, label ?? status]);
const span = (start) => ({ start, end: start + 1, label: 1, note: "", unsure: false });

test("the next page shows before the server answers, and an answered page never comes back", async () => {
  const { tasks, label, held } = await openWorkbench();
  const shown = [];
  tasks.current.subscribe((task) => shown.push(task?.id));
  label(10);
  label(11);
  expect(held()).toEqual([3]);
  await settle();
  expect(held()).toEqual([3, 4, 5]);
  expect([...new Set(shown)]).toEqual([1, 2, 3]);
});

test("a page that was sent back is shown once, though its answer isAnswered", async () => {
  const { server, tasks, label, held } = await openWorkbench();
  const returned = { ...server.tasks[4], latest: { status: "labelled", revision: 1 }, sent_back: "Look again" };
  server.next = () => ({ tasks: [returned], drafts: [] });
  await tasks.refresh();
  expect(held()).toEqual([1, 5]);
  server.failure = new ApiError(0);
  label(10);
  label(11);
  await tasks.refresh();
  expect(held()).toEqual([]);
});

test.each([0, 401, 500, 503])("after failure %i, work is kept and sent in order by a later visit", async (status) => {
  const { server, storage, outbox, tasks, label } = await openWorkbench();
  server.failure = new ApiError(status);
  label(10);
  await tasks.undo();
  label(11);
  label(12);
  await settle();
  expect([outbox.stalled.value, outbox.entries.value.length]).toEqual([true, 4]);

  const reloaded = await openWorkbench(server, storage);
  expect(reloaded.tasks.current.value.id).toBe(3);
  server.failure = undefined;
  await reloaded.outbox.flush();
  expect(received(server).flat()).toEqual([1, 10, 1, "undone", 1, 11, 2, 12]);
  expect(storage.length).toBe(0);
});

test("one person's unsent work is never sent as another's", async () => {
  const { server, storage, label } = await openWorkbench();
  server.failure = new ApiError(0);
  label(10);
  await settle();
  server.failure = undefined;
  await (await openWorkbench(server, storage, "bob")).outbox.flush();
  expect([received(server), storage.length]).toEqual([[], 1]);
});

test("a conflict holds back its own page only, until it is settled", async () => {
  const { server, outbox, tasks, label } = await openWorkbench();
  server.tasks[0].latest = { revision: 1, status: "labelled", label: 99, spans: [], comment: "" };
  label(10);
  await tasks.undo();
  label(11);
  label(12);
  await settle();
  expect(received(server)).toEqual([[2, 12]]);
  expect(outbox.forTask(1)[0].refusal.saved.label).toBe(99);
  outbox.resend(1);
  await settle();
  expect([server.tasks[0].latest.label, outbox.entries.value]).toEqual([11, []]);
});

test("a discarded answer gives its page back", async () => {
  const { server, outbox, label, held } = await openWorkbench();
  server.failure = new ApiError(400, { detail: "No such label." });
  label(10);
  await settle();
  outbox.discard(1);
  await settle();
  expect(held()).toEqual([2, 1, 3]);
});

test("the page on screen stays though the server has given it away", async () => {
  const { server, tasks, held } = await openWorkbench();
  server.next = () => ({ tasks: server.tasks.slice(1, 4), drafts: [] });
  await tasks.refresh();
  expect(held()).toEqual([1, 2, 3, 4]);
});

test("undoing a change of mind restores the earlier answer", async () => {
  const { server, tasks, label } = await openWorkbench();
  const first = tasks.current.value;
  label(10);
  tasks.revisit(first);
  label(11);
  await tasks.undo();
  await settle();
  expect(received(server).flat()).toEqual([1, 10, 1, 11, 1, 10]);
  expect(tasks.revisited.value.latest.label).toBe(10);
});

test("when storage is full, the workbench does not move on", async () => {
  const { storage, tasks, label } = await openWorkbench();
  storage.setItem = () => {
    throw new Error("full");
  };
  expect(() => label(10)).toThrow("full");
  expect([tasks.current.value.id, tasks.lastAnswer.value]).toEqual([1, undefined]);
});

test("an answer that the server keeps failing on is set aside, and the next goes through", async () => {
  const server = new FakeServer();
  const save = server.answer.bind(server);
  server.answer = (project, answer) => {
    if (answer.task === 1) throw new ApiError(500);
    return save(project, answer);
  };
  const { outbox, label } = await openWorkbench(server);
  label(10);
  label(11);
  await settle();
  for (let tries = 1; tries < 5; tries++) {
    expect(received(server)).toEqual([]);
    await outbox.flush();
  }
  expect(received(server)).toEqual([[2, 11]]);
  expect(outbox.entries.value.map(({ answer, refusal }) => [answer.task, Boolean(refusal)])).toEqual([[1, true]]);
});

test("a draft still reaches the server when storage is full", async () => {
  const { server, storage, tasks, outbox } = await openWorkbench();
  storage.setItem = () => {
    throw new Error("full");
  };
  const draft = draftIn(tasks.current.value);
  tasks.edit(tasks.current.value, draft, { ...draft, comment: "Hm" });
  expect(outbox.onlyInThisTab).toBe(true);
  await outbox.flush();
  expect([server.tasks[0].draft_comment, outbox.onlyInThisTab]).toEqual(["Hm", false]);
});

test("a draft that gets no reply holds up no answer", async () => {
  const server = new FakeServer();
  const carry = async (serve, route) => (route === "change" ? new Promise(() => undefined) : serve());
  const { tasks, outbox } = openTab(server, memoryStorage(), carry);
  await settle();
  const draft = draftIn(tasks.current.value);
  tasks.edit(tasks.current.value, draft, { ...draft, comment: "Hm" });
  void outbox.flush();
  await settle();
  tasks.answer({ status: "labelled", label: 10, spans: [] }, 0);
  await settle();
  expect([server.tasks[0].latest.comment, server.tasks[0].draft, outbox.entries.value]).toEqual(["Hm", null, []]);
});

test("two undos in quick succession, after a reload, take back two answers", async () => {
  const { server, label } = await openWorkbench();
  label(10);
  label(11);
  await settle();
  const { tasks } = await openWorkbench(server);
  await Promise.all([tasks.undo(), tasks.undo()]);
  await settle();
  expect(received(server).flat()).toEqual([1, 10, 2, 11, 2, "undone", 1, "undone"]);
});

test("what an earlier version left in storage is sent, and overwrites nothing", async () => {
  const server = new FakeServer();
  const storage = memoryStorage();
  server.tasks[4].draft = [span(0)];
  const answer = { id: "a", task: 1, base_revision: 0, status: "labelled", label: 10, spans: [], comment: "" };
  storage.setItem("ann/outbox/a", JSON.stringify({ project: 1, answer, about: {}, order: 1 }));
  storage.setItem("ann/spans/5/0", JSON.stringify([span(2)]));
  storage.setItem("ann/comment/5", "Hm");
  storage.setItem("ann/comment/99", "Of another project");
  const { tasks, outbox } = await openWorkbench(server, storage);
  await outbox.flush();
  expect(received(server)).toEqual([[1, 10]]);
  expect(server.revisions[0].value).toBe(null);
  expect(draftIn(server.tasks[4])).toEqual({ spans: [span(0), span(2)], comment: "Hm", rejected: [] });
  expect([tasks.current.value.id, storage.length]).toEqual([5, 1]);
});

test("answers refused while their author was out of the project go once they are back", async () => {
  const { server, storage, label } = await openWorkbench();
  server.failure = new ApiError(404);
  label(10);
  await settle();
  server.failure = undefined;
  await openWorkbench(server, storage);
  expect(received(server)).toEqual([[1, 10]]);
});

test("a value is saved, is taken back by undo, and comes back when a change of mind is undone", async () => {
  const { server, tasks } = await openWorkbench();
  const first = tasks.current.value;
  const rate = (value) => tasks.answer({ status: "labelled", value }, 0);
  rate(0);
  tasks.revisit(first);
  rate({ stars: 5 });
  await tasks.undo();
  await tasks.undo();
  await settle();
  expect(server.revisions.map(({ status, value }) => [status, value])).toEqual([
    ["labelled", 0],
    ["labelled", { stars: 5 }],
    ["labelled", 0],
    ["undone", null],
  ]);
});

test("a value never overwrites one that was saved in another window", async () => {
  const { server, outbox, tasks } = await openWorkbench();
  server.tasks[0].latest = { revision: 1, status: "labelled", label: null, spans: [], value: 2, comment: "" };
  await tasks.reread();
  tasks.answer({ status: "labelled", value: 0 }, 0);
  await settle();
  expect(server.tasks[0].latest.value).toBe(2);
  expect(outbox.forTask(1)[0].refusal.status).toBe(409);
});
