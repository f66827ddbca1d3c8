import { count, plural } from "../format";

const IMPORT = "What it added is removed. Work done since stays, and so does whatever that work rests on.";

const CONSEQUENCES: Record<string, string> = {
  import_annotations:
    "Its answers are removed, with the texts, labels and authors that it added. Work done since stays, and so does " +
    "whatever that work rests on. A page that was decided on these answers must be confirmed again.",
  import_books:
    "Its books are deleted, with their scans, unless someone has worked on them. Other books get back the " +
    "descriptions that they had.",
  merge_labels: "The label comes back, with the answers that had it. Answers saved since the merge stay as they are.",
  delete_label: "The label comes back.",
  settle: "The pages are disputed again, except for those that someone has decided anew since.",
  withdraw_answers: "The answers come back, and count again.",
  mark_as_machines: "The answers count as people’s again.",
};

export const undoConsequence = (kind: string): string => CONSEQUENCES[kind] ?? IMPORT;

export const MARKING = {
  title: "Did a machine make these answers?",
  consequence:
    "They leave gold, agreement and training, and their pages go back to people. " +
    "They stay under Export, as machine-answers.jsonl. You can undo this.",
  submit: "Mark as a machine’s",
};

/** Such as “6 answers, 1 text”. */
export const listed = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([noun, number]) =>
      number !== 1 && noun.includes(" of ")
        ? `${count(number)} ${noun.replace(" of ", "s of ")}`
        : plural(number, noun),
    )
    .join(", ");
