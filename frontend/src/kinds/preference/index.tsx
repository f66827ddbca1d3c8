import type { VNode } from "preact";
import { labelGroups } from "../shared/choices/choices";
import { choiceScreens } from "../shared/choices/choiceScreens";
import { CANDIDATE_FILES } from "../shared/exports";
import { BasicOverview } from "../shared/overview";
import { CANDIDATE_ITEMS, FIXED_LABELS, summariseLabel, WHOLE_ANSWERS } from "../shared/parts";
import type { OverviewProps, TaskKind } from "../taskKind";
import { MorePairs } from "./MorePairs";
import { PairViewer } from "./PairViewer";

function PreferenceOverview({ project, progress }: OverviewProps): VNode {
  return (
    <>
      <BasicOverview project={project} progress={progress} />
      <MorePairs project={project} />
    </>
  );
}

/** Which of two search results answers their query better. */
export const preferenceKind: TaskKind = {
  items: {
    ...CANDIDATE_ITEMS,
    noun: "pair",
    howToAdd: () => ({ path: "", text: "There is nothing to compare yet. Add pairs of results, below." }),
  },
  templates: [], // A preference project is started from a relevance project's Queries tab.
  ...choiceScreens({
    groups: (project) => labelGroups(project, "", "The better one"),
    Viewer: PairViewer,
    showsScan: false,
    printsDescriptions: true,
  }),
  summarise: summariseLabel,
  agreement: WHOLE_ANSWERS,
  labels: FIXED_LABELS,
  Overview: PreferenceOverview,
  Settings: null,
  tabs: [],
  screens: [],
  exports: [
    { name: "dataset.zip", title: "The whole dataset", about: "The files below, all made at the same moment." },
    {
      name: "preferences.txt",
      title: "Preferences",
      about: "On each line a query, the better document and the worse. Ties and open disputes are left out.",
    },
    ...CANDIDATE_FILES,
  ],
  releaseFormats: {},
};
