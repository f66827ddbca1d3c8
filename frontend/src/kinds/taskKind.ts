/** What a task kind supplies. Shared screens get it from `kindOf(project)`, and never ask which kind they have. */
import type { ComponentType } from "preact";
import type { AdjudicationProps } from "../adjudication/useAdjudication";
import type { Collection, Dispute, Label, Page, Progress, Project, Schemas } from "../api/types";
import type { AddItems } from "../project/steps";
import type { Tab, TabProps } from "../project/tabs";
import type { FormValues } from "../ui/forms";
import type { UrlParams } from "../ui/urlParams";
import type { AnswerContent } from "../workbench/answers";
import type { PracticeProps, WorkbenchProps } from "../workbench/state";

/** Every part is required, so a kind that lacks one does not compile. `kinds/shared/` has ready-made parts. */
export interface TaskKind {
  items: Items;
  /** What New project offers under "What to label". */
  templates: Template[];

  /** The screen on which an annotator answers. */
  Workbench: ComponentType<WorkbenchProps>;
  /** The screen after a practice task, which shows the right answer. */
  PracticeResult: ComponentType<PracticeProps>;
  /** The screen on which an admin compares people's answers and decides the gold. */
  Adjudication: ComponentType<AdjudicationProps>;
  /** An answer in a word or two, for lists: "POETRY", "3 spans". */
  summarise: (answer: AnswerContent, labels: Label[]) => string;

  agreement: Agreement;
  labels: LabelRules;
  /** The figures and cards of the Overview tab. */
  Overview: ComponentType<OverviewProps>;
  /** A card of its own in the Settings tab, if it has one. */
  Settings: ComponentType<TabProps> | null;
  /** A card under its labels in the Settings tab, for what else its answers may hold. */
  AnswerSettings?: ComponentType<TabProps>;
  /** Its tabs, besides those that every project has. */
  tabs: Tab[];
  /** Its full-window screens, besides the three above. */
  screens: KindScreen[];
  /** The files of the Export tab. The first is the main one. */
  exports: ExportFile[];
  /** The optional formats that a release can include: the API's name for each, and its title. */
  releaseFormats: Record<string, string>;
}

/** What people are asked about. */
export interface Items {
  /** One item, in the singular: "page", "pair". */
  noun: string;
  /** What a release keeps whole in one split: "book", "query". */
  groupNoun: string;
  /** They are pages drawn from the project's collections, as opposed to candidates pooled for its queries. */
  arePages: boolean;
  /** Whether lists show a small picture of an item's page. */
  hasThumbnail: (page: Page) => boolean;
  /** Where an empty project gets its items. */
  howToAdd: (project: Project) => AddItems;
}

export interface Template {
  /** The API's name for it. */
  name: string;
  title: string;
  about: string;
  /** The share of items that two people get, unless the admin changes it. */
  overlapShare: number;
  /** The form's fields that depend on the kind: `collections`, `source_project`, `whole_pages` or `links_spans`. */
  SourceFields: ComponentType<SourceProps>;
  /** Given only if a project can be on part of a collection. It reads which from the form and the screen's address. */
  partFrom?: (values: FormValues, urlParams: UrlParams) => PartRequest;
}

export type PartRequest = Pick<Schemas["NewProjectRequest"], "poems" | "search">;

export interface SourceProps {
  collections: Collection[];
}

/** How answers are compared. */
export interface Agreement {
  /** An answer has many labelled parts, which are compared one by one. Otherwise it is compared as a whole. */
  byParts: boolean;
  /** What agreement is counted in, if that is neither the item nor its tokens: "line". */
  unit?: string;
  /** The ways in which two answers can differ. */
  disputeKinds: Dispute["kind"][];
  /** Further ways, which most projects never meet. The case list offers each only while it has such a dispute. */
  rareDisputeKinds?: Dispute["kind"][];
  /** The name of the second, coarser reading of the labels, such as "poetry or not", if the server gives one. */
  coarseName: ((project: Project) => string) | null;
  /** Its categories are too many for a matrix, so the commonest confusions are listed instead. */
  listsConfusions?: boolean;
}

export interface LabelRules {
  /** People can add, rename, merge and delete labels. Otherwise the labels are fixed, or there are none. */
  editable: boolean;
  /** What can be set on each label, besides its key, name and description. */
  options: ("colour" | "region" | "positive")[];
}

export interface OverviewProps {
  project: Project;
  progress: Progress;
}

export interface KindScreen {
  /** Matches the part of the address after `projects/ID/`. */
  path: RegExp;
  /** `parts` are the pattern's groups. */
  Screen: ComponentType<{ project: number; parts: string[] }>;
}

export interface ExportFile {
  /** The file's name in the API. */
  name: string;
  title: string;
  about: string;
}
