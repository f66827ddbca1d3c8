import { expect, test } from "vitest";
import { findRules } from "../src/guidelines/searching";

const LABELS = [{ id: 1, name: "PER" }];
const RULES = [
  { number: 1, kind: "include", label: 1, text: "Names of 2 words", examples: ["Emily Brontë"] },
  { number: 2, kind: "ignore", label: null, text: "Running heads", examples: [] },
];

test.each([
  ["BRONTE emily", [1]],
  ["per", [1]],
  ["ignore", [2]],
  ["2", [2, 1]],
  ["Rule 2", [2]],
  ["sonnet", []],
])("a search for %j finds rules %j", (query, numbers) => {
  expect(findRules(RULES, LABELS, query).map(({ number }) => number)).toEqual(numbers);
});
