import { describe, expect, test } from "vitest";
import { carryOver } from "../src/adjudication/decision";
import { GoldEditor } from "../src/kinds/spans/adjudication/goldEditor";
import { PageText } from "../src/kinds/spans/editor/pageText";
import { SpanEditor } from "../src/kinds/spans/editor/spanEditor";
import { SuggestionEditor } from "../src/kinds/spans/workbench/suggestionEditor";
import { changeBetween, changed } from "../src/workbench/draft";

const LABELS = [
  { id: 1, region: false },
  { id: 2, region: false },
];
const TEXT = "🌹 Old Keats met Ann Lee";
const TOKENS = [
  [0, 1],
  [2, 5],
  [6, 11],
  [12, 15],
  [16, 19],
  [20, 23],
];
const pageText = () => new PageText(TEXT, { tokens: TOKENS, offsets: [], boxes: [] });
const span = (start, end, more) => ({ start, end, label: 1, note: "", unsure: false, text_changed: false, ...more });
const to = ({ start, end, label }, name = "meets") => ({ label: name, to: { start, end, label } });
const draft = (...spans) => ({ spans, comment: "", rejected: [] });

const ANN = span(16, 19);
const ANN_LEE = span(16, 23);
const KEATS = span(6, 11, { link: "keats", attributes: { dead: true }, relations: [to(ANN)] });

function editing(number, spans, Editor = SpanEditor) {
  const editor = new Editor(pageText(), spans);
  editor.activate(editor.marks.value[number]);
  return editor;
}

describe("the editor", () => {
  test("sends no details where there are none, and targets in code points", () => {
    const editor = editing(0, [KEATS, { ...ANN, link: "", attributes: {}, relations: [] }]);
    expect(editor.spans()).toStrictEqual([KEATS, ANN]);
    expect(editor.pageText.slice(editor.active.value.relations[0].to)).toBe("Ann");
  });

  test("keeps a span's details, and the relations to it, when it is resized or relabelled", () => {
    const editor = editing(1, [KEATS, ANN]);
    editor.nudge("end", 1, false);
    editor.apply(LABELS[1], LABELS);
    editor.step(-1);
    editor.nudge("start", -1, false);
    const target = { ...ANN_LEE, label: 2 };
    expect(editor.spans()).toEqual([{ ...KEATS, start: 2, relations: [to(target)] }, target]);
  });

  test("drops a relation with its target, and undo brings back both with the target active", () => {
    const editor = editing(1, [KEATS, ANN]);
    editor.remove();
    expect(editor.spans()).toEqual([{ ...KEATS, relations: undefined }]);
    editor.undo();
    expect([editor.spans(), editor.pageText.slice(editor.active.value)]).toEqual([[KEATS, ANN], "Ann"]);
    editor.redo();
    expect(editor.spans()[0].relations).toBeUndefined();
  });

  test("joins the details of twins, and drops a relation between the two", () => {
    const twin = span(16, 19, { label: 2, link: "ann", attributes: { a: "x", b: "y" }, relations: [to(KEATS)] });
    const editor = editing(1, [KEATS, { ...ANN, attributes: { a: "z" }, relations: [to(twin)] }, twin]);
    editor.apply(LABELS[1], LABELS);
    expect(editor.spans()).toEqual([
      { ...KEATS, relations: [to(twin)] },
      { ...twin, attributes: { a: "z", b: "y" } },
    ]);
  });

  test("takes a detail that is set as it was for no edit", () => {
    const editor = editing(1, [KEATS, ANN]);
    editor.change({ link: "", attributes: { dead: false } });
    expect(editor.edited).toBe(false);
  });

  test("takes a link from another tab without losing the active span or the relations to it", () => {
    const editor = editing(1, [KEATS, ANN], SuggestionEditor);
    const linked = { ...ANN, link: "ann" };
    editor.applyChange(changeBetween(draft(KEATS, ANN), draft(KEATS, linked)), []);
    expect([editor.spans(), editor.active.value.link]).toEqual([[KEATS, linked], "ann"]);
  });
});

describe("a draft", () => {
  test.each([{ link: "other" }, { link: "" }, { attributes: {} }, { relations: [to(ANN, "loves")] }])(
    "sees a changed detail: %j",
    (details) => {
      const after = { ...KEATS, ...details };
      expect(changeBetween(draft(KEATS, ANN), draft(after, ANN))).toMatchObject({ spans: [after], removed: [] });
    },
  );

  test("sees no change in the server's order, or in its empty details", () => {
    const mine = { ...KEATS, attributes: { b: "y", a: true }, relations: [to(ANN, "z"), to(ANN)] };
    const theirs = { ...KEATS, attributes: { a: true, b: "y" }, relations: [to(ANN), to(ANN, "z")] };
    const empty = { ...ANN, link: "", attributes: {}, relations: [] };
    expect(changeBetween(draft(mine, ANN), draft(theirs, empty))).toBeUndefined();
  });

  test("loses a relation whose target another tab removed, and follows one that it relabelled", () => {
    const work = { latest: { spans: [KEATS, ANN], comment: "" }, draft: null };
    const after = (...spans) => changed(work, changeBetween(draft(ANN), draft(...spans))).draft[0].relations;
    expect(after()).toBeUndefined();
    expect(after({ ...ANN, label: 2 })).toEqual([to({ ...ANN, label: 2 })]);
  });
});

describe("the gold", () => {
  const dispute = (kind, start, end, ...options) => ({ kind, start, end, options, proposal: null, citation: {} });
  const otherKeats = { ...KEATS, link: "tom", relations: [to(ANN_LEE)] };
  const CASE = {
    agreed: [],
    disputes: [dispute("link", 6, 11, [KEATS], [otherKeats]), dispute("boundary", 16, 23, [ANN], [ANN_LEE])],
  };
  const take = (editor, index) => editor.take(editor.disputes[editor.place.value].options[index] ?? []);

  test("holds only the answer whose details were taken", () => {
    const editor = new GoldEditor(pageText(), CASE);
    expect([editor.spans(), editor.undecided.value]).toEqual([[], [0, 1]]);
    take(editor, 1);
    editor.turnTo(0);
    expect(editor.disputes[0].options.map((option) => editor.holds(option))).toEqual([false, true]);
  });

  test("has a relation follow its target to the ends that were chosen, in either order of deciding", () => {
    const [sourceFirst, targetFirst] = [new GoldEditor(pageText(), CASE), new GoldEditor(pageText(), CASE)];
    take(sourceFirst, 0);
    expect(sourceFirst.looseRelations.value).toEqual([]);
    take(sourceFirst, 1);
    targetFirst.turnTo(1);
    take(targetFirst, 1);
    take(targetFirst, 0);
    const gold = [{ ...KEATS, relations: [to(ANN_LEE)] }, ANN_LEE];
    expect([sourceFirst.spans(), targetFirst.spans()]).toEqual([gold, gold]);
  });

  test("names a relation whose target was turned down, and keeps it through a reload until it is dropped", () => {
    const first = new GoldEditor(pageText(), CASE);
    take(first, 0);
    take(first, 2);
    const editor = new GoldEditor(pageText(), CASE, { spans: first.spans(), taken: first.taken.value });
    expect(editor.looseRelations.value.map(({ label }) => label)).toEqual(["meets"]);
    editor.dropLooseRelations();
    expect([editor.spans()[0].relations, editor.looseRelations.value]).toEqual([undefined, []]);
    editor.undo();
    editor.turnTo(1);
    take(editor, 0);
    expect(editor.spans()).toEqual([KEATS, ANN]);
  });

  test("takes a link of the adjudicator's own, with the details that nobody disputes", () => {
    const editor = new GoldEditor(pageText(), CASE);
    editor.change({ link: "george" });
    expect([editor.spans(), editor.undecided.value]).toEqual([[{ ...KEATS, link: "george" }], [1]]);
    editor.turnTo(1);
    editor.undo();
    expect([editor.place.value, editor.undecided.value]).toEqual([0, [0, 1]]);
  });

  test("opens a dispute again if someone has changed their link since the decision was begun", () => {
    const now = structuredClone({ ...CASE, versions: [], gold: null });
    now.disputes[0].options[0][0].link = "george";
    const decision = { spans: [KEATS, ANN], taken: [0, 1], citations: [{}, {}] };
    expect(carryOver(decision, CASE, now)).toMatchObject({ spans: [ANN], taken: [1] });
  });
});
