import { skipToken, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { problemOf } from "../api/errors";
import { refreshProject } from "../api/queries";
import type { Label, Task, Words } from "../api/types";
import { plural } from "../format";
import { PageStage, useView } from "../pages/PageStage";
import { Dialog } from "../ui/Dialog";
import { dropFocus } from "../ui/focus";
import { Field, Form } from "../ui/forms";
import { type Shortcut, ShortcutButton, useShortcuts } from "../ui/keys";
import { Loading, QueryProblem } from "../ui/states";
import { type Bench, BenchFrame } from "../workbench/bench";
import { Comment } from "../workbench/Comment";
import { hasDraft, stands } from "../workbench/draft";
import { DraftNotice } from "../workbench/Drafts";
import { SentBack } from "../workbench/SentBack";
import { useActiveTime } from "../workbench/stopwatch";
import { Waiting } from "../workbench/Waiting";
import { useDraftedEditor } from "./drafts";
import { Panes } from "./Panes";
import { edgeKeys, Inspector, SpanLabels } from "./SpanTools";
import { suggestionKeys, Suggestions, useSuggestions } from "./Suggestions";
import { getReady, wordsOf } from "./words";

const HOW_TO_SELECT =
  "The arrows, Home and End move the selection; Shift extends it, and Alt goes by characters, with the mouse too. " +
  "A label’s key relabels the span in hand; with Shift it adds a further label. Drag a span’s grips to resize it. " +
  "A dashed span is a suggestion: changing it accepts it, and Delete turns it down.";

export function SpanBench({ bench }: { bench: Bench }): VNode {
  const { desk } = bench;
  const task = desk.current;
  const words = useQuery({
    queryKey: ["words of page", task?.page.id],
    queryFn: task ? () => wordsOf(task.page.id) : skipToken,
  });
  useEffect(
    () =>
      desk.hand.forEach(({ page }) =>
        getReady(
          page,
          desk.counts?.words.find((each) => each.page === page.id),
        ),
      ),
    [desk.hand, desk.counts],
  );
  const ready = words.data ?? (task && wordsOf.ready(task.page.id)); // a frame or two sooner
  if (task && ready) {
    return <Marking key={`${task.id}/${task.latest?.revision}`} bench={bench} task={task} words={ready} />;
  }
  return (
    <BenchFrame bench={bench} commands={[bench.keys.lookBack, bench.keys.history, bench.keys.guidelines]}>
      {task ? (
        <div class="stage">{problemOf(words) ? <QueryProblem of={words} /> : <Loading />}</div>
      ) : (
        <Waiting bench={bench} />
      )}
    </BenchFrame>
  );
}

function Marking({ bench, task, words }: { bench: Bench; task: Task; words: Words }): VNode {
  const { project, desk, neighbours, comment, say } = bench;
  const editor = useDraftedEditor(bench, task, words);
  const now = desk.standing(task);
  const pending = useSuggestions(bench, task, editor);
  const [noting, setNoting] = useState(false);
  const lastRegion = useRef<Label>(undefined);
  const activeTime = useActiveTime(task.id);
  const view = useView(neighbours.page ?? task.page, neighbours.turn);
  const labels = useMemo(() => project.labels.filter((label) => !label.archived), [project.labels]);
  const away = neighbours.page !== undefined;

  const lacksLabel = editor.marks.some((mark) => !project.labels.some(({ id }) => id === mark.label));
  useEffect(() => {
    if (lacksLabel) refreshProject(); // it was added, or brought back, since the list was loaded
  }, [lacksLabel]);

  function finish(status: "labelled" | "skipped"): void {
    bench.answer({ status, label: null, spans: editor.spans(), suggested: editor.shown }, activeTime());
  }
  function choose(label: Label, also = false): void {
    if (label.region) lastRegion.current = label;
    editor.apply(label, project.labels, also);
  }
  function markLines(): void {
    const label = lastRegion.current ?? labels.find(({ region }) => region);
    if (label) choose(label);
  }
  function goBack(): void {
    if (view.zoomed) view.unzoom();
    else if (away) neighbours.comeBack();
    else if (editor.active) editor.select(editor.focus);
    else if (desk.revisiting && hasDraft(now)) {
      desk.revisit(undefined);
      say("Your changes to that page are kept as a draft. They count once you open it again and press Enter.");
    } else desk.revisit(undefined);
  }

  const onSpan = (run: () => void) => (): void =>
    editor.active ? run() : say("Choose a span first: click its bar, or press J.");
  const actions: Shortcut[] = [
    { key: "Delete", does: editor.active?.suggested ? "Turn down" : "Delete", run: () => editor.remove() },
    {
      key: "a",
      does: "All alike",
      run: onSpan(() => say(`${plural(editor.labelOccurrences(), "other occurrence")} labelled.`)),
    },
    { key: "n", does: "Note", run: onSpan(() => setNoting(true)) },
    { key: "q", does: "Unsure", run: onSpan(() => editor.change({ unsure: !editor.active?.unsure })) },
  ];
  const edges = edgeKeys(editor, project.labels, onSpan);
  const undo = {
    key: "u",
    does: "Undo",
    run: () => editor.undo() || say("Nothing to undo here. B opens your last page."),
  };
  const redo = { key: "y", does: "Redo", run: () => editor.redo() };
  const some = editor.made.length > 0;
  const accepting = suggestionKeys(editor, say);
  const unmarked = editor.suggestions.length ? "No suggestion has been accepted." : "Nothing is marked.";
  const done = {
    key: "Enter",
    does: "Done",
    run: () => (some ? finish("labelled") : say(`${unmarked} Press 0 if there is nothing here.`)),
  };
  const nothing = {
    key: "0",
    does: "Nothing here",
    run: () => (some ? say("This page has spans. Press Enter to save them.") : finish("labelled")),
  };
  const tools: Shortcut[] = [
    undo,
    redo,
    {
      key: "s",
      does: "Skip",
      run: () =>
        now.latest?.status === "labelled"
          ? say(`This page is answered. ${desk.revisiting ? "Press Esc" : "Save it again"} to leave it as it is.`)
          : finish("skipped"),
    },
    bench.keys.lookBack,
    bench.keys.comment,
    bench.keys.history,
    view.keys.zoom,
    bench.keys.newLabel,
    { key: "PageUp", does: "Before", run: () => neighbours.turn(-1) },
    { key: "PageDown", does: "After", run: () => neighbours.turn(1) },
    bench.keys.guidelines,
    bench.keys.help,
  ];
  const back = { key: "Escape", does: "Go back", run: goBack };
  const steps = [
    { key: "j", does: "Next span", run: () => editor.step(1) },
    { key: "k", does: "Span before", run: () => editor.step(-1) },
  ];
  const labelKeys = labels.map((label) => ({
    key: label.key,
    does: label.name,
    run: (shift?: boolean) => choose(label, shift),
  }));
  useShortcuts(away ? [view.keys.previous, view.keys.next] : [...labelKeys, { ...actions[0]!, key: "Backspace" }]);

  const forThisPage = [done, nothing, ...accepting, ...steps, ...actions, ...edges];
  return (
    <BenchFrame
      bench={bench}
      ready={!away}
      commands={away ? [...tools.slice(4), back] : [...forThisPage, ...tools, back]}
      help={HOW_TO_SELECT}
      onNewLabel={(label) => editor.apply(label, [...project.labels, label])}
    >
      {neighbours.page && (
        <PageStage page={neighbours.page} view={{ ...view, reading: true }}>
          <p class="notice aside" role="status">
            <span>Only looking at a neighbouring page.</span>
            <ShortcutButton of={back} />
          </p>
        </PageStage>
      )}
      <div class="span-panes" hidden={away}>
        <Panes
          page={task.page}
          words={words}
          editor={editor}
          labels={project.labels}
          zoomed={view.zoomed}
          moving={!away}
          onLines={markLines}
        />
        {comment.open ? (
          <Comment draft={comment} hint="It is saved with the page." onEnter={() => undefined} />
        ) : (
          <Suggestions editor={editor} pending={pending} keys={accepting} />
        )}
      </div>
      <aside class="rail" aria-label="Labels and tools" onMouseDown={dropFocus} inert={away}>
        {desk.revisiting && (
          <p class="notice warning">
            <span>{stands(now.latest) ? "An answered page." : "An unfinished page."}</span> <ShortcutButton of={back} />
          </p>
        )}
        <SentBack task={task} how="Change what you wish, and save the page again." />
        <SpanLabels labels={labels} editor={editor} onChoose={choose} />
        <DraftNotice desk={desk} task={task} how="Enter saves it." />
        <Inspector editor={editor} labels={project.labels} actions={actions} edges={edges} />
        <button class="primary finish" onClick={some ? done.run : nothing.run}>
          {some ? `Done, with ${plural(editor.made.length, "span")}` : "Nothing here"} <kbd>{some ? "Enter" : "0"}</kbd>
        </button>
        <div class="tools">
          {tools.map((tool) => (
            <ShortcutButton key={tool.key} of={tool} pressed={tool.key === "z" ? view.zoomed : undefined} />
          ))}
        </div>
      </aside>
      {noting && (
        <Dialog title="Note on this span" onClose={() => setNoting(false)}>
          <Form
            submit="Keep"
            onSubmit={({ text }) => {
              editor.change({ note: text("note").trim() });
              return Promise.resolve(setNoting(false));
            }}
          >
            <Field label="Note">
              <input name="note" maxLength={2000} dir="auto" autocomplete="off" defaultValue={editor.active?.note} />
            </Field>
          </Form>
        </Dialog>
      )}
    </BenchFrame>
  );
}
