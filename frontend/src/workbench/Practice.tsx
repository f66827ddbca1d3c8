import { skipToken, useQuery, type UseQueryResult } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { api, call } from "../api/client";
import { ApiError, problemOf } from "../api/errors";
import type { PracticeResult } from "../api/types";
import { percent } from "../format";
import { RuleLine } from "../guidelines/Rules";
import type { View } from "../pages/PageViewer";
import { dropFocus } from "../ui/focus";
import { ShortcutButton } from "../ui/keys";
import { Loaded, Problem } from "../ui/states";
import type { PracticeProps } from "./state";
import { WorkbenchFrame } from "./WorkbenchFrame";

interface Reply {
  result?: PracticeResult;
  /** Why there is no result, such as that the page is no longer a known answer. */
  whyNone?: string;
}

export interface Practice extends PracticeProps {
  result: PracticeResult | undefined;
  query: UseQueryResult<Reply>;
  /** The annotator's answer has not reached the server, and cannot for now. */
  stuck: boolean;
}

async function fetchResult(project_id: number, task_id: number): Promise<Reply> {
  const params = { path: { project_id, task_id } };
  try {
    return { result: await call(api.GET("/api/projects/{project_id}/tasks/{task_id}/lesson/", { params })) };
  } catch (error) {
    if (error instanceof ApiError && error.status === 409) return { whyNone: error.message };
    throw error;
  }
}

/** Loads the right answer to a practice task. The server gives it only once it has the annotator's own. */
export function usePractice({ workbench, task }: PracticeProps): Practice {
  const { project, outbox } = workbench;
  const unsent = outbox.forTask(task.id).length > 0;
  const query = useQuery({
    queryKey: ["practice result", task.id, unsent],
    queryFn: unsent ? skipToken : () => fetchResult(project.id, task.id),
  });
  const stuck = unsent && (outbox.stalled.value || !outbox.sendable().length);
  return { workbench, task, result: query.data?.result, query, stuck };
}

function outcomeOf({ given, score }: PracticeResult): string {
  if (score === 1) return "Right";
  if (!given) return "You skipped it";
  return score ? `${percent(score)} right` : "Not right";
}

interface Props {
  practice: Practice;
  view: View;
  captioned?: boolean;
  /** A sentence that says what the right answer is. */
  rightAnswer: ComponentChildren;
  /** How the annotator's answer differs from it, if a sentence is not enough. */
  differences?: ComponentChildren;
  /** The item. */
  children: ComponentChildren;
}

function Feedback({ practice, rightAnswer, differences }: Props): VNode {
  const { project } = practice.workbench;
  if (practice.stuck) return <Problem message="The right answer can be shown only once yours is saved." />;
  return (
    <Loaded from={practice.query}>
      {({ result, whyNone }) =>
        result ? (
          <>
            <div class="outcome" data-right={result.score === 1} role="status">
              <b>{outcomeOf(result)}</b>
              <span>{rightAnswer}</span>
            </div>
            {result.comment && <q dir="auto">{result.comment}</q>}
            {differences}
            {result.rules.length > 0 && (
              <ul class="rules">
                {result.rules.map((rule) => (
                  <RuleLine key={rule.number} rule={rule} scheme={project} />
                ))}
              </ul>
            )}
          </>
        ) : (
          <p class="notice" role="status">
            {whyNone}
          </p>
        )
      }
    </Loaded>
  );
}

/** The screen after a practice task: the item, beside the right answer and the rules that explain it. */
export function PracticeFrame(props: Props): VNode {
  const { workbench, task, query, stuck } = props.practice;
  const { tasks } = workbench;
  const batch = tasks.counts.value?.batches.find(({ id }) => id === task.batch);
  function goOn(): void {
    if (query.data || stuck || problemOf(query)) tasks.leavePractice();
  }
  const tools = [props.view.keys.zoom, workbench.keys.guidelines];
  const commands = [{ key: "Enter", does: "Go on", run: goOn }, ...tools];
  return (
    <WorkbenchFrame workbench={workbench} captioned={props.captioned} commands={commands}>
      {props.children}
      <aside class="side-panel broad" aria-label="The right answer" onMouseDown={dropFocus}>
        <div class="labels practice-result">
          <Feedback {...props} />
        </div>
        {query.data && batch && batch.score !== null && (
          <p class={batch.bars_entry ? "notice warning" : "notice good"}>
            That was the last one. You scored {percent(batch.score)}
            {batch.pass_mark !== null && !batch.bars_entry && ", and may go on"}.
          </p>
        )}
        <button class="primary finish" onClick={goOn}>
          Go on <kbd>Enter</kbd>
        </button>
        <div class="tools">
          {tools.map((tool) => (
            <ShortcutButton key={tool.key} of={tool} />
          ))}
        </div>
      </aside>
    </WorkbenchFrame>
  );
}
