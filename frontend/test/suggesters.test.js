import { expect, test } from "vitest";
import { moved } from "../src/suggesters/order";
import { factsOf, removalWarning, stateOf, unmappedNote, withheldNote } from "../src/suggesters/wording";

const IDLE = {
  name: "Gods",
  enabled: true,
  labels: [],
  reads_pages: true,
  is_metered: false,
  unavailable: "",
  pages_read: 0,
  dropped: 0,
  pages_requested: 0,
  pages_waiting: 0,
  pages_failed: 0,
  last_error: "",
  retry_at: null,
  job: null,
  entries: null,
  shown: 0,
  kept: 0,
};
const JOB = { state: "running", message: "Fetching it", no_worker: false };

test.each([
  [{}, "on", ""],
  [{ enabled: false }, "off", ""],
  [{ job: JOB }, "reading", "Fetching it."],
  [{ job: JOB, pages_requested: 1200, pages_waiting: 200 }, "reading", "1,000 of 1,200 pages."],
  [{ job: JOB, reads_pages: false }, "importing", "Fetching it."],
  [{ job: { ...JOB, no_worker: true } }, "waiting", "No worker has taken it yet. It will start when one does."],
  [{ job: JOB, last_error: "It did not answer" }, "error", "It did not answer. Labelling goes on meanwhile."],
  [{ pages_failed: 2 }, "error", "It has given up on 2 pages. Labelling goes on meanwhile."],
  [{ last_error: "Nothing was placed.", reads_pages: false }, "error", "Nothing was placed."],
  [{ unavailable: "It is gone.", last_error: "Old news" }, "cannot read", "It is gone."],
  [{ unavailable: "Agree first.", is_metered: true }, "not sending", "Agree first."],
  [
    { unavailable: "Agree first.", is_metered: true, last_error: "No key" },
    "error",
    "No key. Labelling goes on meanwhile.",
  ],
])("a suggester with %j is %s", (fields, name, detail) => {
  expect(stateOf({ ...IDLE, ...fields })).toMatchObject({ name, detail });
});

test("no rate of acceptance is given before a suggestion was shown", () => {
  expect(factsOf(IDLE)).toEqual(["0 pages read"]);
  expect(factsOf({ ...IDLE, shown: 8, kept: 2 })).toContain("2 of 8 suggestions accepted (25%)");
});

test("labels that stand for none of the project's are named", () => {
  const note = (...labels) => unmappedNote({ labels: labels.map((label, place) => ({ name: `L${place}`, label })) });
  expect([note(), note(1, 2)]).toEqual(["", ""]);
  expect(note(1, null)).toMatch(/^Left out.*: L1\.$/);
  expect(note(...Array(8).fill(null))).toMatch(/^It suggests nothing.*L5 and 2 more\.$/);
});

test("the question before a removal names what goes, and what it cost", () => {
  expect(removalWarning(IDLE)).toContain("Remove “Gods”? Its settings will be deleted");
  expect(removalWarning({ ...IDLE, entries: 3, pages_read: 9 })).toContain("list of 3 entries and predictions for 9");
  expect(removalWarning({ ...IDLE, is_metered: true, pages_read: 9 })).toContain("may cost money");
});

test("a suggester changes places with its neighbour, and never wraps round", () => {
  expect(moved([4, 7, 9], 9, -1)).toEqual([4, 9, 7]);
  expect(moved([4, 7, 9], 4, 1)).toEqual([7, 4, 9]);
  for (const [id, by] of [
    [4, -1],
    [9, 1],
    [5, 1],
  ])
    expect(moved([4, 7, 9], id, by)).toEqual([4, 7, 9]);
});

test("the pages that get no suggestions are counted by their reason", () => {
  const held = { total: 8, measuring: 0, at_random: 0, overlapped: 0 };
  expect(withheldNote(held)).toBe("");
  expect(withheldNote({ ...held, overlapped: 2, at_random: 1 })).toMatch(
    /3 of the 8 pages.*2 to be labelled twice, 1 in the random sample\. You can change/,
  );
  expect(withheldNote({ ...held, measuring: 8 })).toMatch(/8 in an audit or a test\.$/);
});
