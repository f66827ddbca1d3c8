import { expect, test } from "vitest";
import { SuggestionEditor } from "../src/kinds/spans/workbench/suggestionEditor";
import { PageText } from "../src/kinds/spans/editor/pageText";

const LABELS = [
  { id: 1, region: false },
  { id: 2, region: false },
];
const suggestion = (start, end, label = 1) => ({ start, end, label, source: "model" });
const [ANN, BOB, ROME] = [suggestion(2, 5), suggestion(6, 9), suggestion(10, 14, 2)];

function editorWith(...offered) {
  const tokens = [{ start: 0, end: 1 }, ANN, BOB, ROME].map(({ start, end }) => [start, end]);
  const editor = new SuggestionEditor(new PageText("📖 Ann Bob Rome", { tokens, offsets: [], boxes: [] }), []);
  editor.offer(offered);
  return editor;
}

const saved = (editor) => editor.spans().map(({ start, end, label }) => [start, end, label]);
const dashed = (editor) => editor.suggestions.value.map((mark) => editor.pageText.slice(mark));

test("a suggestion is no span and no edit until it is accepted", () => {
  const editor = editorWith(ANN, BOB, ROME);
  editor.acceptAndAdvance();
  expect([saved(editor), editor.edited]).toEqual([[], false]);
  editor.acceptAndAdvance();
  editor.remove();
  expect([saved(editor), dashed(editor)]).toEqual([[[2, 5, 1]], ["Rome"]]);
  expect(editor.pageText.slice(editor.active.value)).toBe("Rome");
  expect(editor.shown).toEqual([ANN, BOB, ROME]);
});

test("accepting all is one step to undo", () => {
  const editor = editorWith(ANN, BOB);
  expect(editor.acceptAll()).toBe(2);
  editor.undo();
  expect([saved(editor), dashed(editor)]).toEqual([[], ["Ann", "Bob"]]);
});

test("relabelling one, or marking its words by hand, leaves nothing dashed there", () => {
  const editor = editorWith(ANN, BOB);
  editor.step(1);
  editor.apply(LABELS[1], LABELS);
  editor.select(editor.pageText.tokens[2]);
  editor.apply(LABELS[1], LABELS);
  expect(dashed(editor)).toEqual([]);
  expect(saved(editor)).toEqual([
    [2, 5, 2],
    [6, 9, 2],
  ]);
});

test("a later offer withdraws the untouched, does not bring back the refused, and survives an undo", () => {
  const editor = editorWith(ANN, BOB);
  editor.step(1);
  editor.remove();
  editor.select(editor.pageText.tokens[0]);
  editor.offer([ANN, ROME]);
  expect([dashed(editor), editor.shown]).toEqual([["Rome"], [ANN, ROME]]);
  editor.undo();
  expect(dashed(editor)).toEqual(["Ann", "Rome"]);
});

test("a suggested link, even one that comes late, is saved only with a suggestion that is accepted", () => {
  const editor = editorWith(ANN, BOB);
  editor.offer([ANN, BOB].map((each) => ({ ...each, link: "poet" })));
  editor.step(1);
  editor.acceptAndAdvance();
  editor.select(editor.pageText.tokens[2]);
  editor.apply(LABELS[0], LABELS);
  expect(editor.spans().map(({ link }) => link)).toEqual(["poet", undefined]);
});

test("what was turned down stays away after a reload", () => {
  const [editor, reloaded] = [editorWith(ANN, BOB), editorWith()];
  editor.step(1);
  editor.remove();
  reloaded.offer([ANN, BOB], editor.rejected);
  expect([dashed(reloaded), reloaded.shown]).toEqual([["Bob"], [ANN, BOB]]);
});

test("the sources of all suggestions are named, or that of the active one", () => {
  const editor = editorWith();
  editor.suggesters = [{ id: 7, name: "Gazetteer" }];
  editor.offer([ANN, BOB, { ...ROME, source: "suggester", suggester: 7 }]);
  expect(editor.sourceNames.value).toEqual(["The project’s model", "Gazetteer"]);
  editor.step(-1);
  expect(editor.sourceNames.value).toEqual(["Gazetteer"]);
  editor.acceptAndAdvance();
  expect(editor.spans()[0]).not.toHaveProperty("suggestedBy");
});
