/** Ready-made parts of a task kind. */
import { labelName } from "../../format";
import type { Agreement, Items, LabelRules, TaskKind } from "../taskKind";

/** Items that are pages of the project's collections. */
export const PAGE_ITEMS: Items = {
  noun: "page",
  groupNoun: "book",
  arePages: true,
  hasThumbnail: () => true,
  howToAdd: () => ({
    path: "settings",
    text: "This project has no pages yet. Add books to a collection in the library, and choose that collection in the project’s settings.",
  }),
};

/** Items that are results for a query. The kind adds their noun, and how they are added. */
export const CANDIDATE_ITEMS: Omit<Items, "noun" | "howToAdd"> = {
  groupNoun: "query",
  arePages: false,
  hasThumbnail: () => true,
};

/** Two answers either are the same or are not. */
export const WHOLE_ANSWERS: Agreement = { byParts: false, disputeKinds: ["label"], coarseName: null };

/** The labels come with the project, or there are none. */
export const FIXED_LABELS: LabelRules = { editable: false, options: [] };

/** Summarises an answer that is one label. */
export const summariseLabel: TaskKind["summarise"] = ({ label }, labels) => labelName(label, labels);
