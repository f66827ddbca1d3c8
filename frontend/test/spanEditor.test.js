import { expect, test } from "vitest";
import { SpanEditor } from "../src/kinds/spans/editor/spanEditor";
import { drawings } from "../src/kinds/spans/editor/lanes";
import { PageText } from "../src/kinds/spans/editor/pageText";

const LABELS = [
  { id: 1, name: "PER", region: false },
  { id: 2, name: "LOC", region: false },
  { id: 3, name: "POETRY", region: true },
];
const [PER, LOC, POETRY] = LABELS;

/** Its tokens are its words, with a broken word as one, in code points as the server gives them. */
function editorFor(text, spans = []) {
  const points = (units) => [...text.slice(0, units)].length;
  const tokens = [...text.matchAll(/\S+-\n\S+|\S+/g)].map((m) => [points(m.index), points(m.index + m[0].length)]);
  const full = spans.map(([start, end, label, note = ""]) => ({ start, end, label: label.id, note, unsure: false }));
  return new SpanEditor(new PageText(text, { tokens, offsets: [], boxes: [] }), full);
}

const words = (editor) => editor.marks.value.map((mark) => editor.pageText.slice(mark));

test("offsets go in and come out as code points", () => {
  const editor = editorFor("📖 John 𠀋 Keats", [[2, 6, PER]]);
  editor.select(editor.pageText.tokens[3]);
  editor.apply(LOC, LABELS);
  expect(words(editor)).toEqual(["John", "Keats"]);
  expect(editor.spans().flatMap(({ start, end }) => [start, end])).toEqual([2, 6, 9, 14]);
});

test("other occurrences are whole words, across line ends and in capitals, and are undone as one", () => {
  const editor = editorFor("Rose (a) Roses rose ROSE Ro-\nse", [[0, 4, PER]]);
  editor.step(1);
  expect([editor.labelOccurrences(), editor.labelOccurrences()]).toEqual([2, 0]);
  expect(words(editor)).toEqual(["Rose", "ROSE", "Ro-\nse"]);
  editor.undo();
  expect(words(editor)).toEqual(["Rose"]);
});

test("a relabel that makes twins keeps both notes", () => {
  const editor = editorFor("Bath", [
    [0, 4, PER, "one"],
    [0, 4, LOC, "two"],
  ]);
  editor.step(1);
  editor.apply(LOC, LABELS);
  expect(editor.spans().map(({ label, note }) => [label, note])).toEqual([[LOC.id, "one; two"]]);
});

test("a region takes whole lines and grows by lines, and no span shrinks to nothing", () => {
  const editor = editorFor("  a b\n\nc d\ne");
  editor.apply(POETRY, LABELS);
  editor.nudge("start", 1, true);
  editor.nudge("end", 1, true);
  expect(words(editor)).toEqual(["a b\n\nc d"]);
});

test("spans four deep get four lanes, the shortest nearest, and regions stay in the margin", () => {
  const spans = [
    [0, 23, PER],
    [6, 23, LOC],
    [0, 11, LOC],
    [6, 11, PER],
    [0, 23, POETRY],
  ];
  const { pageText, marks } = editorFor("aaaaa bbbbb ccccc ddddd", spans);
  const [{ entities, regions }] = drawings(pageText.blocks, marks.value, LABELS);
  expect(entities.map(({ start, end, lane }) => [end - start, lane])).toEqual([
    [5, 0],
    [11, 1],
    [17, 2],
    [23, 3],
  ]);
  expect(regions.map(({ lane }) => lane)).toEqual([0]);
});

test.each(["word ".repeat(900), "A sentence here. ".repeat(300), "長".repeat(4000)])(
  "a long line loses nothing %#",
  (text) => {
    const { pageText } = editorFor(text);
    expect(pageText.blocks.map((block) => pageText.slice(block)).join("")).toBe(text);
  },
);

test("only the part of a page can be marked, and the selection starts there and skips the rest", () => {
  const text = "📖 Helen\nO Helen\nPoe\nHelen fled";
  const { tokens } = editorFor(text).pageText;
  const inPoints = tokens.map(({ start, end }) => [Math.max(0, start - 1), end - 1]);
  const part = [
    [8, 15],
    [20, 30],
  ];
  const editor = new SpanEditor(new PageText(text, { tokens: inPoints, offsets: [], boxes: [] }, part), []);
  expect(editor.pageText.slice(editor.selection.value)).toBe("O");
  editor.move(1, false, false);
  editor.move(1, true, false);
  editor.apply(PER, LABELS);
  expect([editor.pageText.slice(editor.selection.value), words(editor)]).toEqual(["Helen\nPoe\nHelen", []]);

  editor.select(editor.anchor.value);
  editor.apply(PER, LABELS);
  editor.nudge("end", 1, false);
  editor.labelOccurrences();
  expect(editor.spans().flatMap(({ start, end }) => [start, end])).toEqual([10, 15, 20, 25]);
});
