import { useQuery } from "@tanstack/preact-query";
import { useLocation } from "preact-iso";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSignedIn } from "../account/session";
import { api, call } from "../api/client";
import { messageOf, problemOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import type { Page } from "../api/types";
import { type PageLines, useCorrections } from "./corrections";
import { changedWords, type Cursor, type Doubt, doubtAt, doubtBeyond, doubtsIn, type Mending } from "./doubts";
import { undoVersion, VERSIONS } from "./HistoryDialog";
import { fieldOf, focusLine } from "./LineField";
import { correctPath } from "./paths";

export interface Correcting {
  /** Each line as it is on screen, saved or not. */
  texts: string[];
  doubts: Doubt[];
  cursor: Cursor;
  /** The doubtful word that the cursor is in. */
  doubt: Doubt | undefined;
  setCursor: (cursor: Cursor) => void;
  type: (line: number, text: string) => void;
  goToDoubt: (backwards: boolean) => void;
  takeSuggestion: () => void;
  /** The error that its user most likely wants to mend elsewhere. */
  likelyMending: () => Mending;
  undoMyLast: () => void;
}

const NOWHERE: Cursor = { line: -1, offset: 0 };

/** The state and the actions of the correcting screen, for one page. */
export function useCorrecting(page: Page, saved: PageLines, say: (message: string) => void): Correcting {
  const { route, query } = useLocation();
  const { username } = useSignedIn().user;
  const corrections = useCorrections();
  const params = { path: { page_id: page.id } };
  const words = useQuery({
    ...apiQuery("/api/pages/{page_id}/doubtful-words/", { params }),
    enabled: saved.can_correct,
  });
  const [cursor, setCursor] = useState(NOWHERE);
  const lastEdit = useRef<{ line: number; before: string }>(undefined);
  const isBusy = useRef(false);
  const texts = saved.lines.map(({ text }, line) => corrections.of(page.id, line)?.text ?? text);
  const doubts = doubtsIn(words.data ?? [], texts);
  const doubt = doubtAt(doubts, cursor);

  function select({ line, start, end }: Doubt): void {
    focusLine(line, start, end);
    setCursor({ line, offset: start });
  }

  // The address may ask for a line, or for the page's first or last doubtful word. It is followed once.
  const followed = useRef<string>(undefined);
  useLayoutEffect(() => {
    const asked = `${query.line}/${query.doubt}`;
    if (followed.current === asked || (query.doubt && !words.data)) return;
    followed.current = asked;
    const wanted = query.doubt && doubts.at(query.doubt === "last" ? -1 : 0);
    const interrupted = texts.findIndex((_, line) => corrections.of(page.id, line)?.finished === false);
    if (wanted) select(wanted);
    else if (interrupted >= 0) focusLine(interrupted);
    else if (query.line) focusLine(Number(query.line));
  });

  /** Does one thing at a time, so that a held key does not run through the book. */
  function ask(work: () => Promise<void>): void {
    if (isBusy.current) return;
    isBusy.current = true;
    work()
      .catch((error: unknown) => say(messageOf(error)))
      .finally(() => (isBusy.current = false));
  }

  async function goToOtherPage(backwards: boolean): Promise<void> {
    await corrections.finish(page.id);
    const where = { path: { book_id: page.book.id }, query: { index: page.index, backwards } };
    const { index } = await call(api.GET("/api/books/{book_id}/next-doubtful-page/", { params: where }));
    if (index === null) say(`There is no doubtful word ${backwards ? "before" : "after"} this in the book.`);
    else route(`${correctPath(page.book.id, index)}?doubt=${backwards ? "last" : "first"}`, true);
  }

  function goToDoubt(backwards: boolean): void {
    if (!words.data) return say(problemOf(words) || "The doubtful words are still being found.");
    const from = { line: cursor.line, offset: fieldOf(cursor.line)?.selectionStart ?? 0 };
    const next = doubtBeyond(doubts, from, backwards);
    if (next) select(next);
    else ask(() => goToOtherPage(backwards));
  }

  function type(line: number, text: string): void {
    if (lastEdit.current?.line !== line) lastEdit.current = { line, before: texts[line]! };
    corrections.type(page, saved, line, text);
  }

  function takeSuggestion(): void {
    if (!doubt?.suggestion) return say("There is no suggestion here.");
    const { line, start, end, suggestion } = doubt;
    const text = texts[line]!.slice(0, start) + suggestion + texts[line]!.slice(end);
    lastEdit.current = undefined;
    type(line, text);
    void corrections.finish(page.id, line);
    // The field gets its text now, since the cursor would jump to its end when it is drawn.
    fieldOf(line)!.value = text;
    focusLine(line, start + suggestion.length);
  }

  function likelyMending(): Mending {
    const field = fieldOf(cursor.line);
    const selected = field?.value.slice(field.selectionStart, field.selectionEnd);
    if (selected && selected !== doubt?.word) return { error: selected, replacement: selected };
    if (doubt) return { error: doubt.word, replacement: doubt.suggestion ?? doubt.word };
    const edit = lastEdit.current;
    return (edit && changedWords(edit.before, texts[edit.line] ?? "")) ?? { error: "", replacement: "" };
  }

  async function undoMyLast(): Promise<void> {
    await corrections.finish(page.id);
    const versions = await call(api.GET(VERSIONS, { params }));
    const mine = versions.find((each) => each.author === username && each.source === "correction" && !each.undone);
    if (!mine) return say("You have no correction to undo on this page.");
    await undoVersion(page.id, mine.number);
    say(`Your correction of line ${mine.changes.map(({ line }) => line + 1).join(", ")} was undone.`);
  }

  return {
    texts,
    doubts,
    cursor,
    doubt,
    setCursor,
    type,
    goToDoubt,
    takeSuggestion,
    likelyMending,
    undoMyLast: () => ask(undoMyLast),
  };
}
