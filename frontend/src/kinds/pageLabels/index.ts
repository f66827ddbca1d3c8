import { onDemand } from "../../ui/onDemand";
import { labelGroups } from "../shared/choices/choices";
import { choiceScreens } from "../shared/choices/choiceScreens";
import { MACHINE_ANSWERS_FILE, PAGE_ANSWER_FILES } from "../shared/exports";
import { FromCollections } from "../shared/FromCollections";
import { importTab } from "../shared/ImportAnswers";
import { PAGE_ITEMS, summariseLabel, WHOLE_ANSWERS } from "../shared/parts";
import type { TaskKind } from "../taskKind";
import { EstimatesTab } from "./estimates/EstimatesTab";
import { ModelTab } from "./ModelTab";
import { PageLabelOverview } from "./PageLabelOverview";
import { SamplingSettings } from "./SamplingSettings";

const SuggestionsTab = onDemand(
  () => import("../../suggesters/SuggestionsTab").then((module) => module.SuggestionsTab),
  { isTab: true },
);

/** One label for each page, such as its genre. A model helps to choose the pages. */
export const pageLabelKind: TaskKind = {
  items: PAGE_ITEMS,
  templates: [
    {
      name: "genres",
      title: "Pages by genre",
      about: "17 genres, three of which count as poetry. A model helps to choose the pages.",
      overlapShare: 0.2,
      SourceFields: FromCollections,
    },
  ],
  ...choiceScreens({
    groups: (project) => labelGroups(project, `Counts as ${project.target}`, "Other pages"),
    suggestsLabels: true,
  }),
  summarise: summariseLabel,
  agreement: { ...WHOLE_ANSWERS, coarseName: (project) => `${project.target} or not` },
  labels: { editable: true, options: ["positive"] },
  Overview: PageLabelOverview,
  Settings: SamplingSettings,
  tabs: [
    importTab({
      title: "Import page labels",
      formats:
        "CSV or JSON Lines with book, leaf, label and annotator; or class labels from doccano, Label Studio or Prodigy.",
    }),
    { group: "label", path: "model", name: "Model", Content: ModelTab },
    { group: "label", path: "suggestions", name: "Suggestions", Content: SuggestionsTab },
    { group: "review", path: "estimates", name: "Estimates", Content: EstimatesTab },
  ],
  screens: [],
  exports: [...PAGE_ANSWER_FILES, MACHINE_ANSWERS_FILE],
  releaseFormats: {},
};
