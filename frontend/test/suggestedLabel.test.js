// @vitest-environment happy-dom
/** A suggested label in the workbench for pages. */
import { cleanup, fireEvent, screen, waitFor } from "@testing-library/preact";
import { afterEach, expect, test, vi } from "vitest";
import { queryClient } from "../src/api/queryClient";
import { KINDS } from "../src/kinds";
import { registerKinds } from "../src/kinds/registry";
import { READING_MS } from "../src/ui/seen";
import { Workbench } from "../src/workbench/Workbench";
import { press, serve, show } from "./screens";
import { FakeServer, settle } from "./site";

registerKinds(KINDS);

const LABELS = [
  { id: 1, key: "p", name: "POETRY", positive: true },
  { id: 2, key: "r", name: "PROSE", positive: false },
];
const PROJECT = {
  id: 1,
  kind: "page",
  name: "Odes",
  target: "poetry",
  labels: LABELS,
  guidelines_version: 0,
  my_quota: null,
};
const PAGE = { book: { id: 1, title: "Odes", page_count: 5 }, index: 0, leaf: 1, text: "", image: "data:," };
const NOTHING = { label: null, spans: [], suggesters: [], pending: false, project_suggests: true };
const PROSE = {
  ...NOTHING,
  label: { label: 2, source: "suggester", suggester: 7 },
  suggesters: [{ id: 7, name: "Cues" }],
};

afterEach(() => {
  cleanup();
  queryClient.clear();
  globalThis.localStorage.clear();
  vi.unstubAllGlobals();
});

const shownTask = () => Number(screen.getByRole("main").dataset.task);

const pageIsShown = () =>
  waitFor(() => {
    fireEvent.load(screen.getByRole("img"));
    expect(screen.getByRole("main").dataset.ready).toBe("true");
  });

/** `suggest` is given the id of each task that the workbench asks about. */
async function openWorkbench(suggest) {
  const server = new FakeServer();
  for (const task of server.tasks) task.page = { ...PAGE, id: task.id };
  const withCounts = (reply) => ({ ...reply, labelled: 0, skipped: 0, batches: [], words: [] });
  serve({
    "GET /api/projects/1/": () => PROJECT,
    "POST .*/next/": () => withCounts(server.next()),
    "POST .*/annotations/": (answer) => withCounts(server.answer(1, answer)),
    "GET .*/suggestions/": (_, url) => suggest(Number(url.pathname.split("/").at(-3))),
  });
  show(Workbench, { id: 1 });
  await pageIsShown();
  return server;
}

async function suggestionIsPainted() {
  const suggestion = await screen.findByRole("region", { name: "Suggestion" });
  await new Promise(globalThis.requestAnimationFrame);
  return suggestion;
}

function pressSpaceAt(timeStamp) {
  const event = new globalThis.KeyboardEvent("keydown", { key: " ", bubbles: true });
  fireEvent(globalThis.document.body, Object.defineProperty(event, "timeStamp", { value: timeStamp }));
}

const afterReading = () => globalThis.performance.now() + READING_MS;

test("Space saves the suggested label, and a second press does not answer the next page", async () => {
  const server = await openWorkbench(() => PROSE);
  expect((await suggestionIsPainted()).textContent).toMatch(/PROSE.*Cues/);
  pressSpaceAt(afterReading());
  pressSpaceAt(afterReading());
  await waitFor(() => expect(server.revisions).toMatchObject([{ task: 1, status: "labelled", label: 2 }]));
  expect(shownTask()).toBe(2);
});

test("a press from before it could be read accepts nothing, however late it is handled", async () => {
  const early = globalThis.performance.now();
  await openWorkbench(() => PROSE);
  await suggestionIsPainted();
  await new Promise((resolve) => setTimeout(resolve, 2 * READING_MS));
  pressSpaceAt(early);
  expect(shownTask()).toBe(1);
  screen.getByText(/only just appeared/);
});

test("labelling does not wait for a suggestion, and a late one is not shown on the next page", async () => {
  let arrive;
  const server = await openWorkbench((task) => (task === 1 ? new Promise((resolve) => (arrive = resolve)) : NOTHING));
  await waitFor(() => expect(arrive).toBeDefined());
  press("p");
  await pageIsShown();
  arrive(PROSE);
  await waitFor(() => expect(server.revisions).toMatchObject([{ task: 1, label: 1 }]));
  expect(screen.queryByRole("region", { name: "Suggestion" })).toBeNull();
});

test.each([
  [true, [1, 2]],
  [false, [1]],
])(
  "only pages on screen are asked about, and not all if the project has no source (%s)",
  async (project_suggests, wanted) => {
    const suggest = vi.fn(() => ({ ...NOTHING, project_suggests }));
    const server = await openWorkbench(suggest);
    await waitFor(() => expect([suggest.mock.calls.length, queryClient.isFetching()]).toEqual([1, 0]));
    await settle();
    press("p");
    await pageIsShown();
    await waitFor(() => expect([server.revisions.length, queryClient.isFetching()]).toEqual([1, 0]));
    expect(suggest.mock.calls.flat()).toEqual(wanted);
  },
);
