import type { VNode } from "preact";
import { type AnswerRow, answerRowsOf } from "../../../adjudication/answerRows";
import { CaseFrame } from "../../../adjudication/CaseFrame";
import { type AdjudicationProps, useAdjudication } from "../../../adjudication/useAdjudication";
import { useView } from "../../../pages/PageViewer";
import { placeOf } from "../../../pages/places";
import { Key, useShortcuts } from "../../../ui/keys";
import { type AnswerContent, contentOf, hasChoice, sameChoice } from "../../../workbench/answers";
import { useNeighbours } from "../../../workbench/neighbours";
import { summaryOf } from "../../registry";
import { ChoiceButtons } from "./ChoiceButtons";
import type { AnswerChoice, ChoiceOptions } from "./choices";
import { shareDigits } from "./digits";

const HELP = "Take a person’s answer, or choose another from the list. The arrows turn to neighbouring pages.";

/** The adjudication view of a kind whose answer is one choice. */
export function ChoiceAdjudication({ options, ...props }: AdjudicationProps & { options: ChoiceOptions }): VNode {
  const adjudication = useAdjudication(props);
  const { project, caseInfo, decision, mayDecide, showMessage } = adjudication;
  const neighbours = useNeighbours(caseInfo.page, showMessage);
  const page = neighbours.page ?? caseInfo.page;
  const view = useView(page, neighbours.turn);
  const { rows, groups } = shareDigits(answerRowsOf(caseInfo), options.groups(project));
  const summarise = (parts: Partial<AnswerContent>): string => summaryOf({ ...parts, status: "labelled" }, project);

  function choose({ content }: AnswerRow | AnswerChoice): void {
    const { label, value } = contentOf(content);
    showMessage("");
    adjudication.change({ label, value });
  }
  function save(): void {
    if (hasChoice(decision)) adjudication.save();
    else showMessage("Choose first: take a person’s answer, or pick one from the list.");
  }

  const offered = [...rows, ...groups.flatMap((group) => group.choices)];
  const back = { key: "Escape", does: "Go back", run: view.zoomed ? view.unzoom : neighbours.comeBack };
  useShortcuts([view.keys.previous, view.keys.next, back]);
  return (
    <CaseFrame
      adjudication={adjudication}
      place={0}
      labelsInDispute={[decision.label, ...rows.map(({ content }) => content.label)]}
      decidingKeys={offered.map((each) => ({ key: each.key, does: each.name, run: () => choose(each) }))}
      viewKeys={[view.keys.zoom, view.keys.text]}
      help={HELP}
      saveText={hasChoice(decision) ? `Save as ${summarise(decision)}` : "Save as gold"}
      onSave={save}
      sidePanel={
        <>
          <section class="answers" aria-label="Answers">
            <h2>Answers</h2>
            {rows.map((row, index) => (
              <button
                key={index}
                class="shortcut-button"
                aria-pressed={sameChoice(row.content, decision)}
                inert={!mayDecide}
                onClick={() => choose(row)}
              >
                {row.key && <Key name={row.key} />} <b>{summarise(row.content)}</b> <small>{row.name}</small>
              </button>
            ))}
          </section>
          <ChoiceButtons
            groups={mayDecide ? groups : []}
            chosen={decision}
            printsDescriptions={options.printsDescriptions}
            onChoose={choose}
          />
        </>
      }
    >
      <options.Viewer candidate={caseInfo.candidate} page={page} view={view}>
        {neighbours.page && (
          <p class="notice aside" role="status">
            Only looking at {placeOf(neighbours.page)}. Esc goes back.
          </p>
        )}
      </options.Viewer>
    </CaseFrame>
  );
}
