import { AGREEMENT_FILE, MACHINE_ANSWERS_FILE } from "../shared/exports";
import type { ExportFile } from "../taskKind";

export const SPAN_FILES: ExportFile[] = [
  {
    name: "spans.jsonl",
    title: "JSON Lines",
    about: "The fullest form: one row for each page and annotator, with each span’s place on the scan.",
  },
  { name: "spans.parquet", title: "Parquet", about: "The same rows, for pandas and Hugging Face datasets." },
  {
    name: "conll.zip",
    title: "CoNLL, nested",
    about: "One token on each line, with an IOB2 tag for each layer of nesting. One file for each annotator and book.",
  },
  {
    name: "conll-flat.zip",
    title: "CoNLL, flat",
    about:
      "One tag for each token. Where spans overlap, the longest is kept, then the leftmost. NOTES.txt counts those left out.",
  },
  {
    name: "conll-2012.zip",
    title: "CoNLL-2012",
    about: "For coreference tools. The spans of a page that share a link make a chain.",
  },
  { name: "brat.zip", title: "brat", about: "A .txt and an .ann for each page, with notes." },
  { name: "doccano.zip", title: "doccano", about: "A file per annotator and book, with offsets in UTF-16 units." },
  { name: "label-studio.json", title: "Label Studio", about: "A task per page, with each person’s annotation." },
  { name: "webanno.zip", title: "WebAnno TSV", about: "A file for each page and annotator, for INCEpTION." },
  {
    name: "tei.zip",
    title: "TEI",
    about: "A file for each annotator and book. Names are marked in the text, and point to lists of people and places.",
  },
  {
    name: "web-annotation.zip",
    title: "Web Annotations",
    about: "The W3C’s JSON. A file for each annotator and book, with each span’s words and position.",
  },
  {
    name: "unanswered.jsonl",
    title: "Pages still to do",
    about: "The text of each page that nobody has answered, for a tagger or another tool.",
  },
  AGREEMENT_FILE,
  MACHINE_ANSWERS_FILE,
];

export const SPAN_RELEASE_FORMATS = {
  conll: "CoNLL, nested",
  "conll-flat": "CoNLL, flat",
  "conll-2012": "CoNLL-2012",
  brat: "brat",
  doccano: "doccano",
  "label-studio": "Label Studio",
  webanno: "WebAnno TSV",
  tei: "TEI",
  "web-annotation": "Web Annotations",
  iiif: "IIIF, for viewers such as Mirador",
};
