/** Seeded random sequences of keys, reloads, second tabs and dropped requests, checked against simple models. */
import { beforeEach, expect, test, vi } from "vitest";
import { ApiError } from "../src/api/errors";
import { syncWithDraft } from "../src/kinds/spans/workbench/drafts";
import { SuggestionEditor } from "../src/kinds/spans/workbench/suggestionEditor";
import { PageText } from "../src/kinds/spans/editor/pageText";
import { draftIn } from "../src/workbench/draft";
import { taskOf } from "../src/workbench/entries";
import { FakeServer, memoryStorage, openTab, settle } from "./site";

const SEEDS = Array.from({ length: 40 }, (_, seed) => seed + 1);
const STEPS = 200;
const LABEL = { id: 1, region: false };
const WORDS = { tokens: Array.from({ length: STEPS + 3 }, (_, n) => [2 * n, 2 * n + 1]), offsets: [], boxes: [] };
const TEXT = "a ".repeat(WORDS.tokens.length);
const SUGGESTIONS = WORDS.tokens.slice(STEPS).map(([start, end]) => ({ start, end, label: 1, source: "names" }));

vi.setConfig({ testTimeout: 60_000 });
beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "Date"] });
  return () => vi.clearAllTimers().useRealTimers();
});

/** Park and Miller's generator. Returns a function that picks one of a list. */
function picker(seed) {
  let state = (seed * 7919) % 2147483647;
  return (items) => {
    state = (state * 48271) % 2147483647;
    return items[state % items.length];
  };
}

/** Requests and replies wait here, and arrive in any order or never. */
class Network {
  underWay = [];

  constructor(pick) {
    this.pick = pick;
  }

  carry(tab, serve) {
    return new Promise((resolve, reject) => {
      const fail = (error) => tab.closed || reject(error);
      const arrive = () => {
        try {
          const reply = serve();
          this.underWay.push({ arrive: () => tab.closed || resolve(reply), fail });
        } catch (refusal) {
          this.underWay.push({ arrive: () => fail(refusal), fail });
        }
      };
      this.underWay.push({ arrive, fail });
    });
  }

  step(dropping) {
    const message = this.pick(this.underWay);
    this.underWay = this.underWay.filter((each) => each !== message);
    if (dropping) message?.fail(new ApiError(0));
    else message?.arrive();
  }

  async drain() {
    await settle();
    while (this.underWay.length) {
      this.step(false);
      await settle();
    }
  }
}

class Tab {
  closed = false;

  constructor(server, storage, network) {
    this.storage = storage;
    Object.assign(
      this,
      openTab(server, storage, (serve) => network.carry(this, serve)),
    );
  }

  /** Of the page on screen, as the span workbench makes it. */
  get editor() {
    const task = this.tasks.current.value;
    if (task !== this.marking?.task) {
      this.marking?.stop();
      const editor = task && new SuggestionEditor(new PageText(TEXT, WORDS), draftIn(this.tasks.upToDate(task)).spans);
      this.marking = task && { task, editor, stop: syncWithDraft(editor, task, this.tasks) };
      editor?.offer(SUGGESTIONS);
    }
    return this.marking?.editor;
  }

  /** What the app does every few seconds. */
  tick() {
    void this.outbox.flush();
    if (!this.tasks.current.value) void this.tasks.refresh();
  }
}

const sorted = (numbers) => [...numbers].sort((a, b) => a - b);
const startsOf = (spans) => sorted(spans.map(({ start }) => start));
const wordsIn = (comment) => [...new Set(comment.match(/<\d+>/g))].sort();

test.each(SEEDS)("no mark, comment or rejection is lost or comes back, in three tabs (seed %i)", async (seed) => {
  const pick = picker(seed);
  const server = new FakeServer(4);
  const network = new Network(pick);
  const storages = [memoryStorage(), memoryStorage()];
  const tabs = [storages[0], storages[0], storages[1]].map((storage) => new Tab(server, storage, network));
  // The model: what each page should hold, whoever did what and whenever it arrived.
  const pages = server.tasks.map(() => ({ marks: new Map(), words: [], rejected: new Set(), answers: 0 }));
  const pageIn = (tab) => pages[tab.tasks.current.value.id - 1];
  const everSaved = (id) => [draftIn(server.tasks[id - 1]), ...server.revisions.filter(({ task }) => task === id)];

  function mark(tab, step) {
    tab.editor.select(tab.editor.pageText.tokens[step]);
    tab.editor.apply(LABEL, [LABEL]);
    pageIn(tab).marks.set(2 * step, tab);
  }
  function remove(tab) {
    const target = pick(tab.editor.marks.value);
    if (!target) return;
    tab.editor.activate(target);
    tab.editor.remove();
    if (target.suggested) pageIn(tab).rejected.add(target.start);
    else pageIn(tab).marks.delete(target.start);
  }
  function comment(tab, step) {
    const draft = draftIn(tab.tasks.upToDate(tab.tasks.current.value));
    tab.tasks.edit(tab.tasks.current.value, draft, { ...draft, comment: `${draft.comment}<${step}>` });
    pageIn(tab).words.push(`<${step}>`);
  }
  function finish(tab) {
    pageIn(tab).answers++;
    tab.tasks.answer({ status: "labelled", label: null, spans: tab.editor.spans() }, 0);
  }
  function reload(tab) {
    tab.closed = true;
    tabs[tabs.indexOf(tab)] = new Tab(server, tab.storage, network);
  }
  function resend(tab) {
    for (const entry of tab.outbox.entries.value.filter(({ refusal }) => refusal)) {
      pages[taskOf(entry) - 1].conflicted = true;
      tab.outbox.resend(taskOf(entry));
    }
  }
  const history = (tab) => tab.tasks.revisit(structuredClone(pick(server.tasks)));
  const keys = [mark, mark, mark, remove, remove, comment, finish].map((key) => (tab, step) => {
    if (tab.editor) key(tab, step);
  });
  const traffic = [...Array(9).fill(() => network.step(false)), () => network.step(true)];
  const actions = [...keys, ...traffic, history, reload, resend, (tab) => tab.tick(), (tab) => tab.tick()];

  for (let step = 0; step < STEPS; step++) {
    vi.setSystemTime(step * 1000);
    pick(actions)(pick(tabs), step);
    await settle();
    // A tab that says "All saved" has no mark that the server lacks.
    for (const [index, page] of pages.entries()) {
      const onServer = startsOf(everSaved(index + 1).flatMap(({ spans }) => spans));
      const calledSaved = [...page.marks].filter(([, tab]) => !tab.closed && !tab.outbox.entries.value.length);
      expect(calledSaved.map(([start]) => start).filter((start) => !onServer.includes(start))).toEqual([]);
    }
  }
  for (let round = 0; round < 10; round++) {
    for (const tab of tabs) {
      tab.tick();
      await network.drain();
      resend(tab);
    }
  }

  expect(storages.map(({ length }) => length)).toEqual([0, 0]);
  for (const task of server.tasks) {
    const page = pages[task.id - 1];
    if (page.conflicted) {
      // Its author chose one answer over another, which is still among the revisions.
      const saved = everSaved(task.id);
      expect(startsOf(saved.flatMap(({ spans }) => spans))).toEqual(expect.arrayContaining([...page.marks.keys()]));
      expect(wordsIn(saved.map((each) => each.comment).join())).toEqual(page.words.sort());
      continue;
    }
    expect(startsOf(draftIn(task).spans)).toEqual(sorted(page.marks.keys()));
    expect(wordsIn(draftIn(task).comment)).toEqual(page.words.sort());
    expect(task.latest?.revision ?? 0).toBe(page.answers);
    if (!task.latest) expect(startsOf(task.draft_rejected)).toEqual(sorted(page.rejected));
  }
  const { tasks } = new Tab(server, memoryStorage(), network);
  await network.drain();
  const reachable = [tasks.current.value, ...tasks.drafts.value].filter((task) => task?.draft);
  expect(sorted(reachable.map(({ id }) => id))).toEqual(server.tasks.filter(({ draft }) => draft).map(({ id }) => id));
});

test.each(SEEDS)("each key answers one page, and undo walks back through reloads (seed %i)", async (seed) => {
  const pick = picker(seed);
  const server = new FakeServer(30);
  const network = new Network(pick);
  const storage = memoryStorage();
  let tab = new Tab(server, storage, network);
  // The model: a stack of answers. A page's label is that of its topmost one.
  const given = [];

  function label(step) {
    if (!tab.tasks.current.value) return;
    given.push({ task: tab.tasks.current.value.id, label: step + 1 });
    tab.tasks.answer({ status: "labelled", label: step + 1, spans: [] }, 0);
  }
  async function undo() {
    const known = tab.tasks.lastAnswer.value;
    const undoing = tab.tasks.undo().catch(() => false);
    if (!known) await network.drain(); // the server is asked, and the person waits
    if (await undoing) expect(tab.tasks.current.value.id).toBe(given.pop().task);
  }
  function reload() {
    tab.closed = true;
    tab = new Tab(server, storage, network);
  }
  function history() {
    const answered = pick(given);
    if (answered) tab.tasks.revisit(structuredClone(server.tasks[answered.task - 1]));
  }
  const traffic = [...Array(6).fill(() => network.step(false)), () => network.step(true)];
  const actions = [label, label, label, undo, undo, history, reload, () => tab.tick(), ...traffic];

  for (let step = 0; step < STEPS; step++) {
    await pick(actions)(step);
    await settle();
  }
  await network.drain();
  tab.tick();
  await network.drain();

  expect(tab.outbox.entries.value).toEqual([]);
  const expected = server.tasks.map(({ id }) => given.findLast(({ task }) => task === id)?.label ?? null);
  expect(server.tasks.map(({ latest }) => latest?.label ?? null)).toEqual(expected);
});
