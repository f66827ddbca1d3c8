import type { VNode } from "preact";
import { useView } from "../../../pages/PageViewer";
import type { AnswerContent } from "../../../workbench/answers";
import { PracticeFrame, usePractice } from "../../../workbench/Practice";
import type { PracticeProps } from "../../../workbench/state";
import { summaryOf } from "../../registry";
import type { ChoiceOptions } from "./choices";

/** The practice result of a kind whose answer is one choice. */
export function ChoicePractice({ options, ...props }: PracticeProps & { options: ChoiceOptions }): VNode {
  const { page, candidate } = props.task;
  const { project } = props.workbench;
  const practice = usePractice(props);
  const view = useView(page, () => undefined);
  const { result } = practice;
  const summarise = (parts: Partial<AnswerContent>): string => summaryOf({ ...parts, status: "labelled" }, project);
  const rightAnswer = result && (
    <>
      It is <b>{summarise(result.right)}</b>.
      {result.given && result.score < 1 && ` You chose ${summarise(result.given)}.`}
    </>
  );
  return (
    <PracticeFrame practice={practice} view={view} captioned={options.showsScan} rightAnswer={rightAnswer}>
      <options.Viewer candidate={candidate} page={page} view={view} fixed />
    </PracticeFrame>
  );
}
