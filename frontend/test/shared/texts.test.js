// @vitest-environment happy-dom
import { expect, test } from "vitest";
import { describeCounts } from "../../src/activity/texts";
import { asPoints, interval, MEASURES, oneOf } from "../../src/evaluation/scores";
import { decimal, duration, measured, plural } from "../../src/format";
import { searchOf } from "../../src/search/searchParams";
import { adviceFor } from "../../src/search/Summary";
import { pairLines, pairs } from "../../src/ui/pairs";

test.each([
  [1, "page", "1 page"],
  [0, "page", "0 pages"],
  [1200, "query", "1,200 queries"],
  [2, "day", "2 days"],
])("%i of %s is written %s", (number, noun, written) => {
  expect(plural(number, noun)).toBe(written);
});

test("a negative figure has a minus sign, unless it rounds to zero", () => {
  expect([-0.256, -0.001, 0.5, null].map((value) => decimal(value))).toEqual(["−0.26", "0.00", "0.50", "undefined"]);
  expect([0, null, undefined].map(measured)).toEqual(["0.000", "–", "–"]);
});

test("a duration is given in the unit that suits it", () => {
  expect([89, 90, 5399, 5400].map(duration)).toEqual(["89 s", "2 min", "90 min", "1.5 h"]);
});

test("a count makes the first noun of a phrase plural", () => {
  expect(describeCounts({ answer: 6, text: 1, "description of a book": 2 })).toBe(
    "6 answers, 1 text, 2 descriptions of a book",
  );
});

test("scores are written from 0 to 100", () => {
  expect([0.4, null].map(asPoints)).toEqual(["40.0", "–"]);
  expect(interval({ low: -0.012, high: 0.05 })).toBe("−1.2 to 5.0");
  expect(interval({ low: null, high: null })).toBe("");
});

test("an unknown measure in the address gives the first", () => {
  expect(["token", "nonsense", undefined].map((name) => oneOf(MEASURES, name))).toEqual(["token", "exact", "exact"]);
});

test("renamings are read as typed or as copied from a command, and written back", () => {
  const mapping = pairs(" PERSON = PER\n\n--map I-PERSN=I-PERSON ");
  expect(mapping).toEqual({ PERSON: "PER", "I-PERSN": "I-PERSON" });
  expect(pairs(pairLines(mapping))).toEqual(mapping);
  expect(() => pairs("PERSON=")).toThrow("Write “PERSON=” as OLD=NEW.");
});

test("only the API's own parameters are taken from a search's address", () => {
  expect(searchOf({ q: "1812", from_year: "1800", from: "10", at: "3" })).toEqual({ q: "1812", from_year: 1800 });
});

test("filters are blamed for an empty search only if its words are in the collection", () => {
  expect(adviceFor({ words_found: true }, { author: "Keats" })).toMatch("without the filters");
  expect(adviceFor({ words_found: false }, { author: "Keats" })).toMatch("other words");
  expect(adviceFor({ phrase: true }, {})).toMatch("rarer word");
});
