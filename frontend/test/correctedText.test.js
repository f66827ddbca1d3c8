import { expect, test } from "vitest";
import { draftIn } from "../src/workbench/draft";
import { FakeServer, memoryStorage, openTab, settle } from "./site";

const span = (start) => ({ start, end: start + 1, label: 1, note: "", unsure: false });
const starts = (task) => draftIn(task).spans.map(({ start }) => start);

/** Each correction puts ten characters before all spans. */
class CorrectingServer extends FakeServer {
  constructor() {
    super();
    for (const task of this.tasks) task.text_version = 0;
  }

  correct(id) {
    const task = this.tasks[id - 1];
    task.text_version++;
    task.draft &&= task.draft.map(({ start }) => span(start + 10));
  }

  applyChange(task, change) {
    const shift = 10 * (task.text_version - change.text_version);
    super.applyChange(task, { ...change, spans: change.spans.map(({ start }) => span(start + shift)) });
  }
}

test("a page that is corrected while it is on screen never shows the offsets of one text on the other", async () => {
  const server = new CorrectingServer();
  let release;
  const reading = new Promise((resolve) => (release = resolve));
  const carry = async (serve, route) => (route === "read" ? reading.then(serve) : serve());
  const { outbox, tasks } = openTab(server, memoryStorage(), carry);
  await settle();
  const shown = () => tasks.upToDate(tasks.current.value);
  const mark = (start) =>
    tasks.edit(shown(), draftIn(shown()), { ...draftIn(shown()), spans: [...draftIn(shown()).spans, span(start)] });

  mark(1);
  await outbox.flush();
  server.correct(1);
  mark(5);
  await outbox.flush();
  expect([shown().text_version, starts(shown())]).toEqual([0, [1, 5]]);

  release();
  await settle();
  expect([shown().text_version, starts(shown())]).toEqual([1, [11, 15]]);
});

test("an answer names the version that was on screen, and its page does not come back", async () => {
  const server = new CorrectingServer();
  const { tasks } = openTab(server, memoryStorage(), async (serve) => serve());
  await settle();
  server.correct(1);
  tasks.answer({ status: "labelled", spans: [span(1)] }, 100);
  await settle();
  expect([server.revisions[0].text_version, tasks.current.value.id]).toEqual([0, 2]);

  await tasks.undo();
  await settle();
  expect(server.revisions.map(({ status, text_version }) => [status, text_version]).at(-1)).toEqual(["undone", 0]);
});
