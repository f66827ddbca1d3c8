import type { VNode } from "preact";
import type { Project } from "../api/types";
import { Download } from "../ui/Download";

const AGREEMENT = {
  name: "agreement.json",
  title: "Agreement",
  about: "Every measure with its interval: overall, and by pair, label, book and time.",
};

const MACHINE_ANSWERS = {
  name: "machine-answers.jsonl",
  title: "Machines’ answers",
  about: "Those that were imported as a machine’s. No other file has them.",
};

const SPAN_FILES = [
  {
    name: "spans.jsonl",
    title: "JSON Lines",
    about: "Everything: a row per page and annotator, with each span’s boxes on the scan.",
  },
  { name: "spans.parquet", title: "Parquet", about: "The same rows, for pandas and Hugging Face datasets." },
  {
    name: "conll.zip",
    title: "CoNLL, nested",
    about: "A token, then an IOB2 tag for each layer. A file per annotator and book.",
  },
  {
    name: "conll-flat.zip",
    title: "CoNLL, flat",
    about: "One tag: the longest span wins, then the leftmost. NOTES.txt counts the rest.",
  },
  { name: "brat.zip", title: "brat", about: "A .txt and an .ann for each page, with notes." },
  { name: "doccano.zip", title: "doccano", about: "A file per annotator and book, with offsets in UTF-16 units." },
  { name: "label-studio.json", title: "Label Studio", about: "A task per page, with each person’s annotation." },
  {
    name: "unanswered.jsonl",
    title: "Pages still to do",
    about: "The text of each page that nobody has answered, for a tagger or another tool.",
  },
  AGREEMENT,
  MACHINE_ANSWERS,
];

const PAGE_FILES = [
  { name: "dataset.zip", title: "The whole dataset", about: "The three files below, all from one moment." },
  {
    name: "labels.jsonl",
    title: "Labels as JSON Lines",
    about: "A row per answer: book, leaf, label, annotator, time, and how the page was drawn.",
  },
  { name: "labels.csv", title: "Labels as CSV", about: "The same rows, safe to open in a spreadsheet." },
  AGREEMENT,
  MACHINE_ANSWERS,
];

const JUDGING_FILES = [
  { name: "queries.csv", title: "Queries", about: "Each with its id, description and category." },
  { name: "pooled-documents.jsonl", title: "Pooled documents", about: "The id and text of all that is to be judged." },
  { name: "labels.csv", title: "Judgments", about: "A row for each person’s answer, with its query and document." },
  AGREEMENT,
];

const FILES = {
  page: PAGE_FILES,
  span: SPAN_FILES,
  relevance: [
    {
      name: "dataset.zip",
      title: "The whole test collection",
      about: "The files below, and every run in TREC format.",
    },
    {
      name: "qrels-lowest.txt",
      title: "Qrels, lowest grade",
      about: "As in the thesis: relevant only if everyone said so.",
    },
    { name: "qrels-highest.txt", title: "Qrels, highest grade", about: "Relevant if anyone said so." },
    {
      name: "qrels-adjudicated.txt",
      title: "Qrels, adjudicated",
      about: "What all agreed, or was decided. Open disputes are left out.",
    },
    ...JUDGING_FILES,
  ],
  preference: [
    { name: "dataset.zip", title: "The whole dataset", about: "The files below, all from one moment." },
    {
      name: "preferences.txt",
      title: "Preferences",
      about: "A query, the better document and the worse. No ties or open disputes.",
    },
    ...JUDGING_FILES,
  ],
};

export function Export({ project }: { project: Project }): VNode {
  return (
    <>
      {project.my_role === "admin" && (
        <p class="muted">
          If you label here: once you download answers, your later answers to those pages are left out of agreement.
        </p>
      )}
      <ul class="stack">
        {FILES[project.kind].map(({ name, title, about }, index) => (
          <li key={name} class="card listing">
            <div>
              <h2>{title}</h2>
              <p class="muted">{about}</p>
            </div>
            <Download class={index ? "button" : "button primary"} path={`api/projects/${project.id}/export/${name}`}>
              {name}
            </Download>
          </li>
        ))}
      </ul>
    </>
  );
}
