import { useMutation, useQuery } from "@tanstack/preact-query";
import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { messageOf } from "../api/errors";
import { apiQuery } from "../api/queries";
import type { Poem } from "../api/types";
import { count, plural, titleOf } from "../format";
import { MarkedPage } from "../pages/MarkedPage";
import { at } from "../paths";
import { KeyHelp, ShortcutButton, useShortcuts } from "../ui/keys";
import { Shell } from "../ui/Shell";
import { Loaded, Problem } from "../ui/states";
import { leavesOf, PoemCards } from "./PoemCards";
import { neighbourOf } from "./stepping";
import { Verse } from "./Verse";

function Shown({ poem }: { poem: Poem }): VNode {
  const { route, query } = useLocation();
  const { at: place, searched, ...asked } = query;
  const noun = searched && place !== undefined ? "Result" : "Poem";
  const stepping = useMutation({ mutationFn: (work: () => Promise<void>) => work() });
  const [help, setHelp] = useState(false);
  const { book, number, title } = poem.summary;
  async function step(by: number): Promise<void> {
    const address = await neighbourOf(poem, query, by);
    if (address) route(address, true);
  }
  const [whole, setWhole] = useState(false);
  const keys = [
    { key: "w", does: "Whole pages", run: () => setWhole(!whole) },
    { key: "ArrowLeft", does: `${noun} before`, run: () => stepping.mutate(() => step(-1)) },
    { key: "ArrowRight", does: `${noun} after`, run: () => stepping.mutate(() => step(1)) },
  ];
  useShortcuts([...keys, { key: "?", does: "Help", run: () => setHelp(true) }]);
  const about = [
    book.creator,
    book.title.includes(String(book.year)) ? "" : book.year,
    leavesOf(poem.summary),
    `poem ${count(number)} of ${count(poem.poems_in_book)}`,
  ];
  return (
    <>
      <header class="heading">
        <div>
          <a
            class="up"
            href={at(`collections/${book.collection}/${searched ? "search" : "poems"}?${new URLSearchParams(asked)}`)}
          >
            ‹ {searched ? "Search results" : "Poems found"}
          </a>
          <h1 dir="auto">{title || poem.text.split("\n")[0]}</h1>
          <p class="muted">
            <a href={at(`books/${book.id}`)}>
              <cite dir="auto">{titleOf(book)}</cite>
            </a>{" "}
            · {about.filter(Boolean).join(" · ")}
          </p>
        </div>
        <div class="row">
          <a class="button" href={at(`collections/${book.collection}/search?like=${poem.id}`)}>
            More like this
          </a>
          {keys.map((shortcut) => (
            <ShortcutButton key={shortcut.key} of={shortcut} pressed={shortcut.key === "w" ? whole : undefined} />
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
              showing={whole ? undefined : [...boxes, ...title_boxes]}
              about={`${plural(boxes.length, "line")} of the poem`}
            />
          ))}
        </div>
        <div class="stack beside">
          <section class="card" aria-label="Text">
            <Verse text={poem.text} />
            <small>Found by {poem.model}.</small>
          </section>
          {poem.reprints.length > 0 && (
            <section class="stack" aria-label="Reprints">
              <h2>Also printed, whole or in part</h2>
              <PoemCards poems={poem.reprints} />
            </section>
          )}
        </div>
      </div>
      {help && <KeyHelp shortcuts={keys} hint="Click a page to open it large." onClose={() => setHelp(false)} />}
    </>
  );
}

export function PoemScreen({ book, number }: { book: number; number: number }): VNode {
  const params = { path: { book_id: book, number }, query: { q: useLocation().query.q } };
  const found = useQuery(apiQuery("/api/books/{book_id}/poems/{number}/", { params }));
  return (
    <Shell title={found.data?.summary.title || "Poem"}>
      <Loaded from={found}>{(poem) => <Shown poem={poem} />}</Loaded>
    </Shell>
  );
}
