import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { plural } from "../../../format";
import { useView } from "../../../pages/PageViewer";
import { preload } from "../../../pages/preload";
import { dropFocus } from "../../../ui/focus";
import { type Shortcut, ShortcutButton, useShortcuts } from "../../../ui/keys";
import { useSeen } from "../../../ui/seen";
import { type AnswerContent, contentOf, type GivenAnswer, isAnswered } from "../../../workbench/answers";
import { Comment } from "../../../workbench/Comment";
import { DraftNotice } from "../../../workbench/Drafts";
import { NoTask } from "../../../workbench/NoTask";
import { SentBack } from "../../../workbench/SentBack";
import type { WorkbenchProps } from "../../../workbench/state";
import { useActiveTime } from "../../../workbench/stopwatch";
import { WorkbenchFrame } from "../../../workbench/WorkbenchFrame";
import { kindOf, summaryOf } from "../../registry";
import { ChoiceButtons } from "./ChoiceButtons";
import { type AnswerChoice, type ChoiceOptions, labelChoice } from "./choices";
import { SuggestedLabel, useSuggestedLabel } from "./SuggestedLabel";

/** The workbench of a kind in which one key answers the item and brings the next. */
export function ChoiceWorkbench({ workbench, options }: WorkbenchProps & { options: ChoiceOptions }): VNode {
  const { project, tasks, neighbours, comment, keys, showMessage } = workbench;
  const { Viewer, showsScan } = options;
  const task = tasks.current.value;
  const revisitedAnswer = tasks.revisited.value?.latest;
  const earlier = isAnswered(revisitedAnswer) ? revisitedAnswer : undefined;
  const sentBack = task?.sent_back ? task.latest : undefined;
  const lastAnswer = tasks.lastAnswer.value;
  const page = neighbours.page ?? task?.page;
  const view = useView(page, neighbours.turn);
  const groups = options.groups(project);

  // Nothing can be answered, and no time is counted, until the page has been on screen.
  const [shownPage, setShownPage] = useState<number>();
  const shown = task !== undefined && shownPage === task.page.id;
  const activeTime = useActiveTime(shown ? task.id : undefined);
  const held = tasks.held.value;
  useEffect(() => held.forEach((each) => preload(each.page.image)), [held]);

  const maySuggest = options.suggestsLabels && shown && !earlier && !task.practice;
  const found = useSuggestedLabel(project, maySuggest ? task : undefined);
  const suggestion = neighbours.page || comment.open ? undefined : found;
  const hasSeenSuggestion = useSeen(suggestion && `${task?.id}/${suggestion.label.id}`);

  function answer(status: GivenAnswer["status"], content: Partial<AnswerContent> = {}): void {
    if (!task) return;
    if (neighbours.page) {
      neighbours.comeBack();
      return showMessage("That was a neighbouring page, so nothing was saved. This is the one to label.");
    }
    if (!shown && status !== "skipped") return showMessage("The page is still loading.");
    workbench.answer({ status, ...contentOf(content) }, activeTime());
  }
  const choose = (choice: AnswerChoice): void => answer("labelled", choice.content);

  function acceptSuggestion(): void {
    if (!suggestion) showMessage("No label is suggested here, so nothing was saved.");
    else if (hasSeenSuggestion()) choose(labelChoice(suggestion.label));
    else showMessage("The suggestion had only just appeared, so nothing was saved.");
  }

  /** Saves a revisited answer again as it is, with the comment that it now has. */
  function saveComment(): void {
    if (earlier) answer(earlier.status, earlier);
  }

  function goBack(): void {
    if (view.zoomed) view.unzoom();
    else if (neighbours.page) neighbours.comeBack();
    else if (earlier && comment.text.trim() !== earlier.comment) saveComment();
    else tasks.revisit(undefined);
  }

  const skip = { key: "s", does: "Skip", run: () => answer("skipped") };
  const accept = { key: "Space", does: "Accept the suggestion", run: acceptSuggestion };
  const back = { key: "Escape", does: "Go back", run: goBack };
  const tools: Shortcut[] = [skip, keys.undo, keys.comment, keys.history];
  if (showsScan) tools.push(view.keys.zoom, view.keys.text);
  if (kindOf(project).labels.editable) tools.push(keys.newLabel);
  tools.push(keys.guidelines, keys.help);
  const turning = showsScan ? [view.keys.previous, view.keys.next] : [];
  const choices = groups.flatMap((group) => group.choices);
  useShortcuts(choices.map((choice) => ({ key: choice.key, does: choice.name, run: () => choose(choice) })));

  const pagesAway = neighbours.page && task ? neighbours.page.index - task.page.index : 0;
  let notice = "";
  if (pagesAway) {
    const direction = pagesAway < 0 ? "before" : "after";
    notice = `Only looking: ${plural(Math.abs(pagesAway), "page")} ${direction} the one to label.`;
  } else if (earlier) {
    notice = `Your answer was ${summaryOf(earlier, project)}. Choose again to change it.`;
  }

  return (
    <WorkbenchFrame
      workbench={workbench}
      ready={shown && !pagesAway}
      captioned={showsScan}
      commands={[...(options.suggestsLabels ? [accept] : []), ...tools, ...turning, back]}
      onNewLabel={(label) => choose(labelChoice(label))}
    >
      {page ? (
        <Viewer
          candidate={task?.candidate}
          page={page}
          view={view}
          onShown={neighbours.page ? undefined : setShownPage}
        >
          {!pagesAway && task?.latest?.status === "undone" && (
            <p class="notice aside" role="status">
              You took back your answer to this page.
            </p>
          )}
          {notice && (
            <p class="notice aside" role="status">
              <span>{notice}</span>
              <ShortcutButton of={back} />
            </p>
          )}
          {options.suggestsLabels && <SuggestedLabel of={suggestion} accept={accept} />}
          {comment.open && (
            <Comment
              draft={comment}
              hint={
                earlier
                  ? "Enter saves it with your answer."
                  : "Press Enter, then answer. The comment is saved with your answer."
              }
              onEnter={saveComment}
            />
          )}
        </Viewer>
      ) : (
        <NoTask workbench={workbench} />
      )}
      <aside class="side-panel" aria-label="Labels and tools" onMouseDown={dropFocus}>
        {task && <SentBack task={task} how="Answer it again. You may give the same answer, or another." />}
        <ChoiceButtons
          groups={groups}
          chosen={earlier ?? sentBack}
          suggested={suggestion?.label.id}
          printsDescriptions={options.printsDescriptions}
          disabled={!task}
          onChoose={choose}
        />
        {task && <DraftNotice key={task.id} tasks={tasks} task={task} how="Choose an answer to save the comment." />}
        <p class="last muted" role="status">
          {lastAnswer && `Last answer: ${summaryOf(lastAnswer, project)}`}
        </p>
        <div class="tools">
          {tools.map((tool) => (
            <ShortcutButton key={tool.key} of={tool} pressed={{ z: view.zoomed, x: view.reading }[tool.key]} />
          ))}
        </div>
      </aside>
    </WorkbenchFrame>
  );
}
