import { expect, test } from "vitest";
import { findRules } from "../src/guidelines/searching";

const SCHEME = {
  labels: [{ id: 1, name: "PER" }],
  attributes: [{ id: 1, name: "invoked", type: "flag" }],
  relation_labels: [],
};
const RULES = [
  { number: 1, kind: "include", label: 1, text: "Names of 2 words", examples: ["Emily Brontë"] },
  { number: 2, kind: "ignore", label: null, text: "Running heads", examples: [] },
  { number: 3, kind: "include", attribute: 1, text: "After O", examples: [] },
];

test.each([
  ["BRONTE emily", [1]],
  ["per", [1]],
  ["ignore", [2]],
  ["2", [2, 1]],
  ["Rule 2", [2]],
  ["invoked", [3]],
  ["sonnet", []],
])("a search for %j finds rules %j", (query, numbers) => {
  expect(findRules(RULES, SCHEME, query).map(({ number }) => number)).toEqual(numbers);
});
