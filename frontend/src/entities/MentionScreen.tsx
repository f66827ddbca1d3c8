import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { fetchPage, fetchProject } from "../api/fetching";
import { useResource } from "../api/hooks";
import type { Label, Page, Span, Words } from "../api/types";
import { titleOf } from "../format";
import { PageCaption, useView } from "../pages/PageStage";
import { at } from "../paths";
import { Editor } from "../spans/editor";
import { Panes } from "../spans/Panes";
import { same, Sheet } from "../spans/sheet";
import { wordsOf } from "../spans/words";
import { ShortcutButton, useShortcuts } from "../ui/keys";
import { useTitle } from "../ui/Shell";
import { Loading, Problem } from "../ui/states";
import { useChanges } from "../workbench/observable";

interface Place {
  project: number;
  book: number;
  index: number;
}

interface Tagged {
  page: Page;
  words: Words;
  labels: Label[];
  spans: Span[];
}

async function fetchTagged({ project, book, index }: Place): Promise<Tagged> {
  const page = await fetchPage(book, index);
  const params = { path: { project_id: project, page_id: page.id } };
  const [words, { labels }, found] = await Promise.all([
    wordsOf(page.id),
    fetchProject(project),
    call(api.GET("/api/projects/{project_id}/entities/pages/{page_id}/", { params })),
  ]);
  return { page, words, labels, spans: found.map((span) => ({ ...span, note: "", unsure: false })) };
}

function Shown({ place, page, words, labels, spans }: Tagged & { place: Place }): VNode {
  const { query, route } = useLocation();
  const [editor] = useState(() => {
    const made = new Editor(new Sheet(page.text, words), spans);
    const sought = made.sheet.inUnits({ start: Number(query.start), end: Number(query.end) });
    made.activate(made.marks.find((mark) => same(mark, sought)));
    return made;
  });
  useChanges(editor);
  useTitle(titleOf(page.book));
  const view = useView(page, () => undefined);
  function turn(by: number): void {
    if (page.index + by >= 0 && page.index + by < page.book.page_count)
      route(at(`projects/${place.project}/mentions/${place.book}/${page.index + by}`), true);
  }
  const goBack = (): void => (history.length > 1 ? history.back() : route(at(`projects/${place.project}/names`)));
  const back = { key: "Escape", does: "Names", run: goBack };
  const keys = [
    { key: "PageUp", does: "Before", run: () => turn(-1) },
    { key: "PageDown", does: "After", run: () => turn(1) },
    view.keys.zoom,
  ];
  useShortcuts([back, ...keys]);
  return (
    <div class="bench">
      <header class="bench-bar">
        <ShortcutButton of={back} />
        <PageCaption page={page} />
        <span class="tag">tagged by a model</span>
        {keys.map((each) => (
          <ShortcutButton key={each.key} of={each} pressed={each.key === "z" ? view.zoomed : undefined} />
        ))}
      </header>
      <main class="bench-body">
        <div class="span-panes read-only">
          <Panes page={page} words={words} editor={editor} labels={labels} zoomed={view.zoomed} />
        </div>
      </main>
    </div>
  );
}

/** A page with all that the project's model found on it. */
export function MentionScreen(place: Place): VNode {
  const { data, error, reload } = useResource(() => fetchTagged(place), `${place.book}/${place.index}`);
  if (data) return <Shown key={data.page.id} place={place} {...data} />;
  return (
    <main class="bench">
      <div class="stage">{error ? <Problem message={error} retry={reload} /> : <Loading />}</div>
    </main>
  );
}
