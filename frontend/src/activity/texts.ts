import { count, plural } from "../format";

const UNDO_IMPORT = "What it added is removed. Later work is kept, along with anything that it depends on.";

const CONSEQUENCES: Record<string, string> = {
  import_annotations:
    "Its answers are removed, with the texts, labels, entities and authors that it added. Later work is kept, along " +
    "with anything that it depends on. A page that was decided on these answers must be confirmed again.",
  import_books:
    "Its books are deleted, with their scans, unless someone has worked on them. Other books get back the " +
    "descriptions that they had.",
  merge_labels: "The label comes back, with the answers that had it. Answers saved since the merge stay as they are.",
  add_entity: "It is removed, unless a span has been linked to it.",
  edit_entity: "The entity reads as it did before, except for what has been changed again since.",
  delete_entity: "The entity comes back.",
  share_entities: "Annotators are no longer offered them, unless they made them or have used them.",
  import_entities: "The entities that it added are removed, unless they have been used. The others read as before.",
  merge_entities: "The entity comes back, with the spans that had it. Answers saved since the merge stay as they are.",
  split_entity: "The spans go back to the entity that they had. Answers saved since the split stay as they are.",
  link_like_mentions: "The spans get back the links that they had, except those that have been changed again since.",
  correct_groups: "The wordings go back to the name that they were under.",
  mend_text: "The lines read as they did before, except on pages where one of them has been changed again since.",
  apply_transcriptions: "The pages get back the text that they had, except where a line has been changed again since.",
  delete_definition: "It comes back.",
  delete_label: "The label comes back.",
  settle: "The pages are disputed again, except for those that someone has decided again since.",
  withdraw_answers: "The answers come back, and count again.",
  mark_as_machines: "The answers count as people’s again.",
};

export const undoConsequence = (kind: string): string => CONSEQUENCES[kind] ?? UNDO_IMPORT;

export const MARK_AS_MACHINE = {
  title: "Did a machine make these answers?",
  consequence:
    "They will no longer count in the gold standard, agreement or training, and people will be given their pages again.  " +
    "You can still export them, as machine-answers.jsonl. You can undo this.",
  submit: "Mark as a machine’s",
};

function describeCount(noun: string, number: number): string {
  if (number !== 1 && noun.includes(" of ")) return `${count(number)} ${noun.replace(" of ", "s of ")}`;
  return plural(number, noun);
}

/** Turns `{ answer: 6, text: 1 }` into “6 answers, 1 text”. */
export const describeCounts = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([noun, number]) => describeCount(noun, number))
    .join(", ");
