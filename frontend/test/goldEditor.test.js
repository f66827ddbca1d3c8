import { expect, test } from "vitest";
import { GoldEditor } from "../src/kinds/spans/adjudication/goldEditor";
import { PageText } from "../src/kinds/spans/editor/pageText";

const TEXT = "🌹 Old Keats saw Rome and Ann";
const TOKENS = [
  [0, 1],
  [2, 5],
  [6, 11],
  [12, 15],
  [16, 20],
  [21, 24],
  [25, 28],
];
const span = (start, end, label = 1) => ({ start, end, label, note: "", unsure: false });
const CASE = {
  agreed: [span(25, 28)],
  disputes: [
    { start: 2, end: 11, options: [[span(2, 11)], [span(6, 11)]], proposal: null },
    { start: 12, end: 15, options: [[span(12, 15)], []], proposal: 1 },
    { start: 16, end: 20, options: [[], [span(16, 20, 2)]], proposal: null },
  ],
};

const newEditor = (kept) => new GoldEditor(new PageText(TEXT, { tokens: TOKENS, offsets: [], boxes: [] }), CASE, kept);
const take = (editor, index) => editor.take(editor.disputes[editor.place.value].options[index]);

test("taking an answer passes over what a majority has settled", () => {
  const editor = newEditor();
  take(editor, 1);
  expect([editor.place.value, editor.undecided.value]).toEqual([2, [2]]);
  take(editor, 0);
  expect([editor.undecided.value, editor.spans()]).toEqual([[], [span(6, 11), span(25, 28)]]);
});

test("undo opens a dispute again, even one decided as no span", () => {
  const editor = newEditor();
  take(editor, 0);
  take(editor, 0);
  editor.turnTo(0);
  editor.undo();
  expect([editor.place.value, editor.undecided.value]).toEqual([2, [2]]);
});

test("a span of the adjudicator's own decides its dispute, and gives way to an answer", () => {
  const editor = newEditor();
  editor.select(editor.pageText.tokens[1]);
  editor.apply({ id: 1, region: false }, []);
  expect(editor.undecided.value).toEqual([2]);
  take(editor, 1);
  expect(editor.spans()).toEqual([span(6, 11), span(25, 28)]);
});

test("an unsaved decision is taken up where it was left", () => {
  const first = newEditor();
  first.turnTo(2);
  take(first, 0);
  expect(newEditor({ spans: first.spans(), taken: first.taken.value }).undecided.value).toEqual([0]);
});
