import { expect, test } from "vitest";
import { pagesOf, placeOf } from "../src/pages/places";

test("a page goes by its printed number and its leaf", () => {
  const places = ["43", "", "3r", "f. 3", "xiv"].map((printed_number) => placeOf({ leaf: 7, printed_number }));
  expect(places).toEqual(["p. 43 (leaf 7)", "leaf 7", "f. 3r (leaf 7)", "f. 3 (leaf 7)", "p. xiv (leaf 7)"]);
});

test("a poem has printed pages only if both its ends have", () => {
  expect(pagesOf({ leaves: [7, 8, 9], printed_numbers: ["43", "", "44"] })).toBe("pp. 43–44 (leaves 7–9)");
  expect(pagesOf({ leaves: [7, 8], printed_numbers: ["43", ""] })).toBe("leaves 7–8");
});
