import { useMutation, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { messageOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import type { Poem } from "../api/types";
import { correctPath } from "../correcting/paths";
import { count, plural, titleOf, when } from "../format";
import { poemCitation, useCitation } from "../pages/citation";
import { MarkedPage } from "../pages/MarkedPage";
import { pagesOf } from "../pages/places";
import { siteUrl } from "../paths";
import { KeyHelp, ShortcutButton, useShortcuts } from "../ui/keys";
import { Shell } from "../ui/Shell";
import { Loaded, Problem } from "../ui/states";
import { OtherPrintings, workOfPoem } from "../works/OtherPrintings";
import { editorAddress } from "./editor/address";
import { Author, CheckTag, OcrTag } from "./marks";
import { neighbourOf } from "./neighbours";
import { Verse } from "./Verse";

const CORRECTED = { lines: "Lines corrected", title: "Title set", author: "Author set" };

function PoemView({ poem }: { poem: Poem }): VNode {
  const { route, query } = useLocation();
  const { at: place, searched, ...urlParams } = query;
  const noun = searched && place !== undefined ? "Result" : "Poem";
  const stepping = useMutation({ mutationFn: (work: () => Promise<void>) => work() });
  const [help, setHelp] = useState(false);
  const { book, number, title } = poem.summary;
  async function step(by: number): Promise<void> {
    const address = await neighbourOf(poem, query, by);
    if (address) route(address, true);
  }
  const [wholePages, setWholePages] = useState(false);
  const firstPage = poem.pages[0]!.page.index;
  const [cite, citing] = useCitation(poemCitation(poem));
  const keys = [
    { key: "p", does: "Correct the poem", run: () => route(editorAddress(book.id, firstPage, poem.first_line)) },
    { key: "e", does: "Correct the text", run: () => route(correctPath(book.id, firstPage, poem.first_line)) },
    { key: "o", does: "Its work", run: () => route(workOfPoem(poem.summary.work, poem.id)) },
    { key: "w", does: "Whole pages", run: () => setWholePages(!wholePages) },
    { key: "ArrowLeft", does: `${noun} before`, run: () => stepping.mutate(() => step(-1)) },
    { key: "ArrowRight", does: `${noun} after`, run: () => stepping.mutate(() => step(1)) },
  ];
  useShortcuts([...keys, cite, { key: "?", does: "Help", run: () => setHelp(true) }]);
  const details = [
    book.creator,
    book.title.includes(String(book.year)) ? "" : book.year,
    pagesOf(poem.summary),
    `poem ${count(number)} of ${count(poem.poems_in_book)}`,
  ];
  return (
    <>
      <header class="heading">
        <div>
          <a
            class="back-link"
            href={siteUrl(
              `collections/${book.collection}/${searched ? "search" : "poems"}?${new URLSearchParams(urlParams)}`,
            )}
          >
            ‹ {searched ? "Search results" : "Poems found"}
          </a>
          <h1 dir="auto">{title || poem.text.split("\n")[0]}</h1>
          <p class="row">
            <Author of={poem.summary} />
            <CheckTag of={poem.summary} />
            <OcrTag quality={poem.summary.ocr_quality} />
            <ShortcutButton of={cite} />
          </p>
          <p class="muted">
            <a href={siteUrl(`books/${book.id}`)}>
              <cite dir="auto">{titleOf(book)}</cite>
            </a>{" "}
            · {details.filter(Boolean).join(" · ")}
          </p>
        </div>
        <div class="row">
          <a class="button" href={siteUrl(`collections/${book.collection}/search?like=${poem.id}`)}>
            More like this
          </a>
          {keys.map((shortcut) => (
            <ShortcutButton key={shortcut.key} of={shortcut} pressed={shortcut.key === "w" ? wholePages : undefined} />
          ))}
        </div>
      </header>
      <Problem message={messageOf(stepping.error)} />
      <div class="columns poem">
        <div class="stack">
          {poem.pages.map(({ page, boxes, title_boxes, asked_boxes }) => (
            <MarkedPage
              key={page.id}
              page={page}
              marks={{ title: title_boxes, verse: boxes, asked: asked_boxes }}
              showing={wholePages ? undefined : [...boxes, ...title_boxes]}
              about={`${plural(boxes.length, "line")} of the poem`}
            />
          ))}
        </div>
        <div class="stack poem-text">
          <section class="card" aria-label="Text">
            <Verse text={poem.text} />
            <small>
              Found by {poem.model}.
              {poem.corrections.map(({ by, what, at }) => ` ${CORRECTED[what]} by ${by}, ${when(at)}.`)}
            </small>
          </section>
          <OtherPrintings work={poem.summary.work} poem={poem.id} />
        </div>
      </div>
      {citing}
      {help && (
        <KeyHelp
          shortcuts={[...keys, cite]}
          hint="Click a page to see it at full size."
          onClose={() => setHelp(false)}
        />
      )}
    </>
  );
}

export function PoemScreen({ book, number }: { book: number; number: number }): VNode {
  const params = { path: { book_id: book, number }, query: { q: useLocation().query.q } };
  const found = useQuery(apiQuery("/api/books/{book_id}/poems/{number}/", { params }));
  return (
    <Shell title={found.data?.summary.title || "Poem"}>
      <Loaded from={found}>{(poem) => <PoemView poem={poem} />}</Loaded>
    </Shell>
  );
}
