import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Label } from "../api/types";
import { plural, verdictOf } from "../format";
import { ItemStage } from "../judging/ItemStage";
import { isJudging } from "../judging/kinds";
import { useView } from "../pages/PageStage";
import { preload } from "../pages/preload";
import { dropFocus } from "../ui/focus";
import { ShortcutButton, useShortcuts } from "../ui/keys";
import { type Bench, BenchFrame } from "./bench";
import { Comment } from "./Comment";
import type { Verdict } from "./desk";
import { stands } from "./draft";
import { DraftNotice } from "./Drafts";
import { Labels } from "./Labels";
import { SentBack } from "./SentBack";
import { useActiveTime } from "./stopwatch";
import { Waiting } from "./Waiting";

export function PageBench({ bench }: { bench: Bench }): VNode {
  const { project, desk, neighbours, comment, keys, say } = bench;
  const [seen, setSeen] = useState<number>(); // the page to label, once it has been on screen
  const task = desk.current;
  const earlier = stands(desk.revisiting?.latest) ? desk.revisiting.latest : undefined;
  const sentBack = task?.sent_back ? task.latest : undefined;
  const page = neighbours.page ?? task?.page;
  const view = useView(page, neighbours.turn);
  const activeTime = useActiveTime(task && seen === task.page.id ? task.id : undefined);
  useEffect(() => desk.hand.forEach((held) => preload(held.page.image)), [desk.hand]);
  const labels = project.labels.filter((label) => !label.archived);

  function answer(status: Verdict["status"], label: number | null = null): void {
    if (!task) return;
    if (neighbours.page) {
      neighbours.comeBack();
      return say("That was a neighbouring page, so nothing was saved. This is the one to label.");
    }
    if (seen !== task.page.id && status !== "skipped") return say("The page is still loading.");
    bench.answer({ status, label, spans: [] }, activeTime());
  }
  const choose = (label: Label): void => answer("labelled", label.id);

  function goBack(): void {
    if (view.zoomed) view.unzoom();
    else if (neighbours.page) neighbours.comeBack();
    else if (earlier && comment.text.trim() !== earlier.comment) answer(earlier.status, earlier.label);
    else desk.revisit(undefined);
  }

  const paired = project.kind === "preference";
  const skip = { key: "s", does: "Skip", run: () => answer("skipped") };
  const tools = [
    skip,
    keys.undo,
    keys.comment,
    keys.history,
    ...(paired ? [] : [view.keys.zoom, view.keys.text]),
    ...(isJudging(project) ? [] : [keys.newLabel]),
    keys.guidelines,
    keys.help,
  ];
  const back = { key: "Escape", does: "Go back", run: goBack };
  useShortcuts(labels.map((label) => ({ key: label.key, does: label.name, run: () => choose(label) })));

  const away = neighbours.page && task ? neighbours.page.index - task.page.index : 0;
  return (
    <BenchFrame
      bench={bench}
      ready={!away && task !== undefined && seen === task.page.id}
      commands={[...tools, ...(paired ? [] : [view.keys.previous, view.keys.next]), back]}
      onNewLabel={choose}
    >
      {page ? (
        <ItemStage candidate={task?.candidate} page={page} view={view} onShown={neighbours.page ? undefined : setSeen}>
          {!away && task?.latest?.status === "undone" && (
            <p class="notice aside" role="status">
              You took back your answer to this page.
            </p>
          )}
          {(away !== 0 || earlier) && (
            <p class="notice aside" role="status">
              <span>
                {away
                  ? `Only looking: ${plural(Math.abs(away), "page")} ${away < 0 ? "before" : "after"} the one to label.`
                  : `Your answer was ${verdictOf(earlier!, project.labels)}. Choose again to change it.`}
              </span>
              <ShortcutButton of={back} />
            </p>
          )}
          {comment.open && (
            <Comment
              draft={comment}
              hint={earlier ? "Enter saves it with your answer." : "Press Enter, then a label: it is saved with that."}
              onEnter={() => earlier && answer(earlier.status, earlier.label)}
            />
          )}
        </ItemStage>
      ) : (
        <Waiting bench={bench} />
      )}
      <aside class="rail" aria-label="Labels and tools" onMouseDown={dropFocus}>
        {task && <SentBack task={task} how="Choose a label again: the same one, or another." />}
        <Labels
          labels={labels}
          project={project}
          chosen={(earlier ?? sentBack)?.label}
          disabled={!task}
          onChoose={choose}
        />
        {task && <DraftNotice key={task.id} desk={desk} task={task} how="Choose a label to save the comment." />}
        <p class="last muted" role="status">
          {desk.lastAnswer && `Last answer: ${verdictOf(desk.lastAnswer, project.labels)}`}
        </p>
        <div class="tools">
          {tools.map((tool) => (
            <ShortcutButton key={tool.key} of={tool} pressed={{ z: view.zoomed, x: view.reading }[tool.key]} />
          ))}
        </div>
      </aside>
    </BenchFrame>
  );
}
