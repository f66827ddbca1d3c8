import { PageViewer } from "../../../pages/PageViewer";
import type { TaskKind } from "../../taskKind";
import { ChoiceAdjudication } from "./ChoiceAdjudication";
import { ChoicePractice } from "./ChoicePractice";
import type { ChoiceOptions } from "./choices";
import { ChoiceWorkbench } from "./ChoiceWorkbench";

type Screens = Pick<TaskKind, "Workbench" | "PracticeResult" | "Adjudication">;

/** The three screens of a kind whose answer is one choice from a list. By default the item is shown as a page. */
export function choiceScreens(given: Pick<ChoiceOptions, "groups"> & Partial<ChoiceOptions>): Screens {
  const options = { Viewer: PageViewer, showsScan: true, printsDescriptions: false, suggestsLabels: false, ...given };
  return {
    Workbench: (props) => <ChoiceWorkbench {...props} options={options} />,
    PracticeResult: (props) => <ChoicePractice {...props} options={options} />,
    Adjudication: (props) => <ChoiceAdjudication {...props} options={options} />,
  };
}
