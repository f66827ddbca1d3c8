import type { ComponentType } from "preact";
import type { Candidate, Label, Project } from "../../../api/types";
import type { PageViewerProps } from "../../../pages/PageViewer";
import type { AnswerContent } from "../../../workbench/answers";

/** One of the answers that can be given to an item with a single key. */
export interface AnswerChoice {
  key: string;
  name: string;
  /** What is saved: a `label` or a `value`. */
  content: Partial<AnswerContent>;
  description?: string;
}

export interface ChoiceGroup {
  heading: string;
  choices: AnswerChoice[];
  /** These are what the project is looking for. */
  emphasised?: boolean;
}

export interface ItemViewerProps extends PageViewerProps {
  candidate?: Candidate | null;
}

/** How a kind sets up the screens of `choiceScreens`. */
export interface ChoiceOptions {
  groups: (project: Project) => ChoiceGroup[];
  /** Shows the item. */
  Viewer: ComponentType<ItemViewerProps>;
  /** The viewer shows a scan, which has a caption and can be zoomed, read as text and turned. */
  showsScan: boolean;
  /** Descriptions are printed under the choices' names. Otherwise they are tooltips. */
  printsDescriptions: boolean;
  /** The server may suggest one of the project's labels for an item. */
  suggestsLabels: boolean;
}

export function labelChoice({ id, key, name, description }: Label): AnswerChoice {
  return { key, name, description, content: { label: id } };
}

/** The project's labels as choices: the positive ones under one heading, and the rest under another. */
export function labelGroups(project: Project, positiveHeading: string, otherHeading: string): ChoiceGroup[] {
  const labels = project.labels.filter((label) => !label.archived);
  const positive = labels.filter((label) => label.positive);
  const others = labels.filter((label) => !label.positive);
  return [
    { heading: positiveHeading, choices: positive.map(labelChoice), emphasised: true },
    { heading: otherHeading, choices: others.map(labelChoice) },
  ];
}
