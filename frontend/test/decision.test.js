import { expect, test } from "vitest";
import { carryOver, firstDecision, isTiedToText, onCorrectedText } from "../src/adjudication/decision";

const span = (start, end, note = "") => ({ start, end, label: 1, note, unsure: false });
const UNCITED = { rule: null, cause: "" };
const cite = (rule) => ({ rule, cause: "" });
const dispute = (...options) => ({ options, proposal: null, citation: UNCITED });
const page = (agreed, ...disputes) => ({ agreed, disputes, versions: [{ label: null }, { label: null }], gold: null });

const NAME = dispute([span(0, 9)], [span(4, 9)]);
const CITY = dispute([span(14, 18)], []);
const BEFORE = page([span(30, 33)], NAME, CITY);
const DECISION = {
  label: null,
  spans: [span(4, 9, "the poet"), span(14, 18), span(20, 24), span(30, 33)],
  taken: [0, 1],
  citations: [cite(1), cite(2)],
  known: true,
  comment: "Why",
};

test("a decision is unchanged while the answers say the same", () => {
  expect(carryOver(DECISION, BEFORE, structuredClone(BEFORE))).toEqual(DECISION);
});

test("only a dispute that has changed is open again, and the others keep their citations in their new places", () => {
  const now = page([span(30, 33)], dispute([span(0, 2)], []), NAME, dispute([span(14, 18)], [span(14, 19)]));
  expect(carryOver(DECISION, BEFORE, now)).toEqual({
    ...DECISION,
    spans: [span(4, 9, "the poet"), span(20, 24), span(30, 33)],
    taken: [1],
    citations: [UNCITED, cite(1), UNCITED],
  });
});

test("where people have come to agree, their span replaces the one that was taken", () => {
  const { spans, citations } = carryOver(DECISION, BEFORE, page([span(0, 9)], CITY));
  expect([spans, citations]).toEqual([[span(14, 18), span(20, 24), span(0, 9)], [cite(2)]]);
});

test("a correction of the text reopens the spans, and keeps the label and the lines that were typed", () => {
  const kept = { label: 3, value: ["The moon", null], known: true, comment: "Why" };
  expect(onCorrectedText({ ...DECISION, ...kept }, BEFORE)).toEqual({ ...kept, citations: [UNCITED, UNCITED] });
});

test("a correction takes something back only if spans were chosen or a rule was cited", () => {
  const untouched = { label: 3, citations: [UNCITED, UNCITED] };
  const decisions = [untouched, { ...untouched, spans: [] }, { ...untouched, citations: [UNCITED, cite(2)] }];
  expect(decisions.map((each) => isTiedToText(each, BEFORE))).toEqual([false, true, true]);
});

test("a case opens with the majority's value, or with none if there is no majority", () => {
  const versions = [2, 4, 4].map((value) => ({ label: null, spans: [], value }));
  const valueWith = (proposal) => firstDecision({ versions, gold: null, disputes: [{ ...dispute(), proposal }] }).value;
  expect([valueWith(1), valueWith(null)]).toEqual([4, null]);
});
