import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { problemOf } from "../api/errors";
import { pageQuery } from "../api/queries";
import { linesQuery } from "../correcting/corrections";
import { correctPath } from "../correcting/paths";
import { titleOf } from "../format";
import { PageFooter } from "../pages/Credit";
import { pageCitation, useCitation } from "../pages/citation";
import { PageCaption, PageViewer, useView } from "../pages/PageViewer";
import { siteUrl } from "../paths";
import { editorAddress } from "../poems/editor/address";
import { OcrTag } from "../poems/marks";
import { pageQualityQuery } from "../poems/pageQuality";
import { Highlights } from "../search/Highlights";
import { KeyHelp, ShortcutButton, useShortcuts } from "../ui/keys";
import { PER_SCREEN } from "../ui/Pager";
import { useTitle } from "../ui/Shell";
import { Loading, QueryProblem } from "../ui/states";
import { PageNumbersDialog } from "./PageNumbers";

/** Shows one page of a book, for reading only. */
export function PageReader({ book, index }: { book: number; index: number }): VNode {
  const { route, query } = useLocation();
  const [help, setHelp] = useState(false);
  const found = useQuery({ ...pageQuery(book, index), placeholderData: keepPreviousData });
  const page = found.data;
  const error = problemOf(found);
  const view = useView(page, (by) => {
    if (page && index + by >= 0 && index + by < page.book.page_count)
      route(siteUrl(`books/${book}/pages/${index + by}`), true);
  });
  const allPages = siteUrl(`books/${book}?from=${index - (index % PER_SCREEN)}`);
  const showHelp = { key: "?", does: "Help", run: () => setHelp(true) };
  const lines = useQuery({
    ...linesQuery(page?.id ?? 0),
    enabled: page !== undefined,
    placeholderData: keepPreviousData,
  });
  const correct = lines.data?.can_correct && {
    key: "e",
    does: "Correct the text",
    run: () => route(correctPath(book, index)),
  };
  const qualities = useQuery(pageQualityQuery(book)).data;
  const correctPoems = lines.data?.can_correct && {
    key: "p",
    does: "Correct the poems",
    run: () => route(editorAddress(book, index)),
  };
  const [numbering, setNumbering] = useState(false);
  const showNumbers = { key: "n", does: "Page numbers", run: () => setNumbering(true) };
  const [cite, citing] = useCitation(page?.index === index ? pageCitation(page) : undefined);
  const shortcuts = [
    ...Object.values(view.keys),
    cite,
    showNumbers,
    ...(correct ? [correct] : []),
    ...(correctPoems ? [correctPoems] : []),
    showHelp,
    { key: "Escape", does: "Go back", run: () => (view.zoomed ? view.unzoom() : route(allPages)) },
  ];
  useShortcuts(shortcuts);
  useTitle(page ? titleOf(page.book) : "");
  return (
    <div class="workbench">
      <header class="workbench-bar wrapping">
        <a class="back-link" href={allPages}>
          ‹ All pages
        </a>
        {page ? <PageCaption page={page} /> : <span class="caption" />}
        <OcrTag quality={page && qualities?.[page.index]?.ocr_quality} />
        <ShortcutButton of={view.keys.zoom} pressed={view.zoomed} />
        <ShortcutButton of={view.keys.text} pressed={view.reading} />
        <ShortcutButton of={cite} />
        {correct && <ShortcutButton of={correct} />}
        {correctPoems && <ShortcutButton of={correctPoems} />}
        <ShortcutButton of={showHelp} />
      </header>
      <main class="workbench-body">
        {page && !error ? (
          <PageViewer page={page} view={view}>
            {query.q && !view.zoomed && <Highlights page={page} q={query.q} />}
          </PageViewer>
        ) : (
          <div class="viewer">{error ? <QueryProblem of={found} /> : <Loading />}</div>
        )}
      </main>
      <PageFooter page={page} />
      {citing}
      {numbering && page && <PageNumbersDialog book={page.book} page={page} onClose={() => setNumbering(false)} />}
      {help && <KeyHelp shortcuts={shortcuts} onClose={() => setHelp(false)} />}
    </div>
  );
}
