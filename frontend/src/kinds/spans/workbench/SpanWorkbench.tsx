import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { refreshProject } from "../../../api/queries";
import type { Label, Task, Words } from "../../../api/types";
import { plural } from "../../../format";
import { PageViewer, useView } from "../../../pages/PageViewer";
import { Dialog } from "../../../ui/Dialog";
import { dropFocus } from "../../../ui/focus";
import { Field, Form, type FormValues } from "../../../ui/forms";
import { type Shortcut, ShortcutButton, useShortcuts } from "../../../ui/keys";
import { isAnswered } from "../../../workbench/answers";
import { Comment } from "../../../workbench/Comment";
import { hasDraft } from "../../../workbench/draft";
import { DraftNotice } from "../../../workbench/Drafts";
import { NoTask } from "../../../workbench/NoTask";
import { usePreloadedPages } from "../../../workbench/preloading";
import { SentBack } from "../../../workbench/SentBack";
import type { WorkbenchProps } from "../../../workbench/state";
import { useActiveTime } from "../../../workbench/stopwatch";
import { WorkbenchFrame } from "../../../workbench/WorkbenchFrame";
import { ChangedSpans } from "../editor/ChangedSpans";
import { PartNotice } from "../editor/Dimming";
import { type DetailDialogs, useDetailDialogs } from "../editor/details/loading";
import { relationsOf } from "../editor/details/relations";
import { useDetails } from "../editor/details/useDetails";
import { Panes } from "../editor/Panes";
import { SpanEditor } from "../editor/spanEditor";
import { edgeKeys, Inspector, SpanLabels } from "../editor/SpanTools";
import { useWords } from "../../../pages/words";
import { WordsPending } from "../../../pages/WordsPending";
import { useDraftEditor } from "./drafts";
import { suggestionKeys, Suggestions, useSuggestions } from "./Suggestions";

const HELP =
  "The arrows, Home and End move the selection. Hold Shift to extend it, and Alt to go letter by letter. " +
  "A label’s key changes the label of the selected span; with Shift, it adds a second label. " +
  "Drag the handles at a span’s ends to resize it. " +
  "A dashed span is a suggestion: changing it accepts it, and Delete turns it down.";

function linkingsOf(workbench: WorkbenchProps["workbench"], dialogs: DetailDialogs | undefined): VNode | undefined {
  return dialogs && workbench.project.links_spans ? <dialogs.Linkings workbench={workbench} /> : undefined;
}

export function SpanWorkbench({ workbench }: WorkbenchProps): VNode {
  const { tasks, keys } = workbench;
  const task = tasks.current.value;
  const { words, query } = useWords(task?.page);
  const { dialogs, pending } = useDetailDialogs(workbench.project);
  usePreloadedPages(tasks);
  if (task && words && !pending) {
    const key = `${task.id}/${task.text_version}/${task.latest?.revision}`;
    return <Marking key={key} workbench={workbench} task={task} words={words} dialogs={dialogs} />;
  }
  return (
    <WorkbenchFrame
      workbench={workbench}
      commands={[keys.lookBack, keys.history, keys.guidelines]}
      inHistory={linkingsOf(workbench, dialogs)}
    >
      {task ? (pending ?? <WordsPending query={query} />) : <NoTask workbench={workbench} />}
    </WorkbenchFrame>
  );
}

function NoteDialog({ editor, onClose }: { editor: SpanEditor; onClose: () => void }): VNode {
  function keep({ text }: FormValues): Promise<void> {
    editor.change({ note: text("note").trim() });
    onClose();
    return Promise.resolve();
  }
  return (
    <Dialog title="Note on this span" onClose={onClose}>
      <Form submit="Keep" onSubmit={keep}>
        <Field label="Note">
          <input name="note" maxLength={2000} dir="auto" autocomplete="off" defaultValue={editor.active.value?.note} />
        </Field>
      </Form>
    </Dialog>
  );
}

interface MarkingProps extends WorkbenchProps {
  task: Task;
  words: Words;
  dialogs: DetailDialogs | undefined;
}

function Marking({ workbench, task, words, dialogs }: MarkingProps): VNode {
  const { project, tasks, neighbours, comment, showMessage } = workbench;
  const editor = useDraftEditor(tasks, task, words);
  const now = tasks.upToDate(task);
  const pending = useSuggestions(workbench, task, editor);
  const otherPages = task.practice
    ? undefined
    : { task: task.id, sendWork: () => workbench.outbox.flush(), onChanged: () => void tasks.rereadNearby() };
  const details = useDetails({ project, page: task.page, editor, dialogs, showMessage, editing: "answer", otherPages });
  const [noting, setNoting] = useState(false);
  const lastRegion = useRef<Label>(undefined);
  const activeTime = useActiveTime(task.id);
  const view = useView(neighbours.page ?? task.page, neighbours.turn);
  const labels = useMemo(() => project.labels.filter((label) => !label.archived), [project.labels]);
  const away = neighbours.page !== undefined;

  const lacksLabel = editor.marks.value.some((mark) => !project.labels.some(({ id }) => id === mark.label));
  useEffect(() => {
    if (lacksLabel) refreshProject(); // The label was added or restored after the project was loaded.
  }, [lacksLabel]);

  function finish(status: "labelled" | "skipped"): void {
    if (details.mustWait()) return;
    const spans = status === "labelled" ? editor.confirmedSpans() : editor.spans();
    workbench.answer({ status, spans, suggested: editor.shown }, activeTime());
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
    else if (editor.active.value) editor.select(editor.focus.value);
    else if (tasks.revisited.value && hasDraft(now)) {
      tasks.revisit(undefined);
      showMessage("Your changes to that page are kept as a draft. They count once you open it again and press Enter.");
    } else tasks.revisit(undefined);
  }

  function remove(): void {
    const mark = editor.markAtSelection();
    const relations = mark ? relationsOf(mark, editor.marks.value).length : 0;
    editor.remove();
    if (relations) showMessage(`${plural(relations, "relation")} went with that span. U brings it all back.`);
  }

  const onSpan = (run: () => void) => (): void =>
    editor.active.value ? run() : showMessage("Choose a span first: click its bar, or press J.");
  const actions: Shortcut[] = [
    { key: "Delete", does: editor.active.value?.suggested ? "Turn down" : "Delete", run: remove },
    {
      key: "a",
      does: "All alike",
      run: onSpan(() => showMessage(`${plural(editor.labelOccurrences(), "other occurrence")} labelled.`)),
    },
    { key: "n", does: "Note", run: onSpan(() => setNoting(true)) },
    { key: "q", does: "Unsure", run: onSpan(() => editor.change({ unsure: !editor.active.value?.unsure })) },
  ];
  const edges = edgeKeys(editor, project.labels, onSpan);
  const undo = {
    key: "u",
    does: "Undo",
    run: () => editor.undo() || showMessage("Nothing to undo here. B opens your last page."),
  };
  const redo = { key: "y", does: "Redo", run: () => editor.redo() };
  const hasSpans = editor.made.value.length > 0;
  const accepting = suggestionKeys(editor, showMessage);
  const unmarked = editor.suggestions.value.length ? "No suggestion has been accepted." : "Nothing is marked.";
  const done = {
    key: "Enter",
    does: "Done",
    run: () => (hasSpans ? finish("labelled") : showMessage(`${unmarked} Press 0 if there is nothing here.`)),
  };
  const nothing = {
    key: "0",
    does: "Nothing here",
    run: () => (hasSpans ? showMessage("This page has spans. Press Enter to save them.") : finish("labelled")),
  };
  function skip(): void {
    if (now.latest?.status !== "labelled") return finish("skipped");
    const how = tasks.revisited.value ? "Press Esc" : "Save it again";
    showMessage(`This page is answered. ${how} to leave it as it is.`);
  }
  // These work while a neighbouring page is on screen too.
  const viewTools: Shortcut[] = [
    workbench.keys.comment,
    workbench.keys.history,
    view.keys.zoom,
    workbench.keys.newLabel,
    { key: "PageUp", does: "Before", run: () => neighbours.turn(-1) },
    { key: "PageDown", does: "After", run: () => neighbours.turn(1) },
    workbench.keys.guidelines,
    workbench.keys.help,
  ];
  const tools = [undo, redo, { key: "s", does: "Skip", run: skip }, workbench.keys.lookBack, ...viewTools];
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

  const forThisPage = [done, nothing, ...accepting, ...steps, ...details.keys, ...actions, ...edges];
  return (
    <WorkbenchFrame
      workbench={workbench}
      ready={!away}
      commands={away ? [...viewTools, back] : [...forThisPage, ...tools, back]}
      help={HELP + details.help}
      inHistory={linkingsOf(workbench, dialogs)}
      onNewLabel={(label) => editor.apply(label, [...project.labels, label])}
    >
      {neighbours.page && (
        <PageViewer page={neighbours.page} view={{ ...view, reading: true }}>
          <p class="notice aside" role="status">
            <span>Only looking at a neighbouring page.</span>
            <ShortcutButton of={back} />
          </p>
        </PageViewer>
      )}
      <div class="span-panes" hidden={away}>
        <Panes
          page={task.page}
          words={words}
          editor={editor}
          labels={project.labels}
          entities={details.entities}
          source={details.source}
          zoomed={view.zoomed}
          moving={!away}
          onLines={markLines}
        />
        {comment.open && <Comment draft={comment} hint="It is saved with the page." onEnter={() => undefined} />}
        {!comment.open && !details.source && <Suggestions editor={editor} pending={pending} keys={accepting} />}
        {details.tool}
      </div>
      <aside class="side-panel" aria-label="Labels and tools" onMouseDown={dropFocus} inert={away}>
        {tasks.revisited.value && (
          <p class="notice warning">
            <span>{isAnswered(now.latest) ? "An answered page." : "An unfinished page."}</span>{" "}
            <ShortcutButton of={back} />
          </p>
        )}
        <SentBack task={task} how="Change what you wish, and save the page again." />
        <ChangedSpans editor={editor} how="Have a look, then save the page." />
        <SpanLabels labels={labels} editor={editor} onChoose={choose} />
        <PartNotice editor={editor} />
        <DraftNotice tasks={tasks} task={task} how="Enter saves it." />
        <Inspector editor={editor} labels={project.labels} details={details} actions={actions} edges={edges} />
        <button class="primary finish" onClick={hasSpans ? done.run : nothing.run}>
          {hasSpans ? `Done, with ${plural(editor.made.value.length, "span")}` : "Nothing here"}{" "}
          <kbd>{hasSpans ? "Enter" : "0"}</kbd>
        </button>
        <div class="tools">
          {tools.map((tool) => (
            <ShortcutButton key={tool.key} of={tool} pressed={tool.key === "z" ? view.zoomed : undefined} />
          ))}
        </div>
      </aside>
      {noting && <NoteDialog editor={editor} onClose={() => setNoting(false)} />}
    </WorkbenchFrame>
  );
}
