import { useQuery } from "@tanstack/preact-query";
import type { ComponentChildren, VNode } from "preact";
import { useLocation } from "preact-iso";
import { useEffect, useState } from "preact/hooks";
import { problemOf } from "../api/errors";
import { pageQuery } from "../api/queries";
import { refresh } from "../api/queryClient";
import type { Page } from "../api/types";
import { plural, titleOf } from "../format";
import { PageFooter } from "../pages/Credit";
import { PageCaption, PageViewer, useView } from "../pages/PageViewer";
import { siteUrl } from "../paths";
import { dropFocus } from "../ui/focus";
import { KeyHelp, type Shortcut, ShortcutButton, useShortcuts } from "../ui/keys";
import { useTitle } from "../ui/Shell";
import { Loading, QueryProblem } from "../ui/states";
import { Toast, useMessage } from "../ui/Toast";
import { useWindowEvent } from "../ui/windowEvents";
import { linesQuery, type PageLines, useCorrections } from "./corrections";
import { type Doubt, type Mending, whyDoubted } from "./doubts";
import { HistoryDialog } from "./HistoryDialog";
import { focusLine, LineField, neighbourOf } from "./LineField";
import { MendDialog } from "./MendDialog";
import { correctPath } from "./paths";
import { Refused, SaveState } from "./SaveState";
import { columnOf, ScanLine } from "./ScanLine";
import { TypingKeys } from "./TypingKeys";
import { type Correcting, useCorrecting } from "./useCorrecting";

const TYPING_KEYS: [string, string][] = [
  ["Enter", "Save, next line"],
  ["Tab", "Next doubtful word"],
  ["Shift Tab", "The one before"],
  ["Ctrl Enter", "Take the suggestion"],
  ["F2", "Mend through the book"],
  ["Esc", "Stop typing"],
];

interface Props {
  page: Page;
  saved: PageLines;
}

const readerPath = (book: number, index: number): string => siteUrl(`books/${book}/pages/${index}`);

function withDoubtsMarked(text: string, doubts: Doubt[]): ComponentChildren {
  const pieces = doubts.flatMap(({ start, end }, at) => [
    text.slice(doubts[at - 1]?.end ?? 0, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ]);
  return [...pieces, text.slice(doubts.at(-1)?.end ?? 0)];
}

function DoubtNote({ doubt, onTake }: { doubt: Doubt; onTake: () => void }): VNode {
  return (
    <small class="doubt-note" role="status">
      <span>
        “<bdi>{doubt.word}</bdi>”: {whyDoubted(doubt)}
      </span>
      {doubt.suggestion && (
        <button class="shortcut-button" tabIndex={-1} onMouseDown={(event) => event.preventDefault()} onClick={onTake}>
          <kbd>Ctrl Enter</kbd> Change to <b dir="auto">{doubt.suggestion}</b>
        </button>
      )}
    </small>
  );
}

function Lines(props: Props & { correcting: Correcting; onKeyDown: (event: KeyboardEvent) => void }): VNode {
  const { page, saved, correcting } = props;
  const { texts, doubts, doubt, setCursor } = correcting;
  const corrections = useCorrections();
  const column = columnOf(saved.lines.map(({ box }) => box));
  const gone = corrections.all().filter((each) => each.page.id === page.id && each.line >= texts.length);
  return (
    <div class="lines-pane" data-page={page.id}>
      {!page.has_scan && <p class="muted">This page has no scan, so there is only its text.</p>}
      {!page.text.trim() && <p class="muted">No text was recognised on this page.</p>}
      {saved.lines.map(({ text, ocr, box }, line) => {
        const correction = corrections.of(page.id, line);
        const ownDoubts = doubts.filter((each) => each.line === line);
        return (
          <div key={line} class="line-row" data-number={line + 1} data-corrected={text !== ocr}>
            {page.has_scan && <ScanLine picture={page} box={box} column={column} />}
            <LineField
              line={line}
              text={texts[line]!}
              marked={withDoubtsMarked(texts[line]!, ownDoubts)}
              readOnly={!saved.can_correct}
              onInput={(typed) => correcting.type(line, typed)}
              onFocus={() => setCursor({ line, offset: -1 })}
              onSelect={(offset) => setCursor({ line, offset })}
              onBlur={() => void corrections.finish(page.id, line)}
              onKeyDown={props.onKeyDown}
            />
            {doubt?.line === line && <DoubtNote doubt={doubt} onTake={correcting.takeSuggestion} />}
            {correction?.refusal && <Refused correction={correction} saved={saved} />}
          </div>
        );
      })}
      {gone.map((correction) => (
        <Refused key={correction.line} correction={correction} saved={saved} />
      ))}
    </div>
  );
}

function PageCorrection({ page, saved }: Props): VNode {
  const { route } = useLocation();
  const corrections = useCorrections();
  const [message, say] = useMessage();
  const [dialog, setDialog] = useState<"history" | "help" | Mending>();
  const [showsPage, setShowsPage] = useState(false);
  const correcting = useCorrecting(page, saved, say);
  const view = useView(page, turn);
  const close = (): void => setDialog(undefined);
  useWindowEvent("focus", refresh); // another tab may have changed the page
  useEffect(() => () => void corrections.finish(page.id), [corrections, page.id]);

  function turn(by: number): void {
    const index = page.index + by;
    if (index >= 0 && index < page.book.page_count) route(correctPath(page.book.id, index), true);
  }
  function startTyping(): void {
    focusLine(correcting.cursor.line < 0 ? (neighbourOf(-1, 1) ?? 0) : correcting.cursor.line);
  }
  async function openMending(): Promise<void> {
    const mending = correcting.likelyMending();
    await corrections.finish(page.id);
    setDialog(mending);
  }
  function goBack(): void {
    if (view.zoomed) view.unzoom();
    else if (showsPage) setShowsPage(false);
    else route(readerPath(page.book.id, page.index));
  }
  function onKeyWhileTyping(event: KeyboardEvent): void {
    if (event.key === "PageUp" || event.key === "PageDown") turn(event.key === "PageUp" ? -1 : 1);
    else if (!saved.can_correct) return;
    else if (event.key === "Tab") correcting.goToDoubt(event.shiftKey);
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) correcting.takeSuggestion();
    else if (event.key === "F2") void openMending();
    else return;
    event.preventDefault();
  }

  const editing: Shortcut[] = [
    { key: "Enter", does: "Start typing", run: startTyping },
    { key: "n", does: "Next doubtful word", run: () => correcting.goToDoubt(false) },
    { key: "p", does: "The one before", run: () => correcting.goToDoubt(true) },
    { key: "m", does: "Mend through the book", run: openMending },
    { key: "u", does: "Undo", run: correcting.undoMyLast },
    { key: "h", does: "History", run: () => setDialog("history") },
  ];
  const shortcuts: Shortcut[] = [
    ...(saved.can_correct ? editing : []),
    { key: "x", does: "Whole page", run: () => setShowsPage(!showsPage) },
    ...(showsPage ? [view.keys.zoom] : []),
    view.keys.previous,
    view.keys.next,
    { key: "?", does: "Help", run: () => setDialog("help") },
    { key: "Escape", does: "Go back", run: goBack },
  ];
  useShortcuts(shortcuts);

  return (
    <>
      <main class="workbench-body">
        {showsPage && <PageViewer page={page} view={view} />}
        <Lines page={page} saved={saved} correcting={correcting} onKeyDown={onKeyWhileTyping} />
        <aside class="side-panel" aria-label="Tools" onMouseDown={dropFocus}>
          {saved.can_correct ? (
            <>
              <p class="last">{plural(correcting.doubts.length, "doubtful word")} on this page</p>
              <TypingKeys keys={TYPING_KEYS} />
            </>
          ) : (
            <p class="notice warning">Only a project’s admins and researchers can correct its books.</p>
          )}
          <section class="key-section">
            <h2>Otherwise</h2>
            {shortcuts.map((each) => (
              <ShortcutButton key={each.key} of={each} pressed={each.key === "x" ? showsPage : undefined} />
            ))}
          </section>
        </aside>
      </main>
      <Toast message={message} />
      {dialog === "history" && <HistoryDialog page={page.id} onClose={close} />}
      {dialog === "help" && (
        <KeyHelp
          shortcuts={shortcuts}
          hint="A line is saved when you leave it. PgUp and PgDn turn the page while you type."
          onClose={close}
        >
          <TypingKeys keys={TYPING_KEYS} />
        </KeyHelp>
      )}
      {typeof dialog === "object" && <MendDialog book={page.book} start={dialog} onClose={close} />}
    </>
  );
}

function WithLines({ page }: { page: Page }): VNode {
  const found = useQuery(linesQuery(page.id));
  if (found.data) return <PageCorrection page={page} saved={found.data} />;
  return <main class="viewer">{problemOf(found) ? <QueryProblem of={found} /> : <Loading />}</main>;
}

/** A page's lines, each under its part of the scan, for correcting. */
export function CorrectionScreen({ book, index }: { book: number; index: number }): VNode {
  const found = useQuery(pageQuery(book, index));
  const page = found.data;
  useTitle(page ? `Correct ${titleOf(page.book)}` : "");
  return (
    <div class="workbench">
      <header class="workbench-bar">
        <a class="back-link" href={readerPath(book, index)}>
          ‹ The page
        </a>
        {page ? <PageCaption page={page} /> : <span class="caption" />}
        {page && <SaveState page={page.id} />}
      </header>
      {page ? (
        <WithLines key={page.id} page={page} />
      ) : (
        <main class="viewer">{problemOf(found) ? <QueryProblem of={found} /> : <Loading />}</main>
      )}
      <PageFooter page={page} />
    </div>
  );
}
