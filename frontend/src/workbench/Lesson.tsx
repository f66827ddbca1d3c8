import { skipToken, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { api, call } from "../api/client";
import { ApiError, problemOf } from "../api/errors";
import type { Label, Lesson as Taught, Span, Task } from "../api/types";
import { labelName, percent } from "../format";
import { RuleLine } from "../guidelines/Rules";
import { ItemStage } from "../judging/ItemStage";
import { useView } from "../pages/PageStage";
import { Editor } from "../spans/editor";
import { Panes } from "../spans/Panes";
import { sameSpan, Sheet } from "../spans/sheet";
import { wordsOf } from "../spans/words";
import { dropFocus } from "../ui/focus";
import { ShortcutButton } from "../ui/keys";
import { Loaded, Problem } from "../ui/states";
import { type Bench, BenchFrame } from "./bench";
import { useChanges } from "./observable";

function Differences(props: {
  title: string;
  of: Span[];
  butFor: Span[];
  editor: Editor;
  labels: Label[];
}): VNode | null {
  const { editor } = props;
  const spans = props.of.filter((span) => !props.butFor.some((other) => sameSpan(span, other)));
  if (!spans.length) return null;
  return (
    <section>
      <h2>{props.title}</h2>
      {spans
        .map((span) => editor.sheet.inUnits(span))
        .map((span, index) => (
          <button key={index} class="keyed" onClick={() => editor.select(span)}>
            <q dir="auto">{editor.sheet.slice(span).slice(0, 60)}</q>{" "}
            <small>{labelName(span.label, props.labels)}</small>
          </button>
        ))}
    </section>
  );
}

function Verdict({ lesson, labels, editor }: { lesson: Taught; labels: Label[]; editor?: Editor }): VNode {
  const { given, right, score } = lesson;
  const outcome = score === 1 ? "Right" : !given ? "You skipped it" : score ? `${percent(score)} right` : "Not right";
  const shown = editor && { editor, labels };
  return (
    <>
      <div class="outcome" data-right={score === 1} role="status">
        <b>{outcome}</b>
        {right.label ? (
          <span>
            It is <b>{labelName(right.label, labels)}</b>.
            {given && !score && ` You chose ${labelName(given.label, labels)}.`}
          </span>
        ) : (
          <span>{right.spans.length ? "The page now shows the right spans." : "There is nothing to mark here."}</span>
        )}
      </div>
      {lesson.comment && <q dir="auto">{lesson.comment}</q>}
      {shown && given && <Differences title="You did not mark" of={right.spans} butFor={given.spans} {...shown} />}
      {shown && given && <Differences title="You marked, wrongly" of={given.spans} butFor={right.spans} {...shown} />}
      {lesson.rules.length > 0 && (
        <ul class="rules">
          {lesson.rules.map((rule) => (
            <RuleLine key={rule.number} rule={rule} labels={labels} />
          ))}
        </ul>
      )}
    </>
  );
}

function RightSpans({ editor, ...rest }: Parameters<typeof Panes>[0]): VNode {
  useChanges(editor);
  return (
    <div class="span-panes read-only">
      <Panes editor={editor} {...rest} />
    </div>
  );
}

/** After a practice page: the right answer, and its rules. The server tells it only once it has ours. */
export function Lesson({ bench, task }: { bench: Bench; task: Task }): VNode {
  const { project, desk, outbox } = bench;
  const { page } = task;
  const unsent = outbox.forTask(task.id).length > 0;
  async function fetchLesson() {
    const params = { path: { project_id: project.id, task_id: task.id } };
    try {
      const lesson = await call(api.GET("/api/projects/{project_id}/tasks/{task_id}/lesson/", { params }));
      return { lesson, words: project.kind === "span" ? await wordsOf(page.id) : undefined };
    } catch (error) {
      if (error instanceof ApiError && error.status === 409) return { whyNone: error.message };
      throw error;
    }
  }
  const found = useQuery({ queryKey: ["practice result", task.id, unsent], queryFn: unsent ? skipToken : fetchLesson });
  const { lesson, words } = found.data ?? {};
  const editor = useMemo(() => {
    const shown = lesson && words && new Editor(new Sheet(page.text, words), lesson.right.spans);
    shown?.select({ start: 0, end: 0 }); // a cursor would look like part of the answer
    return shown;
  }, [lesson, words, page]);
  const view = useView(page, () => undefined);
  const failed = Boolean(problemOf(found)) || (unsent && (outbox.stalled || !outbox.sendable().length));
  const onward = { key: "Enter", does: "Go on", run: () => (found.data || failed) && desk.endLesson() };
  const batch = desk.counts?.batches.find(({ id }) => id === task.batch);
  const tools = [view.keys.zoom, bench.keys.guidelines];
  return (
    <BenchFrame bench={bench} commands={[onward, ...tools]}>
      {editor && words ? (
        <RightSpans page={page} words={words} editor={editor} labels={project.labels} zoomed={view.zoomed} />
      ) : project.kind !== "span" ? (
        <ItemStage candidate={task.candidate} page={page} view={view} fixed />
      ) : (
        <div class="stage" />
      )}
      <aside class="rail broad" aria-label="The right answer" onMouseDown={dropFocus}>
        <div class="labels lesson">
          {unsent && failed ? (
            <Problem message="The right answer can be shown only once yours is saved." />
          ) : (
            <Loaded from={found}>
              {(data) =>
                lesson ? (
                  <Verdict lesson={lesson} labels={project.labels} editor={editor} />
                ) : (
                  <p class="notice" role="status">
                    {data.whyNone}
                  </p>
                )
              }
            </Loaded>
          )}
        </div>
        {found.data && batch && batch.score !== null && (
          <p class={batch.bars_entry ? "notice warning" : "notice good"}>
            That was the last. You scored {percent(batch.score)}
            {batch.pass_mark !== null && !batch.bars_entry && ", and may go on"}.
          </p>
        )}
        <button class="primary finish" onClick={onward.run}>
          Go on <kbd>Enter</kbd>
        </button>
        <div class="tools">
          {tools.map((tool) => (
            <ShortcutButton key={tool.key} of={tool} />
          ))}
        </div>
      </aside>
    </BenchFrame>
  );
}
