import type { Case } from "../api/types";
import { type AnswerContent, contentOf } from "../workbench/answers";

/** An answer that the adjudicator can take. */
export interface AnswerRow {
  /** The digit that takes it. Rows after the ninth have none. */
  key: string;
  name: string;
  content: AnswerContent;
}

/** Each person's answer and then the present gold, in the order of a dispute's options. */
export function answerRowsOf({ versions, gold }: Case): AnswerRow[] {
  const rows = versions.map((answer) => ({ name: answer.annotator, content: contentOf(answer) }));
  if (gold) rows.push({ name: "Earlier gold", content: contentOf(gold) });
  return rows.map((row, index) => ({ ...row, key: index < 9 ? String(index + 1) : "" }));
}

/** For a label or a choice, whose digit is wanted for a person's answer on this screen, or the other way round. */
export function withoutDigitKey<T extends { key: string }>(keyed: T): T {
  return /\d/.test(keyed.key) ? { ...keyed, key: "" } : keyed;
}
