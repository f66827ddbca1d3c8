import { useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call } from "../../../api/client";
import { ApiError, problemOf } from "../../../api/errors";
import { fetchPage, fetchProject } from "../../../api/fetching";
import { ONLY_WHEN_ASKED } from "../../../api/queryClient";
import type { Label, Page, Schemas, Words } from "../../../api/types";
import { titleOf } from "../../../format";
import { PageFooter } from "../../../pages/Credit";
import { PageCaption, useView } from "../../../pages/PageViewer";
import { siteUrl } from "../../../paths";
import { HiddenAnswers } from "../../../ui/HiddenAnswers";
import { ShortcutButton, useShortcuts } from "../../../ui/keys";
import { useTitle } from "../../../ui/Shell";
import { Loading, QueryProblem } from "../../../ui/states";
import { PageText, same } from "../editor/pageText";
import { Panes } from "../editor/Panes";
import { SpanEditor } from "../editor/spanEditor";
import { wordsOf } from "../../../pages/words";
import { SOURCE_NAMES } from "./wording";

type PageMention = Schemas["PageMention"];

interface PagePlace {
  project: number;
  book: number;
  index: number;
}

interface Tagged {
  page: Page;
  words: Words;
  labels: Label[];
  /** Null if they are hidden, since the viewer may still answer the page. */
  mentions: PageMention[] | null;
}

async function fetchMentions(project_id: number, page_id: number, blind: boolean): Promise<PageMention[] | null> {
  const params = { path: { project_id, page_id }, query: { blind } };
  try {
    return await call(api.GET("/api/projects/{project_id}/names/pages/{page_id}/", { params }));
  } catch (error) {
    if (error instanceof ApiError && error.status === 409) return null;
    throw error;
  }
}

async function fetchTagged({ project, book, index }: PagePlace, blind: boolean): Promise<Tagged> {
  const page = await fetchPage(book, index);
  const [words, { labels }, mentions] = await Promise.all([
    wordsOf(page),
    fetchProject(project),
    fetchMentions(project, page.id, blind),
  ]);
  return { page, words, labels, mentions };
}

function Shown({
  place,
  page,
  words,
  labels,
  mentions,
  onShow,
}: Tagged & { place: PagePlace; onShow: () => void }): VNode {
  const { query, route } = useLocation();
  const [editor] = useState(() => {
    const spans = (mentions ?? []).map(({ start, end, label }) => ({
      start,
      end,
      label,
      note: "",
      unsure: false,
      text_changed: false,
    }));
    const made = new SpanEditor(new PageText(page.text, words), spans);
    const sought = made.pageText.inUnits({ start: Number(query.start), end: Number(query.end) });
    made.activate(made.marks.value.find((mark) => same(mark, sought)));
    return made;
  });

  useTitle(titleOf(page.book));
  const view = useView(page, () => undefined);
  function turn(by: number): void {
    if (page.index + by >= 0 && page.index + by < page.book.page_count)
      route(siteUrl(`projects/${place.project}/mentions/${place.book}/${page.index + by}`), true);
  }
  const goBack = (): void => (history.length > 1 ? history.back() : route(siteUrl(`projects/${place.project}/names`)));
  const back = { key: "Escape", does: "Names", run: goBack };
  const keys = [
    { key: "PageUp", does: "Before", run: () => turn(-1) },
    { key: "PageDown", does: "After", run: () => turn(1) },
    view.keys.zoom,
  ];
  useShortcuts([back, ...keys]);
  return (
    <div class="workbench">
      <header class="workbench-bar">
        <ShortcutButton of={back} />
        <PageCaption page={page} />
        {mentions?.[0] && <span class="tag">from {SOURCE_NAMES[mentions[0].source]}</span>}
        {keys.map((each) => (
          <ShortcutButton key={each.key} of={each} pressed={each.key === "z" ? view.zoomed : undefined} />
        ))}
      </header>
      <main class="workbench-body">
        <div class="stacked-panes">
          <HiddenAnswers count={mentions ? 0 : 1} onShow={onShow} />
          <div class="span-panes read-only">
            <Panes page={page} words={words} editor={editor} labels={labels} zoomed={view.zoomed} />
          </div>
        </div>
      </main>
      <PageFooter page={page} />
    </div>
  );
}

/** A page with all the mentions that the index has on it. */
export function MentionScreen({ project, parts }: { project: number; parts: string[] }): VNode {
  const place = { project, book: Number(parts[0]), index: Number(parts[1]) };
  const here = `${place.book}/${place.index}`;
  const [askedFor, setAskedFor] = useState("");
  const blind = askedFor !== here;
  const tagged = useQuery({
    queryKey: ["tagged page", place.project, here, blind],
    queryFn: () => fetchTagged(place, blind),
    meta: ONLY_WHEN_ASKED,
  });
  const { data } = tagged;
  if (data) return <Shown key={data.page.id} place={place} {...data} onShow={() => setAskedFor(here)} />;
  return (
    <main class="workbench">
      <div class="viewer">{problemOf(tagged) ? <QueryProblem of={tagged} /> : <Loading />}</div>
    </main>
  );
}
