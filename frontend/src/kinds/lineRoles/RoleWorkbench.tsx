import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Span, Task, Words } from "../../api/types";
import { plural } from "../../format";
import { PageViewer, useView } from "../../pages/PageViewer";
import { useWords } from "../../pages/words";
import { WordsPending } from "../../pages/WordsPending";
import { type Line, linesOf } from "../../roles/lines";
import { RoleButtons, RoleEditor } from "../../roles/RoleEditor";
import { roleName } from "../../roles/roles";
import { ROLE_EDITING_HELP, useRoleEditing } from "../../roles/useRoleEditing";
import { dropFocus } from "../../ui/focus";
import { ShortcutButton, useShortcuts } from "../../ui/keys";
import { isAnswered } from "../../workbench/answers";
import { Comment } from "../../workbench/Comment";
import { draftIn, hasDraft } from "../../workbench/draft";
import { DraftNotice } from "../../workbench/Drafts";
import { NoTask } from "../../workbench/NoTask";
import { usePreloadedPages } from "../../workbench/preloading";
import { SentBack } from "../../workbench/SentBack";
import type { WorkbenchProps } from "../../workbench/state";
import { useActiveTime } from "../../workbench/stopwatch";
import { WorkbenchFrame } from "../../workbench/WorkbenchFrame";
import { keysOf, roleOf, rolesOf, spansOf, touches, withLines } from "./roleSpans";
import { type SuggestedRoles, useSuggestedRoles } from "./suggestedRoles";

export function RoleWorkbench({ workbench }: WorkbenchProps): VNode {
  const { tasks, keys } = workbench;
  const task = tasks.current.value;
  const { words, query } = useWords(task?.page);
  const suggested = useSuggestedRoles(workbench);
  usePreloadedPages(tasks);
  if (task && words && suggested) {
    const key = `${task.id}/${task.latest?.revision}/${task.text_version}`;
    return <Labelling key={key} workbench={workbench} task={task} words={words} suggested={suggested} />;
  }
  return (
    <WorkbenchFrame workbench={workbench} commands={[keys.undo, keys.lookBack, keys.history, keys.guidelines]}>
      {task ? <WordsPending query={query} /> : <NoTask workbench={workbench} />}
    </WorkbenchFrame>
  );
}

interface Props extends WorkbenchProps {
  task: Task;
  words: Words;
  suggested: SuggestedRoles;
}

function whereRolesCameFrom({ task, suggested }: Props, changed: number): string {
  if (suggested.spans.length && changed) return `${plural(changed, "line")} changed from the finder’s suggestion.`;
  if (suggested.spans.length) return "The finder suggests these roles. Change any that are wrong.";
  if (task.practice) return "Practice has no suggestions. Every line begins as Other.";
  if (suggested.failed) return "The finder’s suggestion could not be loaded. Every line begins as Other.";
  return "The finder has no suggestion for this page. Every line begins as Other.";
}

/** The draft holds the lines that the annotator has given a role. The others show the finder's. */
function Labelling(props: Props): VNode {
  const { workbench, task, words, suggested } = props;
  const { project, tasks, neighbours, comment, showMessage } = workbench;
  const { labels } = project;
  const now = tasks.upToDate(task);
  const draft = draftIn(now);
  const lines = useMemo(() => linesOf(task.page.text, words), [task.page.text, words]);
  const roles = rolesOf(lines, draft.spans, labels, suggested.spans);
  const history = useRef({ past: [] as Span[][], future: [] as Span[][] }).current;
  const activeTime = useActiveTime(task.id);
  const view = useView(neighbours.page ?? task.page, neighbours.turn);
  const away = neighbours.page !== undefined;

  const show = (spans: Span[]): void => tasks.edit(task, draft, { ...draft, spans });
  const editing = useRoleEditing({
    lines,
    roles,
    enabled: !away,
    roleKeys: keysOf(labels),
    onChange(changed, numbers) {
      const changedLines = lines.filter(({ number }) => numbers.includes(number) && changed[number] !== roles[number]);
      if (!changedLines.length) return;
      history.past.push(draft.spans);
      history.future = [];
      show(withLines(draft.spans, changedLines, changed, labels));
    },
  });
  function undo(): unknown {
    const earlier = history.past.pop();
    if (!earlier && (hasDraft(now) || history.future.length)) {
      return showMessage("Nothing more to undo here. B opens your last page.");
    }
    if (!earlier) return workbench.keys.undo.run();
    history.future.push(draft.spans);
    return show(earlier);
  }
  function redo(): void {
    const later = history.future.pop();
    if (!later) return;
    history.past.push(draft.spans);
    show(later);
  }
  function save(): void {
    const spans = spansOf(lines, roles, labels);
    if (now.draft) show(spans); // A draft that differs from the answer would outlive it.
    workbench.answer({ status: "labelled", spans, suggested: suggested.spans }, activeTime());
  }
  function skip(): void {
    if (now.latest?.status === "labelled") showMessage("This page is answered, so it cannot be skipped.");
    else workbench.answer({ status: "skipped", spans: draft.spans, suggested: suggested.spans }, activeTime());
  }
  function goBack(): void {
    if (view.zoomed) view.unzoom();
    else if (away) neighbours.comeBack();
    else tasks.revisit(undefined);
  }
  /** The finder's role for a line, if the annotator has given it another. */
  function overruled(line: Line): string | undefined {
    const role = roleOf(line, suggested.spans, labels);
    return role && role !== roles[line.number] ? `was ${roleName(role)}` : undefined;
  }
  function remark(line: Line): string | undefined {
    const corrected = draft.spans.some((span) => span.text_changed && touches(span, line));
    return corrected ? "text corrected" : overruled(line);
  }

  const done = { key: "Enter", does: "Save the page", run: save };
  const back = { key: "Escape", does: "Go back", run: goBack };
  // These work while a neighbouring page is on screen too.
  const viewTools = [
    workbench.keys.comment,
    workbench.keys.history,
    view.keys.zoom,
    workbench.keys.guidelines,
    view.keys.previous,
    view.keys.next,
    workbench.keys.help,
  ];
  const tools = [
    { key: "j", does: "Next role", run: () => editing.jump(1) },
    { key: "k", does: "Role before", run: () => editing.jump(-1) },
    { key: "u", does: "Undo", run: undo },
    { key: "y", does: "Redo", run: redo },
    { key: "s", does: "Skip", run: skip },
    workbench.keys.lookBack,
    ...viewTools,
  ];
  useShortcuts(away ? [] : editing.keys);
  const changed = lines.filter(overruled).length;
  return (
    <WorkbenchFrame
      workbench={workbench}
      ready={!away}
      commands={away ? [...viewTools, back] : [done, ...tools, back]}
      help={`${ROLE_EDITING_HELP} J and K go to where the role changes.`}
    >
      {neighbours.page ? (
        <PageViewer page={neighbours.page} view={{ ...view, reading: true }}>
          <p class="notice aside" role="status">
            <span>Only looking at a neighbouring page.</span>
            <ShortcutButton of={back} />
          </p>
        </PageViewer>
      ) : (
        <RoleEditor page={task.page} editing={editing} zoomed={view.zoomed} remark={remark}>
          {comment.open && <Comment draft={comment} hint="It is saved with the page." onEnter={() => undefined} />}
        </RoleEditor>
      )}
      <aside class="side-panel" aria-label="Roles and tools" onMouseDown={dropFocus} inert={away}>
        {tasks.revisited.value && (
          <p class="notice warning">
            <span>{isAnswered(now.latest) ? "An answered page." : "An unfinished page."}</span>{" "}
            <ShortcutButton of={back} />
          </p>
        )}
        <SentBack task={task} how="Change what you wish, and save the page again." />
        <div class="labels">
          <RoleButtons editing={editing} />
        </div>
        <DraftNotice tasks={tasks} task={task} how="Enter saves it." />
        {!isAnswered(now.latest) && (
          <small class="last" role="status">
            {whereRolesCameFrom(props, changed)}
          </small>
        )}
        <button class="primary finish" onClick={save}>
          These roles are right <kbd>Enter</kbd>
        </button>
        <div class="tools">
          {tools.map((tool) => (
            <ShortcutButton key={tool.key} of={tool} pressed={tool.key === "z" ? view.zoomed : undefined} />
          ))}
        </div>
      </aside>
    </WorkbenchFrame>
  );
}
