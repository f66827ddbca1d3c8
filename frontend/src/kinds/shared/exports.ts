/** Export files that several kinds have. */
import type { ExportFile } from "../taskKind";

export const AGREEMENT_FILE: ExportFile = {
  name: "agreement.json",
  title: "Agreement",
  about: "Every measure of agreement with its interval: overall, and by pair of people, label, book and time.",
};

export const MACHINE_ANSWERS_FILE: ExportFile = {
  name: "machine-answers.jsonl",
  title: "Machines’ answers",
  about: "The answers that were imported as a machine’s. No other file includes them.",
};

/** For a kind that has one answer for a whole page. */
export const PAGE_ANSWER_FILES: ExportFile[] = [
  { name: "dataset.zip", title: "The whole dataset", about: "Both files of labels and the agreement, made together." },
  {
    name: "labels.jsonl",
    title: "Labels as JSON Lines",
    about: "One row for each answer, with its book, leaf, annotator and time, and how the page was chosen.",
  },
  { name: "labels.csv", title: "Labels as CSV", about: "The same rows, safe to open in a spreadsheet." },
  AGREEMENT_FILE,
];

/** For a kind whose items are results for queries. */
export const CANDIDATE_FILES: ExportFile[] = [
  { name: "queries.csv", title: "Queries", about: "Each query with its id, description and category." },
  {
    name: "pooled-documents.jsonl",
    title: "Pooled documents",
    about: "The id and text of every result that is to be judged.",
  },
  { name: "labels.csv", title: "Judgments", about: "One row for each person’s answer, with its query and document." },
  AGREEMENT_FILE,
];
