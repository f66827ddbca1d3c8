import { type AnswerRow, withoutDigitKey } from "../../../adjudication/answerRows";
import type { ChoiceOptions } from "./choices";

type Groups = ReturnType<ChoiceOptions["groups"]>;

/**
 * In adjudication, the digits take people's answers. Where the choices are numbers, such as ratings, they keep their
 * digits instead: pressing 1 must never save somebody's 5.
 */
export function shareDigits(rows: AnswerRow[], groups: Groups): { rows: AnswerRow[]; groups: Groups } {
  const areNumbers = groups.some((group) => group.choices.some(({ content }) => typeof content.value === "number"));
  if (areNumbers) return { rows: rows.map(withoutDigitKey), groups };
  return { rows, groups: groups.map((group) => ({ ...group, choices: group.choices.map(withoutDigitKey) })) };
}
