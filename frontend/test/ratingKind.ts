/** A toy task kind: each page gets a number from 1 to 5. It shows how little a new kind needs. */
import { choiceScreens } from "../src/kinds/shared/choices/choiceScreens";
import { PAGE_ANSWER_FILES } from "../src/kinds/shared/exports";
import { FromCollections } from "../src/kinds/shared/FromCollections";
import { BasicOverview } from "../src/kinds/shared/overview";
import { FIXED_LABELS, PAGE_ITEMS, WHOLE_ANSWERS } from "../src/kinds/shared/parts";
import type { TaskKind } from "../src/kinds/taskKind";

const RATINGS = [1, 2, 3, 4, 5].map((value) => ({ key: String(value), name: `${value} of 5`, content: { value } }));

export const ratingKind: TaskKind = {
  items: PAGE_ITEMS,
  templates: [
    {
      name: "rating",
      title: "Ratings",
      about: "Rate each page from 1 to 5.",
      overlapShare: 0.2,
      SourceFields: FromCollections,
    },
  ],
  ...choiceScreens({ groups: () => [{ heading: "Rating", choices: RATINGS }] }),
  summarise: ({ value }) => `${Number(value)} of 5`,
  agreement: WHOLE_ANSWERS,
  labels: FIXED_LABELS,
  Overview: BasicOverview,
  Settings: null,
  tabs: [],
  screens: [],
  exports: PAGE_ANSWER_FILES,
  releaseFormats: {},
};
