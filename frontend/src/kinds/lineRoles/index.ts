import { plural } from "../../format";
import { AGREEMENT_FILE } from "../shared/exports";
import { FromCollections } from "../shared/FromCollections";
import { BasicOverview } from "../shared/overview";
import { FIXED_LABELS, PAGE_ITEMS } from "../shared/parts";
import type { ExportFile, TaskKind } from "../taskKind";
import { DoubtSettings } from "./DoubtSettings";
import { FinderTab } from "./FinderTab";
import { RoleAdjudication } from "./RoleAdjudication";
import { RolePractice } from "./RolePractice";
import { RoleWorkbench } from "./RoleWorkbench";

const FILES: ExportFile[] = [
  { name: "dataset.zip", title: "The whole dataset", about: "The four files below, all made at the same moment." },
  {
    name: "settled-lines.csv",
    title: "Settled roles",
    about: "One row for each line of the settled pages: book, leaf, line, text and role. train_finder reads it.",
  },
  { name: "lines.csv", title: "Each annotator’s roles", about: "One row for each line and annotator." },
  {
    name: "labels.jsonl",
    title: "Answers as JSON Lines",
    about: "One row for each answer, skips included: its lines, annotator, time, and how the page was chosen.",
  },
  AGREEMENT_FILE,
];

/** A role for each line of a page, such as title or verse. Poems are assembled from them. */
export const lineRoleKind: TaskKind = {
  items: PAGE_ITEMS,
  templates: [
    {
      name: "line-roles",
      title: "Roles of lines",
      about: "Check what the finder takes each line for: title, verse, note and so on. This mends the poems.",
      overlapShare: 0.2,
      SourceFields: FromCollections,
    },
  ],
  Workbench: RoleWorkbench,
  PracticeResult: RolePractice,
  Adjudication: RoleAdjudication,
  summarise: ({ spans }) => plural(spans.length, "line"),
  agreement: { byParts: true, unit: "line", disputeKinds: ["label"], coarseName: () => "verse or not" },
  labels: FIXED_LABELS,
  Overview: BasicOverview,
  Settings: DoubtSettings,
  tabs: [{ group: "label", path: "model", name: "Model", Content: FinderTab }],
  screens: [],
  exports: FILES,
  releaseFormats: {},
};
