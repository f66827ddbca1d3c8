import type { VNode } from "preact";
import { Difference } from "../../correcting/Difference";
import { columnOf, ScanLine } from "../../correcting/ScanLine";
import { plural } from "../../format";
import { PageViewer, useView } from "../../pages/PageViewer";
import { PracticeFrame, usePractice } from "../../workbench/Practice";
import type { PracticeProps } from "../../workbench/state";
import { differingLines, linesIn, useLines } from "./lines";

/** The lines in which a practice answer differs from the right one. */
export function TranscriptionPractice(props: PracticeProps): VNode {
  const { page } = props.task;
  const practice = usePractice(props);
  const view = useView(page, () => undefined);
  const boxes = useLines(page).lines?.lines.map(({ box }) => box) ?? [];
  const { result } = practice;
  const right = (result && linesIn(result.right)) ?? [];
  const given = (result?.given && linesIn(result.given)) ?? right.map(() => "");
  const wrong = differingLines([right, given]);
  const rightAnswer = wrong.length
    ? `${plural(wrong.length, "line")} to look at. What is struck out is yours, and what is underlined is right.`
    : "Every line is right.";
  return (
    <PracticeFrame practice={practice} view={view} rightAnswer={rightAnswer}>
      {view.zoomed || !wrong.length ? (
        <PageViewer page={page} view={view} fixed />
      ) : (
        <div class="lines-pane" tabIndex={0}>
          {wrong.map((line) => (
            <div key={line} class="line-row" data-number={line + 1}>
              <ScanLine picture={page} box={boxes[line] ?? null} column={columnOf(boxes)} />
              <Difference before={given[line] ?? ""} after={right[line]!} />
            </div>
          ))}
        </div>
      )}
    </PracticeFrame>
  );
}
