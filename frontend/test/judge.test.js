import { expect, test } from "vitest";
import { Judge } from "../src/adjudication/judge";
import { Sheet } from "../src/spans/sheet";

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

const newJudge = (kept) => new Judge(new Sheet(TEXT, { tokens: TOKENS, offsets: [], boxes: [] }), CASE, kept);
const take = (judge, version) => judge.take(judge.disputes[judge.place].options[version]);

test("taking a version passes over what a majority has settled", () => {
  const judge = newJudge();
  take(judge, 1);
  expect([judge.place, judge.undecided]).toEqual([2, [2]]);
  take(judge, 0);
  expect([judge.undecided, judge.spans()]).toEqual([[], [span(6, 11), span(25, 28)]]);
});

test("undo opens a dispute again, even one decided as no span", () => {
  const judge = newJudge();
  take(judge, 0);
  take(judge, 0);
  judge.turnTo(0);
  judge.undo();
  expect([judge.place, judge.undecided]).toEqual([2, [2]]);
});

test("a span of the judge's own decides its dispute, and gives way to a version", () => {
  const judge = newJudge();
  judge.select(judge.sheet.tokens[1]);
  judge.apply({ id: 1, region: false }, []);
  expect(judge.undecided).toEqual([2]);
  take(judge, 1);
  expect(judge.spans()).toEqual([span(6, 11), span(25, 28)]);
});

test("an unsaved decision is taken up where it was left", () => {
  const first = newJudge();
  first.turnTo(2);
  take(first, 0);
  expect(newJudge({ spans: first.spans(), taken: first.taken }).undecided).toEqual([0]);
});
