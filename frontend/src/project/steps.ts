/** The steps from a new project to its first release, and which of them are done. */
import { plural } from "../format";

/** Where an empty project gets something to label. */
export interface AddItems {
  /** The path of the tab. */
  path: string;
  /** What to do there, in a sentence or two. */
  text: string;
}

export interface ProjectState {
  items: number;
  /** The project's kind takes labels from its people, and it has none yet. */
  needsLabels: boolean;
  hasGuidelines: boolean;
  /** Someone else is a member, or has been invited. */
  hasColleagues: boolean;
  labelled: number;
  openCases: number;
}

export interface Step {
  /** Stored in the browser when the step is skipped, so it never changes. */
  id: string;
  title: string;
  text: string;
  /** The words on the button, and the path within the project that it leads to. */
  action: string;
  path: string;
  done: boolean;
}

export function stepsOf(state: ProjectState, addItems: AddItems): Step[] {
  const steps: Step[] = [
    {
      id: "items",
      title: "Add material",
      text: addItems.text,
      action: "Add something to label",
      path: addItems.path,
      done: state.items > 0,
    },
    {
      id: "labels",
      title: "Choose labels",
      text: "This project has no labels yet. Add one for each thing that people should mark.",
      action: "Choose the labels",
      path: "settings",
      done: !state.needsLabels,
    },
    {
      id: "guidelines",
      title: "Write guidelines",
      text: "Say what each label includes and leaves out, so that everyone decides alike. You can revise this later.",
      action: "Begin writing",
      path: "guidelines",
      done: state.hasGuidelines,
    },
    {
      id: "people",
      title: "Invite people",
      text: "When two people label the same pages, you can measure how far they agree. Send each a link to join.",
      action: "Make an invitation",
      path: "people",
      done: state.hasColleagues,
    },
    {
      id: "label",
      title: "Label",
      text: "Label a few pages yourself, to see whether the guidelines work. Every answer is saved as you go.",
      action: "Give the first answer",
      path: "label",
      done: state.labelled > 0,
    },
    {
      id: "disputes",
      title: "Settle disputes",
      text: `Your annotators disagree in ${plural(state.openCases, "case")}. Compare their answers, and decide which is right.`,
      action: "See the disputes",
      path: "adjudication",
      done: state.labelled > 0 && state.openCases === 0,
    },
    {
      id: "release",
      title: "Release",
      text: "When enough is labelled, freeze the settled answers in one file that others can download and cite.",
      action: "Prepare a release",
      path: "releases",
      done: false,
    },
  ];
  // Most projects start with labels, so that step is listed only when it is needed.
  return steps.filter(({ id, done }) => id !== "labels" || !done);
}

/** Undefined once there is nothing left to suggest. */
export function nextStep(steps: Step[], state: ProjectState, skipped: string[]): Step | undefined {
  const open = steps.filter(({ id, done }) => !done && !skipped.includes(id));
  const needsAnswers = (step: Step): boolean => ["disputes", "release"].includes(step.id);
  return open.find((step) => state.labelled > 0 || !needsAnswers(step));
}
