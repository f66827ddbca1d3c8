import { expect, test } from "vitest";
import { answerRowsOf, withoutDigitKey } from "../src/adjudication/answerRows";
import { hasChoice, sameChoice } from "../src/workbench/answers";
import { changeBetween, changed, combined, draftIn, hasDraft, mayCombine } from "../src/workbench/draft";
import { excerpt } from "../src/workbench/excerpt";

const span = (start, more = {}) => ({ start, end: start + 1, label: 1, note: "", unsure: false, ...more });
const draft = (spans, comment = "") => ({ spans, comment, rejected: [] });
const work = (spans, comment = "") => ({ latest: { status: "labelled", spans, comment }, draft: null });

test.each([0, false, ""])("%j is a value, and not the lack of one", (value) => {
  expect(hasChoice({ value })).toBe(true);
  expect(sameChoice({ value }, {})).toBe(false);
});

test("values are the same whatever the order of their keys", () => {
  expect(sameChoice({ value: { a: 1, b: [2] } }, { value: { b: [2], a: 1 }, label: null })).toBe(true);
  expect(sameChoice({ value: [1, 2] }, { value: [2, 1] })).toBe(false);
});

test("two changes combined do what they do one after the other", () => {
  const drafts = [draft([span(0)]), draft([span(2), span(4)], "a"), draft([span(0), span(4, { note: "n" })], "ab")];
  const first = changeBetween(drafts[0], drafts[1]);
  const second = changeBetween(drafts[1], drafts[2]);
  expect(mayCombine(first, second)).toBe(true);
  expect(draftIn(changed(work([span(0)]), combined(first, second)))).toEqual(drafts[2]);
});

test("a comment that was rewritten in two places keeps both texts", () => {
  const change = changeBetween(draft([], "old"), draft([], "mine"));
  expect(changed(work([], "theirs"), change).draft_comment).toBe("theirs\nmine");
});

test("a draft that only adds white space to the comment is no draft", () => {
  const withComment = (comment) => changed(work([], "a"), changeBetween(draft([], "a"), draft([], comment)));
  expect([hasDraft(withComment("a ")), hasDraft(withComment("ab"))]).toEqual([false, true]);
});

test("an excerpt counts code points, and puts spans with a note or an unsure mark first", () => {
  const spans = [span(0), span(1), span(2), span(3, { unsure: true }), span(4, { note: "sic" })];
  expect(excerpt(spans, "🌹bcde", [{ id: 1, name: "PER" }])).toBe("d (PER?), e (PER: sic), 🌹 (PER), b (PER), …");
});

test("digits take the first nine answers, the gold comes last, and no label keeps a digit", () => {
  const versions = Array.from({ length: 9 }, (_, label) => ({ annotator: "ann", label }));
  const rows = answerRowsOf({ versions, gold: { label: 3 } });
  expect(rows.map(({ key }) => key).join("")).toBe("123456789");
  expect(rows.at(-1)).toMatchObject({ name: "Earlier gold", content: { label: 3 } });
  expect([{ key: "1" }, { key: "p" }].map(withoutDigitKey)).toEqual([{ key: "" }, { key: "p" }]);
});
