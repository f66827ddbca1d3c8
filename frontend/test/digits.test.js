import { expect, test } from "vitest";
import { shareDigits } from "../src/kinds/shared/choices/digits";

function keysWith(content) {
  const { rows, groups } = shareDigits([{ key: "1" }], [{ choices: [{ key: "1", content }] }]);
  return { person: rows[0].key, choice: groups[0].choices[0].key };
}

test("in adjudication a digit takes a person's answer, not a label", () => {
  expect(keysWith({ label: 7 })).toEqual({ person: "1", choice: "" });
});

test("where the choices are numbers, a digit chooses that number", () => {
  expect(keysWith({ value: 1 })).toEqual({ person: "", choice: "1" });
});
