// @vitest-environment happy-dom
/** The contract of a task kind: the shared screens can label, practise and adjudicate with it. */
import { cleanup, fireEvent, screen, waitFor } from "@testing-library/preact";
import { afterEach, describe, expect, test, vi } from "vitest";
import { CaseScreen } from "../src/adjudication/CaseScreen";
import { queryClient } from "../src/api/queryClient";
import { KINDS } from "../src/kinds";
import { registerKinds, summaryOf } from "../src/kinds/registry";
import { NewProject } from "../src/project/NewProject";
import { NO_CONTENT } from "../src/workbench/answers";
import { Workbench } from "../src/workbench/Workbench";
import { ratingKind } from "./ratingKind";
import { press, serve, show } from "./screens";
import { FakeServer } from "./site";

const ALL_KINDS = { rating: ratingKind, ...KINDS };
registerKinds(ALL_KINDS);

const BOOK = { id: 1, title: "Odes", page_count: 5 };
const PAGE = {
  id: 1,
  book: BOOK,
  index: 0,
  leaf: 1,
  printed_number: "",
  text: "Keats saw Rome",
  image: "data:,",
  has_scan: true,
  width: 9,
  height: 9,
};
const WORDS = {
  tokens: [
    [0, 5],
    [6, 9],
    [10, 14],
  ],
  offsets: [],
  boxes: [],
  line_starts: [],
};
const LABELS = [
  { id: 1, key: "p", name: "FIRST", positive: true },
  { id: 2, key: "o", name: "SECOND", positive: false },
];

const passage = (text) => ({ title: "", text, page: PAGE, boxes: [] });
const keats = (label) => ({ start: 0, end: 5, label, note: "", unsure: false });
const ONE_LABEL = { labels: LABELS, keys: ["p"], answers: [{ label: 1 }, { label: 2 }], summary: "FIRST" };

/** For each kind: two answers that differ, the keys that give the first, its summary, and what the project needs. */
const SAMPLES = {
  page: ONE_LABEL,
  span: {
    labels: LABELS,
    keys: ["p", "Enter"],
    answers: [{ spans: [keats(1)] }, { spans: [keats(2)] }],
    summary: "1 span",
  },
  relevance: { ...ONE_LABEL, candidate: { query: "sorrow", passages: [passage("Bright star")] } },
  preference: {
    ...ONE_LABEL,
    candidate: { query: "sorrow", passages: [passage("Bright star"), passage("To Autumn")] },
  },
  "line-roles": {
    labels: ["title", "verse", "other"].map((name, place) => ({ id: place + 1, key: name[0], name })),
    keys: ["t", "Enter"],
    answers: [{ spans: [{ ...keats(1), end: 14 }] }, { spans: [{ ...keats(2), end: 14 }] }],
    summary: "1 line",
  },
  transcription: {
    labels: [],
    keys: ["Enter"],
    answers: [{ value: ["Keats saw Rome"] }, { value: ["Keats saw Home"] }],
    summary: "1 line",
  },
  rating: { labels: [], keys: ["4"], answers: [{ value: 4 }, { value: 2 }], summary: "4 of 5" },
};

afterEach(() => {
  cleanup();
  queryClient.clear();
  globalThis.localStorage.clear();
  vi.unstubAllGlobals();
});

test("every kind has a sample here", () => {
  expect(Object.keys(SAMPLES).sort()).toEqual(Object.keys(ALL_KINDS).sort());
});

test("New project offers every kind's templates, and sends the chosen one", async () => {
  const made = vi.fn(() => ({ id: 1, pages: 5 }));
  serve({ "GET /api/collections/": () => [{ id: 7, name: "Odes", books: 1, pages: 5 }], "POST /api/projects/": made });
  show(NewProject, {});
  const select = await screen.findByLabelText("What to label");
  const names = Object.values(ALL_KINDS).flatMap((kind) => kind.templates.map(({ name }) => name));
  expect([...select.options].map(({ value }) => value)).toEqual(names);

  fireEvent.change(select, { target: { value: "relevance" } });
  fireEvent.submit(select.form);
  await waitFor(() => expect(made).toHaveBeenCalledOnce());
  expect(made.mock.calls[0][0]).toMatchObject({ template: "relevance", collections: [7], overlap_share: 1 });
});

describe.each(Object.keys(ALL_KINDS))("the %s kind", (kind) => {
  const { labels, keys, answers, summary, candidate = null } = SAMPLES[kind];
  const [first, second] = answers.map((parts) => ({ ...NO_CONTENT, ...parts }));
  const details = { links_spans: false, attributes: [], relation_labels: [] };
  const project = {
    id: 1,
    kind,
    name: "Odes",
    target: "poetry",
    my_role: "admin",
    my_quota: null,
    labels,
    guidelines_version: 0,
    ...details,
  };
  const common = {
    "GET /api/projects/1/": () => project,
    "GET /api/pages/.*/words/": () => WORDS,
    "GET /api/pages/.*/lines/": () => ({ text_version: 0, lines: [{ text: PAGE.text, ocr: PAGE.text, box: null }] }),
  };
  const shownTask = () => Number(screen.getByRole("main").dataset.task);

  async function openWorkbench(taskFields = {}) {
    const server = new FakeServer();
    for (const task of server.tasks) Object.assign(task, { page: PAGE, candidate, ...taskFields });
    const withCounts = (reply) => ({ ...reply, labelled: 0, skipped: 0, batches: [], words: [] });
    serve({
      ...common,
      "POST .*/next/": () => withCounts(server.next()),
      "POST .*/annotations/": (answer) => withCounts(server.answer(1, answer)),
      "GET .*/suggestions/": () => ({ spans: [], suggesters: [], pending: false }),
      "GET .*/suggested-roles/": () => ({ spans: [], text_version: PAGE.text_version }),
      "GET .*/lesson/": () => ({ given: first, right: second, score: 0, comment: "Look again", rules: [] }),
    });
    show(Workbench, { id: 1 });
    await waitFor(() => {
      for (const scan of screen.queryAllByRole("img")) fireEvent.load(scan);
      expect(screen.getByRole("main").dataset.ready).toBe("true");
    });
    return server;
  }

  test("saves what its keys say, and shows the next task at once", async () => {
    const server = await openWorkbench();
    press(...keys);
    expect(shownTask()).toBe(2);
    await waitFor(() => expect(server.revisions).toMatchObject([{ task: 1, status: "labelled", ...first }]));
  });

  test("saves a skip with no content", async () => {
    const server = await openWorkbench();
    press("s");
    await waitFor(() => expect(server.revisions).toMatchObject([{ task: 1, status: "skipped", ...NO_CONTENT }]));
  });

  test("shows the result of a practice task before the next", async () => {
    await openWorkbench({ practice: true });
    press(...keys);
    await screen.findByText("Not right");
    expect(screen.getByLabelText("The right answer").textContent).toContain("Look again");
    press("Enter");
    expect(shownTask()).toBe(2);
  });

  test("saves the answer that the adjudicator takes as gold, and nothing before one is taken", async () => {
    const options = [first.spans, second.spans];
    const dispute = { kind: "label", start: 0, end: 5, options, proposal: null, citation: { rule: null, cause: "" } };
    const versions = [
      { task: 1, annotator: "bob", ...first },
      { task: 2, annotator: "cat", ...second },
    ];
    const found = { item: 1, page: PAGE, candidate, standing: "disputed", versions, gold: null, basis: [1, 2] };
    const decided = vi.fn(() => ({}));
    serve({
      ...common,
      "GET .*/guidelines/": () => ({ rules: [] }),
      "GET .*/cases/1/": () => ({ ...found, agreed: [], disputes: [dispute], next: null }),
      "GET .*/doubts/": () => ({ doubts: [] }),
      "POST .*/gold/": decided,
    });
    show(CaseScreen, { id: 1, item: 1 });
    await screen.findByLabelText("The decision");
    press("Enter", "2", "Enter");
    await waitFor(() => expect(decided).toHaveBeenCalledOnce());
    expect(decided.mock.calls[0][0]).toMatchObject({ basis: [1, 2], ...second });
  });

  test("summarises an answer, and a skip", () => {
    expect(summaryOf({ status: "labelled", ...first }, project)).toBe(summary);
    expect(summaryOf({ status: "skipped" }, project)).toBe("Skipped");
  });
});
