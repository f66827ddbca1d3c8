import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { problemOf } from "../../api/errors";
import type { Project, Task } from "../../api/types";
import type { PageLines } from "../../correcting/corrections";
import { focusLine, LineField, neighbourOf } from "../../correcting/LineField";
import { columnOf, fullImage, ScanLine } from "../../correcting/ScanLine";
import { TypingKeys } from "../../correcting/TypingKeys";
import { plural } from "../../format";
import { PageViewer, useView } from "../../pages/PageViewer";
import { preload } from "../../pages/preload";
import { dropFocus } from "../../ui/focus";
import { ShortcutButton } from "../../ui/keys";
import { Loading, QueryProblem } from "../../ui/states";
import { Comment } from "../../workbench/Comment";
import { NoTask } from "../../workbench/NoTask";
import { SentBack } from "../../workbench/SentBack";
import type { WorkbenchProps } from "../../workbench/state";
import { useActiveTime } from "../../workbench/stopwatch";
import { WorkbenchFrame } from "../../workbench/WorkbenchFrame";
import { linesIn, preloadLines, tidy, useLines } from "./lines";
import { useTyping } from "./typing";

const TYPING_KEYS: [string, string][] = [
  ["Enter", "Next line"],
  ["Ctrl Enter", "Save the page"],
  ["Esc", "Stop typing"],
];
const HELP =
  "Type each line as it is printed. Leave a line empty if it is no text. Until you save the page, what you type is kept in this browser.";

export const startsEmpty = (project: Project): boolean => project.kind_settings?.start === "empty";

function Transcribing({ workbench, task, saved }: WorkbenchProps & { task: Task; saved: PageLines }): VNode {
  const { project, tasks, comment, keys, showMessage } = workbench;
  const { page } = task;
  const typing = useTyping(project.id, task);
  const activeTime = useActiveTime(task.id);
  const view = useView(page, () => undefined);
  const [showsPage, setShowsPage] = useState(false);
  const [warnedOfEmpty, setWarnedOfEmpty] = useState(false);

  // People start from the OCR as it was imported. The page's present text may already hold someone's transcription.
  const start = saved.lines.map(({ ocr }) => (startsEmpty(project) ? "" : tidy(ocr)));
  const fits = (lines: string[] | undefined): boolean => lines?.length === start.length;
  const earlier = task.latest ? linesIn(task.latest) : undefined;
  const texts = [typing.lines, earlier].find(fits) ?? start;
  const empty = saved.lines.filter(({ ocr }, line) => ocr.trim() && !texts[line]!.trim()).length;
  const column = columnOf(saved.lines.map(({ box }) => box));
  const startTyping = (): void => focusLine(neighbourOf(-1, 1) ?? 0);
  useLayoutEffect(startTyping, []);

  function save(): void {
    if (empty && !warnedOfEmpty) {
      setWarnedOfEmpty(true);
      return showMessage(`You have left ${plural(empty, "line")} empty. If that is right, save again.`);
    }
    const value = texts.map(tidy);
    const moves = tasks.moves.value;
    workbench.answer({ status: "labelled", value }, activeTime());
    if (tasks.moves.value !== moves) typing.markAnswered(value);
  }
  function onKeyWhileTyping(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!event.repeat) save();
  }
  function goBack(): void {
    if (view.zoomed) view.unzoom();
    else if (showsPage) setShowsPage(false);
    else tasks.revisit(undefined);
  }

  const tools = [
    { key: "e", does: "Type", run: startTyping },
    { key: "s", does: "Skip", run: () => workbench.answer({ status: "skipped" }, activeTime()) },
    keys.undo,
    keys.lookBack,
    keys.comment,
    keys.history,
    { key: "x", does: "Whole page", run: () => setShowsPage(!showsPage) },
    ...(showsPage ? [view.keys.zoom] : []),
    keys.guidelines,
    keys.help,
  ];
  const commands = [
    { key: "Enter", does: "Save the page", run: save },
    ...tools,
    { key: "Escape", does: "Go back", run: goBack },
  ];
  return (
    <WorkbenchFrame workbench={workbench} ready commands={commands} help={HELP}>
      {showsPage && <PageViewer page={page} view={view} fixed />}
      <div class="lines-pane" data-page={page.id}>
        {earlier && !task.sent_back && (
          <p class="notice warning">This is your earlier answer. Save it again to change it.</p>
        )}
        {!page.has_scan && <p class="muted">This page has no scan, so its lines are drawn from its text.</p>}
        {typing.lines && !fits(typing.lines) && (
          <div class="notice warning refused">
            <span>The page’s lines have changed since you typed this. Copy what you need before you type again.</span>
            <pre class="page-text">{typing.lines.join("\n")}</pre>
          </div>
        )}
        {saved.lines.map(
          ({ ocr, box }, line) =>
            Boolean(ocr.trim() || texts[line]) && (
              <div key={line} class="line-row" data-number={line + 1}>
                <ScanLine picture={page} box={box} column={column} />
                <LineField
                  line={line}
                  text={texts[line]!}
                  onInput={(text) => typing.type(texts, line, text)}
                  onKeyDown={onKeyWhileTyping}
                />
              </div>
            ),
        )}
      </div>
      <aside
        class="side-panel transcribing"
        aria-label="Tools"
        onMouseDown={(event) => event.target instanceof HTMLTextAreaElement || dropFocus(event)}
      >
        <SentBack task={task} how="Look at the page again, and save it." />
        <TypingKeys keys={TYPING_KEYS} />
        {comment.open && <Comment draft={comment} hint="It is saved with the page." onEnter={startTyping} />}
        <p class="last muted" role="status">
          {typing.lines && "Not saved yet. Your typing is kept in this browser."}
        </p>
        <button class="primary finish" onClick={save}>
          Save the page <kbd>Enter</kbd>
        </button>
        <div class="tools">
          {tools.map((tool) => (
            <ShortcutButton key={tool.key} of={tool} pressed={tool.key === "x" ? showsPage : undefined} />
          ))}
        </div>
      </aside>
    </WorkbenchFrame>
  );
}

export function TranscriptionWorkbench({ workbench }: WorkbenchProps): VNode {
  const { tasks, keys } = workbench;
  const task = tasks.current.value;
  const held = tasks.held.value;
  const { lines, query } = useLines(task?.page);
  useEffect(() => {
    for (const { page } of held) {
      preloadLines(page);
      preload(fullImage(page));
    }
  }, [held]);
  if (task && lines) return <Transcribing key={task.id} workbench={workbench} task={task} saved={lines} />;
  return (
    <WorkbenchFrame
      workbench={workbench}
      commands={[keys.undo, keys.lookBack, keys.history, keys.guidelines, keys.help]}
      help={HELP}
    >
      {task ? (
        <div class="viewer">{problemOf(query) ? <QueryProblem of={query} /> : <Loading />}</div>
      ) : (
        <NoTask workbench={workbench} />
      )}
    </WorkbenchFrame>
  );
}
