// @vitest-environment happy-dom
/** Links, attributes and relations in the real workbench, against an API in memory. */
import { cleanup, fireEvent, screen, waitFor, within } from "@testing-library/preact";
import { afterEach, expect, test, vi } from "vitest";
import { queryClient } from "../src/api/queryClient";
import { KINDS } from "../src/kinds";
import { registerKinds } from "../src/kinds/registry";
import { Workbench } from "../src/workbench/Workbench";
import { press, serve, show } from "./screens";
import { FakeServer } from "./site";

registerKinds(KINDS);

const TEXT = "Helen saw Paris and Helen left";
const PAGE = { id: 1, book: { id: 1, title: "Odes" }, index: 0, leaf: 1, text: TEXT, image: "data:,", text_version: 0 };
const tokensOf = (text) => [...text.matchAll(/\w+/g)].map((word) => [word.index, word.index + word[0].length]);
const PLAIN = {
  id: 1,
  kind: "span",
  name: "Odes",
  my_role: "annotator",
  my_quota: null,
  labels: [{ id: 1, key: "p", name: "PER" }],
};
const NO_DETAILS = { links_spans: false, attributes: [], relation_labels: [] };
const DETAILS = {
  links_spans: true,
  attributes: [
    { id: 1, name: "role", type: "choice", choices: ["speaker", "addressee"] },
    { id: 2, name: "invoked", type: "flag", choices: [] },
  ],
  relation_labels: [
    { id: 1, name: "loves" },
    { id: 2, name: "sees" },
  ],
};

const guess = (name, fit) => ({ link: name.toLowerCase(), name, type: "PER", note: "", reason: "", fit });
const span = (start, end, more) => ({ start, end, label: 1, note: "", unsure: false, text_changed: false, ...more });
const [HELEN, PARIS] = [span(0, 5), span(10, 15)];

afterEach(() => {
  cleanup();
  queryClient.clear();
  globalThis.localStorage.clear();
  vi.unstubAllGlobals();
});

async function openWorkbench({ details = DETAILS, draft = [HELEN, PARIS], routes = {}, task = {}, text = TEXT } = {}) {
  const server = new FakeServer();
  for (const each of server.tasks) Object.assign(each, { page: { ...PAGE, text }, text_version: 0, ...task });
  server.tasks[0].draft = draft;
  const withCounts = (reply) => ({ ...reply, labelled: 0, skipped: 0, batches: [], words: [] });
  serve({
    ...routes,
    "GET /api/projects/1/": () => ({ ...PLAIN, ...details }),
    "GET /api/pages/.*/words/": () => ({ tokens: tokensOf(text), offsets: [], boxes: [], line_starts: [] }),
    "POST .*/next/": () => withCounts(server.next()),
    "POST .*/annotations/": (answer) => withCounts(server.answer(1, answer)),
    "GET .*/suggestions/": () => ({ spans: [], suggesters: [], pending: false, text_version: 0 }),
    "POST .*/authority/links/": ({ links }) => ({
      entities: links.map((link) => ({ ...guess(link.toUpperCase()), link })),
      merged: [],
    }),
  });
  const requests = vi.spyOn(globalThis, "fetch");
  show(Workbench, { id: 1 });
  await waitFor(() => expect(screen.getByRole("main").dataset.ready).toBe("true"));
  async function saved() {
    press("Enter");
    await waitFor(() => expect(server.revisions).toHaveLength(1));
    return server.revisions[0].spans;
  }
  return { server, saved, requests };
}

/** A route whose reply waits until it is given. */
function slowRoute() {
  let reply;
  const promise = new Promise((resolve) => (reply = resolve));
  return [() => promise, reply];
}

const inSearch = (key) => fireEvent.keyDown(screen.getByRole("combobox"), { key });
const type = (value) => fireEvent.input(screen.getByRole("combobox"), { target: { value } });

test("a project with no details has none of their keys, and asks nothing of the authority list", async () => {
  const { saved, requests } = await openWorkbench({ details: NO_DETAILS });
  press("j", "-", "_", ":", ">");
  expect(screen.queryByRole("dialog")).toBeNull();
  expect(await saved()).toStrictEqual([HELEN, PARIS]);
  expect(requests.mock.calls.filter(([{ url }]) => url.includes("authority"))).toEqual([]);
});

test("Enter before the guesses links the span when they come, and the page is not saved without it", async () => {
  const [route, reply] = slowRoute();
  const { server, saved } = await openWorkbench({ routes: { "GET .*/guesses/": route } });
  press("j", "-");
  inSearch("Enter");
  press("j", "Enter");
  screen.getByText(/A link is still on its way/);
  reply([guess("Helen", "same"), guess("Helena", "similar")]);
  await screen.findByText("“Helen” is linked to Helen.");
  expect(server.revisions).toEqual([]);
  expect(await saved()).toEqual([{ ...HELEN, link: "helen" }, PARIS]);
});

test.each([
  ["one that was merely used lately", [guess("Leda", "none")]],
  ["a similar name", [guess("Helena", "similar")]],
  ["one of two that fit", [guess("Helen of Troy", "part"), guess("Helen Burns", "part")]],
])("Enter before the guesses does not link %s", async (_, guesses) => {
  const { saved } = await openWorkbench({ routes: { "GET .*/guesses/": () => guesses } });
  press("j", "-");
  inSearch("Enter");
  await screen.findByText(/“Helen” was not linked/);
  expect(await saved()).toEqual([HELEN, PARIS]);
});

test("Enter straight after typing takes what matches the typing, and not the guess on screen", async () => {
  const guesses = (_, url) => [guess(url.searchParams.get("q") ? "Leda" : "Helen", "same")];
  const { saved } = await openWorkbench({ routes: { "GET .*/guesses/": guesses } });
  press("j", "-");
  await screen.findByRole("option", { name: /^Helen/, selected: true });
  type("leda");
  inSearch("Enter");
  await screen.findByText("“Helen” is linked to Leda.");
  expect((await saved())[0].link).toBe("leda");
});

test("words that are linked on the page are linked again with no reply from the server, and Delete unlinks", async () => {
  const draft = [{ ...HELEN, link: "troy" }, span(20, 25)];
  const { saved } = await openWorkbench({ draft, routes: { "GET .*/guesses/": slowRoute()[0] } });
  press("j", "j", "-");
  inSearch("Enter");
  press("k", "-");
  inSearch("Delete");
  expect(await saved()).toEqual([HELEN, span(20, 25, { link: "troy" })]);
});

test("a result from an outside service becomes an entity with its id", async () => {
  const candidate = { outside_id: "http://example.org/Q1", name: "Helen of Troy", description: "queen", types: [] };
  const made = vi.fn(() => guess("Troy"));
  const outside = (_, url) => [{ service: 0, name: "Myths", candidates: url.search ? [candidate] : [], error: "" }];
  const routes = { "GET .*/guesses/": () => [], "GET .*/outside/": outside, "POST .*/authority/": made };
  const { saved } = await openWorkbench({ routes });
  press("j", "-");
  fireEvent.click(await screen.findByRole("option", { name: /Look it up in Myths/ }));
  await screen.findByRole("option", { name: /Helen of Troy/, selected: true });
  inSearch("Enter");
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
  expect(made.mock.calls[0][0]).toMatchObject({ type: "PER", note: "queen", outside_ids: [candidate.outside_id] });
  expect((await saved())[0].link).toBe("troy");
});

test("like mentions are linked here and in the book, but not one with another link; undo takes back both", async () => {
  const mention = (task, link) => ({ task, leaf: task, start: 0, end: 5, text_version: 0, link, text: { before: "" } });
  const linking = vi.fn(() => ({ linked: 1, left: 0, operation: 7 }));
  const undoing = vi.fn(() => ({}));
  const routes = {
    "GET .*/like-mentions/": () => ({ total: 2, mentions: [mention(4, ""), mention(5, "burns")] }),
    "POST .*/like-mentions/": linking,
    "POST .*/like-mentions/7/undo/": undoing,
  };
  const { saved } = await openWorkbench({ draft: [{ ...HELEN, link: "troy" }], routes });
  press("j", "_");
  fireEvent.submit((await screen.findByRole("button", { name: "Link 2 mentions" })).form);
  await screen.findByText(/2 mentions linked/);
  expect(linking.mock.calls[0][0].mentions.map(({ task }) => task)).toEqual([4]);
  press("u");
  await waitFor(() => expect(undoing).toHaveBeenCalledOnce());
  screen.getByText(/Done, with 1 span/);
  press("y");
  await waitFor(() => expect(linking).toHaveBeenCalledTimes(2));
  expect(await saved()).toEqual([span(0, 5, { link: "troy" }), span(20, 25, { link: "troy" })]);
});

const BENNETS = "Mr. Bennet, Mrs. Bennet, Mister Bennet";
const [HUSBAND, WIFE, AGAIN] = [span(4, 10, { link: "husband" }), span(17, 23), span(32, 38)];

test("words after another title do not take the link that they have elsewhere on the page", async () => {
  const routes = { "GET .*/guesses/": () => [guess("Wife", "same")] };
  const { saved } = await openWorkbench({ text: BENNETS, draft: [HUSBAND, WIFE, AGAIN], routes });
  press("j", "j", "-");
  inSearch("Enter");
  await screen.findByText(/is linked to Wife/);
  press("j", "-");
  inSearch("Enter");
  expect((await saved()).map(({ link }) => link)).toEqual(["husband", "wife", "husband"]);
});

test("like mentions after another title, or after none, are listed but not ticked", async () => {
  const mention = (before, task) => ({ task, leaf: 2, start: 0, end: 6, text_version: 0, link: "", text: { before } });
  const linking = vi.fn(() => ({ linked: 1, left: 0, operation: 7 }));
  const mentions = ["said MR. ", "said Miss ", "said "].map(mention);
  const routes = { "GET .*/like-mentions/": () => ({ total: 3, mentions }), "POST .*/like-mentions/": linking };
  const { saved } = await openWorkbench({ text: BENNETS, draft: [HUSBAND], routes });
  press("j", "_");
  const { form } = await screen.findByRole("button", { name: "Link 2 mentions" });
  expect(screen.getAllByText("another title")).toHaveLength(2);
  fireEvent.submit(form);
  await screen.findByText(/2 mentions linked/);
  expect(linking.mock.calls[0][0]).toMatchObject({ mentions: [{ task: 0 }], remember: false });
  expect(await saved()).toEqual([HUSBAND, { ...AGAIN, link: "husband" }]);
});

test("an earlier linking of like mentions is undone from the history", async () => {
  const linking = { operation: 7, done_at: "2020-01-01", book: "Odes", words: "Nell", link: "troy", mentions: 2 };
  const undoing = vi.fn(() => ({}));
  await openWorkbench({ routes: { "GET .*/linkings/": () => [linking], "POST .*/like-mentions/7/undo/": undoing } });
  press("h");
  const row = (await screen.findByText("Nell")).closest("li");
  fireEvent.click(within(row).getByText("Undo"));
  await within(row).findByText("undone");
  expect(undoing).toHaveBeenCalledOnce();
});

test("attributes are set, and one that is left empty is not sent", async () => {
  const { saved } = await openWorkbench();
  press("j", ":");
  fireEvent.click(screen.getByLabelText(/invoked/));
  fireEvent.submit(screen.getByLabelText("role").form);
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
  expect(await saved()).toEqual([{ ...HELEN, attributes: { invoked: true } }, PARIS]);
});

test("relations are made and removed by keys, and no other key works while the target is chosen", async () => {
  const { saved } = await openWorkbench();
  const relate = (digit) => {
    press(">", "s", "q", "Enter");
    fireEvent.keyDown(within(screen.getByRole("dialog")).getByRole("button", { name: /loves/ }), { key: digit });
  };
  press("j");
  relate("1");
  relate("2");
  relate("1");
  press("j");
  relate("1");
  press(">", "Delete");
  expect(await saved()).toEqual([
    { ...HELEN, relations: [{ label: "sees", to: { start: 10, end: 15, label: 1 } }] },
    PARIS,
  ]);
});

test("practice shows only the details that differ, by name", async () => {
  const right = { spans: [{ ...HELEN, link: "troy", attributes: { invoked: true, role: "speaker" } }] };
  const given = { spans: [{ ...HELEN, link: "burns", attributes: { invoked: true } }] };
  const routes = { "GET .*/lesson/": () => ({ page: PAGE, given, right, score: 0.5, rules: [] }) };
  await openWorkbench({ draft: given.spans, routes, task: { practice: true } });
  press("Enter");
  const difference = await screen.findByRole("button", { name: /TROY/ });
  expect(difference.textContent).toBe("HelenRight:= TROY role: speakerYours:= BURNS ");
});
