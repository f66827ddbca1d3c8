import type { VNode } from "preact";
import type { Project } from "../../api/types";
import { count, plural } from "../../format";
import type { AddItems } from "../../project/steps";
import { Figure } from "../../ui/Figure";
import { onDemand } from "../../ui/onDemand";
import { importTab } from "../shared/ImportAnswers";
import { BasicOverview } from "../shared/overview";
import { PAGE_ITEMS } from "../shared/parts";
import type { OverviewProps, TaskKind } from "../taskKind";
import { SpanAdjudication } from "./adjudication/SpanAdjudication";
import { EntityModelsTab } from "./entities/EntityModelsTab";
import { EntitySettings } from "./entities/EntitySettings";
import { MentionScreen } from "./names/MentionScreen";
import { SPAN_FILES, SPAN_RELEASE_FORMATS } from "./exports";
import { DetailSettings } from "./settings/DetailSettings";
import { SPAN_TEMPLATES } from "./templates";
import { SpanPractice } from "./workbench/SpanPractice";
import { SpanWorkbench } from "./workbench/SpanWorkbench";

const AuthorityTab = onDemand(() => import("./authority/AuthorityTab").then((module) => module.AuthorityTab), {
  isTab: true,
});
const NamesTab = onDemand(() => import("./names/NamesTab").then((module) => module.NamesTab), { isTab: true });
const SuggestionsTab = onDemand(
  () => import("./entities/SpanSuggestionsTab").then((module) => module.SpanSuggestionsTab),
  { isTab: true },
);
const ViewerTab = onDemand(() => import("./viewer/ViewerTab").then((module) => module.ViewerTab), { isTab: true });
const SpansViewer = onDemand(() => import("./viewer/SpansViewer").then((module) => module.SpansViewer));

function howToAdd(project: Project): AddItems {
  if (project.source_project) return { path: "", text: "Pages arrive as the other project finds them." };
  if (project.part) {
    return { path: "", text: "No poem for this project has been found yet. Pages arrive as their poems are found." };
  }
  return {
    path: "import",
    text: "This project has no texts yet. Upload some, or choose a collection of books in the project’s settings.",
  };
}

function SpanOverview({ project, progress }: OverviewProps): VNode {
  const spans = progress.labels.reduce((sum, { answers }) => sum + answers, 0);
  return (
    <BasicOverview project={project} progress={progress}>
      <Figure name="Spans" value={count(spans)} note="by all annotators" />
    </BasicOverview>
  );
}

/** Labelled stretches of a page's text, such as names or the lines of a poem. */
export const spanKind: TaskKind = {
  items: { ...PAGE_ITEMS, hasThumbnail: (page) => page.has_scan, howToAdd },
  templates: SPAN_TEMPLATES,
  Workbench: SpanWorkbench,
  PracticeResult: SpanPractice,
  Adjudication: SpanAdjudication,
  summarise: ({ spans }) => (spans.length ? plural(spans.length, "span") : "Nothing here"),
  agreement: {
    byParts: true,
    disputeKinds: ["missed", "boundary", "label"],
    rareDisputeKinds: ["link", "attribute", "relation"],
    coarseName: null,
  },
  labels: { editable: true, options: ["colour", "region"] },
  Overview: SpanOverview,
  Settings: EntitySettings,
  AnswerSettings: DetailSettings,
  tabs: [
    importTab({
      title: "Import texts and annotations",
      formats:
        "Plain text to label; or CoNLL, CoNLL-2012, HIPE, brat, doccano, Label Studio, Prodigy, spaCy, TEI, Web Annotations, an INCEpTION or WebAnno export, or Scansion’s JSON Lines and Parquet.",
      emptyIsDone: "Texts with no spans were checked, and have nothing in them",
    }),
    { group: "setup", path: "entities", name: "Entities", Content: AuthorityTab, isListed: (each) => each.links_spans },
    { group: "label", path: "model", name: "Models", Content: EntityModelsTab },
    { group: "label", path: "suggestions", name: "Suggestions", Content: SuggestionsTab },
    { group: "publish", path: "names", name: "Names", Content: NamesTab },
    { group: "publish", path: "viewer", name: "Viewer", Content: ViewerTab },
  ],
  screens: [
    { path: /^mentions\/(\d+)\/(\d+)$/, Screen: MentionScreen },
    { path: /^viewer\/(\d+)$/, Screen: SpansViewer },
  ],
  exports: SPAN_FILES,
  releaseFormats: SPAN_RELEASE_FORMATS,
};
