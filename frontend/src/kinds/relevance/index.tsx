import type { VNode } from "preact";
import { Choice } from "../../ui/forms";
import { labelGroups } from "../shared/choices/choices";
import { choiceScreens } from "../shared/choices/choiceScreens";
import { CANDIDATE_FILES } from "../shared/exports";
import { FromCollections } from "../shared/FromCollections";
import { BasicOverview, PositiveFigure } from "../shared/overview";
import { CANDIDATE_ITEMS, FIXED_LABELS, summariseLabel, WHOLE_ANSWERS } from "../shared/parts";
import type { OverviewProps, SourceProps, TaskKind } from "../taskKind";
import { LeaderboardTab } from "./LeaderboardTab";
import { PoolTab } from "./PoolTab";
import { ResultViewer } from "./ResultViewer";

function SourceFields({ collections }: SourceProps): VNode {
  return (
    <>
      <FromCollections collections={collections} single />
      <Choice name="whole_pages">Search and judge all pages, not only the poems</Choice>
    </>
  );
}

function RelevanceOverview({ project, progress }: OverviewProps): VNode {
  return (
    <BasicOverview project={project} progress={progress}>
      <PositiveFigure name="Relevant" progress={progress} />
    </BasicOverview>
  );
}

/** A grade for how well one search result answers its query. */
export const relevanceKind: TaskKind = {
  items: {
    ...CANDIDATE_ITEMS,
    noun: "result",
    howToAdd: () => ({
      path: "queries",
      text: "There is nothing to judge yet. Write some queries, and pool the results that the rankers find for them.",
    }),
  },
  templates: [
    {
      name: "relevance",
      title: "Relevance of search results",
      about:
        "Write queries, judge what several search methods find for them in one collection, and see which method does best.",
      overlapShare: 1,
      SourceFields,
    },
  ],
  ...choiceScreens({
    groups: (project) => labelGroups(project, "Relevant", "Not relevant"),
    Viewer: ResultViewer,
    printsDescriptions: true,
  }),
  summarise: summariseLabel,
  agreement: { ...WHOLE_ANSWERS, coarseName: () => "relevant grades merged" },
  labels: FIXED_LABELS,
  Overview: RelevanceOverview,
  Settings: null,
  tabs: [
    { group: "setup", path: "queries", name: "Queries", Content: PoolTab },
    { group: "review", path: "leaderboard", name: "Leaderboard", Content: LeaderboardTab },
  ],
  screens: [],
  exports: [
    {
      name: "dataset.zip",
      title: "The whole test collection",
      about: "The files below, and every run in TREC format.",
    },
    {
      name: "qrels-lowest.txt",
      title: "Qrels, lowest grade",
      about: "A result counts as relevant only if everyone said so, as in Foley’s thesis.",
    },
    {
      name: "qrels-highest.txt",
      title: "Qrels, highest grade",
      about: "A result counts as relevant if anyone said so.",
    },
    {
      name: "qrels-adjudicated.txt",
      title: "Qrels, adjudicated",
      about: "The grade that everyone gave, or that was decided. Open disputes are left out.",
    },
    ...CANDIDATE_FILES,
  ],
  releaseFormats: {},
};
