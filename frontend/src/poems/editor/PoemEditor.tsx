import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { apiQuery } from "../../api/queries";
import type { Schemas } from "../../api/types";
import { type Doubt, doubtsIn } from "../../correcting/doubts";
import { LineEditor } from "../../correcting/LineEditor";
import { correctPath } from "../../correcting/paths";
import { count, titleOf } from "../../format";
import { PageFooter } from "../../pages/Credit";
import { PageCaption } from "../../pages/PageViewer";
import { useWords } from "../../pages/words";
import { siteUrl } from "../../paths";
import { type Line, linesOf } from "../../roles/lines";
import { RoleButtons, RoleEditor } from "../../roles/RoleEditor";
import { isVerse, withRole } from "../../roles/roles";
import { ROLE_EDITING_HELP, type RoleEditing, useRoleEditing } from "../../roles/useRoleEditing";
import { dropFocus } from "../../ui/focus";
import { KeyHelp, type Shortcut, ShortcutButton, useShortcuts } from "../../ui/keys";
import { Shell, useTitle } from "../../ui/Shell";
import { Loading, Problem } from "../../ui/states";
import { Toast, useMessage } from "../../ui/Toast";
import { useWindowEvent } from "../../ui/windowEvents";
import { OcrTag } from "../marks";
import { poemAddress } from "../PoemCards";
import { editorAddress } from "./address";
import { AuthorDialog, HistoryDialog, TitleDialog } from "./dialogs";
import { type EditorQuery, type EditorState, PoemEditing } from "./editing";
import { PoemPanel } from "./PoemPanel";

const NO_BOXES = { boxes: [], line_starts: [] };
const HELP =
  `${ROLE_EDITING_HELP} Shift B sets the author of the following poems too. The poem stays the same while you turn ` +
  "pages, so that its end can be moved to another page. Enter marks it as checked and opens the next. Every change is saved at once.";

type Open = "title" | "author" | "authors" | "history" | "help" | "text";

interface Tools {
  editing: PoemEditing;
  state: EditorState;
  selection: RoleEditing;
  doubts: Doubt[];
  open: (what: Open) => void;
  say: (message: string) => void;
}

function poemKeys({ editing, state: { poem }, selection, open, say }: Tools): Shortcut[] {
  const line = selection.current?.number;
  const chosen = selection.selected.map(({ number }) => number);
  const startPoem = (lines: number[], follow: boolean): Promise<boolean> =>
    editing.giveRoles(withRole(selection.roles, lines, "poem-start"), lines, { follow });
  async function check(): Promise<void> {
    const isChecked = poem?.checked_by && !poem.changed_since_check;
    if (!(await (isChecked ? editing.go("unchecked") : editing.change({ action: "check" })))) return;
    const { checked_in_book, poems_in_book } = editing.state.value!;
    if (checked_in_book === poems_in_book) say("Every poem of this book is checked.");
  }
  function split(): unknown {
    if (line === undefined || !isVerse(selection.roles[line])) return say("Choose the first line of the second poem.");
    return startPoem([line], false);
  }
  const onPoem: Shortcut[] = [
    { key: "Enter", does: "Checked", run: check },
    { key: "x", does: "Not a poem", run: () => editing.change({ action: "not-a-poem" }) },
    { key: "s", does: "Split here", run: split },
    { key: "j", does: "Join next", run: () => editing.change({ action: "join" }) },
    { key: "[", does: "Start here", run: () => editing.change({ action: "move-start", line }) },
    { key: "]", does: "End here", run: () => editing.change({ action: "move-end", line }) },
    { key: "i", does: "Type title", run: () => open("title") },
    { key: "b", does: "Type author", run: (withShift) => open(withShift ? "authors" : "author") },
  ];
  const uncheck = (): unknown => (poem?.checked_by ? editing.change({ action: "uncheck" }) : say("It is not checked."));
  return [
    ...onPoem.map((key) => (poem ? key : { ...key, run: () => say("No poem is open. Press G for the next.") })),
    { key: "m", does: "Add a poem", run: () => startPoem(chosen, true) },
    { key: "e", does: "Correct line", run: () => line !== undefined && open("text") },
    { key: "c", does: "Uncheck", run: uncheck },
  ];
}

function movingKeys({ editing, state, selection, doubts, say }: Tools): Shortcut[] {
  const { index, book } = state.page;
  const turn = (by: number): unknown => index + by >= 0 && index + by < book.page_count && editing.turnTo(index + by);
  async function go(to: NonNullable<EditorQuery["go"]>, ifNone: string): Promise<void> {
    if ((await editing.go(to)) && editing.state.value?.poem?.stamp === state.poem?.stamp) say(ifNone);
  }
  function toDoubtfulWord(): unknown {
    const isText = (line: number): boolean => selection.roles[line] !== "running-head";
    const next = doubts.find(({ line }) => line > (selection.current?.number ?? -1) && isText(line));
    if (next) return selection.select(next.line);
    return state.poem && index < state.poem.last.page ? turn(1) : say("There is no doubtful word further down.");
  }
  return [
    { key: ",", does: "Poem before", run: () => go("previous", "There is no earlier poem.") },
    { key: ".", does: "Poem after", run: () => go("next", "There is no later poem.") },
    { key: "g", does: "Next to check", run: () => go("unchecked", "No other poem of this book is unchecked.") },
    { key: "ArrowLeft", does: "Page before", run: () => turn(-1) },
    { key: "ArrowRight", does: "Page after", run: () => turn(1) },
    { key: "d", does: "Next doubt", run: toDoubtfulWord },
  ];
}

/** Marks the lines of the poem being edited, and says where it starts and ends. */
function LineMark({ state: { poem, page }, line }: { state: EditorState; line: Line }): VNode | null {
  if (!poem) return null;
  const order = (end: Schemas["LinePlace"]): number => page.index - end.page || line.number - end.line;
  if (order(poem.first) < 0 || order(poem.last) > 0) return null;
  const ends = [order(poem.first) === 0 && "first", order(poem.last) === 0 && "last"].filter(Boolean);
  return <span class="in-poem">{ends.length > 0 && `${ends.join(" and ")} line`}</span>;
}

function DoubtfulWords({ doubts, line }: { doubts: Doubt[]; line: Line }): VNode | null {
  const words = doubts.filter((doubt) => doubt.line === line.number).map(({ word }) => word);
  if (!words.length) return null;
  return (
    <span class="tag queued" title={`The OCR may have misread: ${words.join(", ")}`}>
      {words[0]!.slice(0, 14)}?
    </span>
  );
}

function Editor({ editing, state }: { editing: PoemEditing; state: EditorState }): VNode {
  const { page, poem } = state;
  const { route } = useLocation();
  const [opened, open] = useState<Open>();
  const [zoomed, setZoomed] = useState(false);
  const [message, say] = useMessage();
  const { words } = useWords(page);
  const lines = useMemo(() => linesOf(page.text, words ?? NO_BOXES), [page.text, words]);
  const doubtful = useQuery(
    apiQuery("/api/pages/{page_id}/doubtful-words/", {
      params: { path: { page_id: page.id } },
      dependsOn: page.text_version,
    }),
  );
  const doubts = doubtsIn(doubtful.data ?? [], page.text.split("\n"));
  const cursor = editing.cursor.value;
  const selection = useRoleEditing({
    lines,
    roles: editing.roles.value,
    onChange: (roles, changed) => void editing.giveRoles(roles, changed),
    enabled: !opened,
  });
  useLayoutEffect(() => {
    selection.select(cursor.line);
    const list = document.querySelector(".role-lines");
    const first = list?.querySelector(`[data-line="${cursor.line}"]`) ?? list?.firstElementChild;
    first?.scrollIntoView({ block: "start" });
    // eslint-disable-next-line react-hooks/exhaustive-deps -- only a new cursor moves the selection
  }, [cursor]);

  const address = editorAddress(page.book.id, poem?.first.page ?? page.index, poem?.first.line, page.index);
  useEffect(() => route(address, true), [address, route]);
  useTitle(`Correcting ${titleOf(page.book)}`);
  useWindowEvent("focus", () => opened || editing.waiting.value > 0 || void editing.reload());
  const isWaiting = editing.waiting.value > 0;
  useEffect(() => {
    const warn = (event: Event): void => event.preventDefault();
    if (isWaiting) addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [isWaiting]);

  async function undo(correction?: Schemas["CorrectionInfo"]): Promise<void> {
    open(undefined);
    const undone = await editing.undo(correction);
    if (undone) say(`Undone: ${undone}`);
  }
  const close = (): void => open(undefined);
  function closeText(): void {
    close();
    void editing.reload();
  }
  const back = poem ? poemAddress(page.book.id, poem.number) : siteUrl(`books/${page.book.id}/pages/${page.index}`);
  const tools = { editing, state, selection, doubts, open, say };
  const buttons = [...poemKeys(tools), { key: "u", does: "Undo", run: () => undo() }, ...movingKeys(tools)];
  const inBar = [
    { key: "z", does: "Zoom", run: () => setZoomed(!zoomed) },
    { key: "h", does: "Changes", run: () => open("history") },
    { key: "?", does: "Help", run: () => open("help") },
  ];
  const shortcuts = [
    ...buttons,
    { key: "Space", does: "Next role", run: () => selection.jump(1) },
    { key: "Shift+Space", does: "Role before", run: () => selection.jump(-1) },
    ...selection.keys,
    ...inBar,
    { key: "Escape", does: "Go back", run: () => (zoomed ? setZoomed(false) : route(back)) },
  ];
  useShortcuts(opened ? [] : shortcuts);

  return (
    <div class="workbench poem-editor">
      <header class="workbench-bar" onMouseDown={dropFocus}>
        <a class="back-link" href={back}>
          ‹ {poem ? "The poem" : "The page"}
        </a>
        <PageCaption page={page} />
        <OcrTag quality={state.ocr_quality} />
        <span class="done-count">
          {count(state.checked_in_book)} of {count(state.poems_in_book)} checked
        </span>
        <span class="unsent muted" role="status">
          {isWaiting ? "Working…" : !editing.problem.value && "Saved"}
        </span>
        {inBar.map((key) => (
          <ShortcutButton key={key.key} of={key} pressed={key.key === "z" ? zoomed : undefined} />
        ))}
      </header>
      <main class="workbench-body" data-ready={!isWaiting}>
        <RoleEditor
          page={page}
          editing={selection}
          zoomed={zoomed}
          remark={(line) => (
            <>
              <DoubtfulWords doubts={doubts} line={line} />
              <LineMark state={state} line={line} />
            </>
          )}
        >
          <Problem message={editing.problem.value} />
          <p class="row spread page-roles-by">
            <small>
              {state.roles_by ? `Roles given or confirmed by ${state.roles_by}` : "Roles as the finder gave them"}
            </small>
            <a href={correctPath(page.book.id, page.index, selection.current?.number)}>Correct the text</a>
          </p>
          {opened === "text" && selection.current && (
            <LineEditor page={page} line={selection.current.number} onClose={closeText} />
          )}
        </RoleEditor>
        <aside class="side-panel" aria-label="The poem and its tools">
          <PoemPanel state={state} />
          <div class="tools" onMouseDown={dropFocus}>
            {buttons.map((key) => (
              <ShortcutButton key={key.key} of={key} />
            ))}
          </div>
          <div onMouseDown={dropFocus}>
            <RoleButtons editing={selection} />
          </div>
        </aside>
      </main>
      <PageFooter page={page} />
      <Toast message={message} />
      {opened === "title" && poem && <TitleDialog editing={editing} poem={poem} onClose={close} />}
      {(opened === "author" || opened === "authors") && poem && (
        <AuthorDialog
          editing={editing}
          poem={poem}
          poemsAfter={state.poems_in_book - poem.number}
          withFollowing={opened === "authors"}
          onClose={close}
        />
      )}
      {opened === "history" && (
        <HistoryDialog corrections={state.corrections} onUndo={(each) => void undo(each)} onClose={close} />
      )}
      {opened === "help" && <KeyHelp shortcuts={shortcuts} hint={HELP} onClose={close} />}
    </div>
  );
}

export function PoemEditor({ book }: { book: number }): VNode {
  const { query } = useLocation();
  const [editing] = useState(() => new PoemEditing(book));
  // The address follows the editor from then on, so it is read only once.
  const [start] = useState(() => ({
    page: Number(query.page) || 0,
    line: Number(query.line) || 0,
    show: query.show ? Number(query.show) : undefined,
    go: query.go === "unchecked" ? ("unchecked" as const) : undefined,
  }));
  useEffect(() => void editing.open(start), [editing, start]);
  const state = editing.state.value;
  if (state) return <Editor editing={editing} state={state} />;
  return (
    <Shell title="Correcting poems">
      <Problem message={editing.problem.value} retry={() => void editing.open(start)} />
      {!editing.problem.value && <Loading />}
    </Shell>
  );
}
