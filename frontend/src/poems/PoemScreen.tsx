import type { VNode } from "preact";
import { useLocation } from "preact-iso";
import { useState } from "preact/hooks";
import { api, call } from "../api/client";
import { useAction, useResource } from "../api/hooks";
import type { Poem } from "../api/types";
import { count, plural, titleOf } from "../format";
import { at } from "../paths";
import { KeyHelp, ShortcutButton, useShortcuts } from "../ui/keys";
import { Shell } from "../ui/Shell";
import { Loaded, Loading, Problem } from "../ui/states";
import { leavesOf, poemAddress, PoemCards } from "./PoemCards";
import { filterOf } from "./PoemList";

const MARGIN = 0.12; // of a line's height, round its box
const AROUND = 0.1; // of the page's height, above and below the poem

function MarkedPage({ page, boxes, title_boxes, whole }: Poem["pages"][number] & { whole: boolean }): VNode {
  const [failed, setFailed] = useState(false);
  const [loaded, setLoaded] = useState(false);
  const heights = [...boxes, ...title_boxes].flatMap(([, top = 0, , bottom = 0]) => [top, bottom]);
  const from = whole ? 0 : Math.max(0, Math.min(...heights) - AROUND * page.height);
  const shown = (whole ? page.height : Math.min(page.height, Math.max(...heights) + AROUND * page.height)) - from;
  const placed = { top: `${(-100 * from) / shown}%`, height: `${(100 * page.height) / shown}%` };
  const lit = (list: number[][], kind: string): VNode[] =>
    list.map(([left = 0, top = 0, right = 0, bottom = 0], place) => {
      const margin = MARGIN * (bottom - top);
      const size = { width: right - left + 4 * margin, height: bottom - top + 2 * margin };
      return <rect key={place} class={kind} x={left - 2 * margin} y={top - margin} rx={margin} {...size} />;
    });
  return (
    <figure class="marked-page">
      <a href={at(`books/${page.book.id}/pages/${page.index}`)} style={{ aspectRatio: `${page.width} / ${shown}` }}>
        <img
          src={failed ? `${page.image}&drawn=true` : page.image}
          alt={`Leaf ${page.leaf}, with ${plural(boxes.length, "line")} of the poem marked`}
          style={placed}
          loading="lazy"
          onLoad={() => setLoaded(true)}
          onError={() => setFailed(true)}
        />
        {!loaded && <Loading what="Loading the page" />}
        <svg
          visibility={loaded ? undefined : "hidden"}
          style={placed}
          viewBox={`0 0 ${page.width} ${page.height}`}
          preserveAspectRatio="none"
          aria-hidden="true"
        >
          {lit(title_boxes, "title")}
          {lit(boxes, "verse")}
        </svg>
      </a>
      <figcaption>
        <small>
          Leaf {page.leaf}
          {!page.has_scan && " · no scan, so it is drawn from the text"}
          {page.has_scan && failed && " · the scan did not load, so it is drawn from the text"}
        </small>
      </figcaption>
    </figure>
  );
}

function Shown({ poem }: { poem: Poem }): VNode {
  const {
    route,
    query: { at: place, ...asked },
  } = useLocation();
  const stepping = useAction();
  const [help, setHelp] = useState(false);
  const { book, number, title } = poem.summary;
  /** Through the list that it was opened from, or else through its book. */
  async function step(by: number): Promise<void> {
    if (place === undefined) {
      if (number + by >= 1 && number + by <= poem.poems_in_book) route(poemAddress(book.id, number + by), true);
      return;
    }
    const offset = Math.max(0, Number(place) + by);
    const params = { path: { collection_id: book.collection }, query: { ...filterOf(asked), offset, limit: 1 } };
    const [next] = (await call(api.GET("/api/collections/{collection_id}/poems/", { params }))).poems;
    if (next)
      route(`${poemAddress(next.book.id, next.number)}?${new URLSearchParams({ ...asked, at: String(offset) })}`, true);
  }
  const [whole, setWhole] = useState(false);
  const keys = [
    { key: "w", does: "Whole pages", run: () => setWhole(!whole) },
    { key: "ArrowLeft", does: "Poem before", run: () => stepping.run(() => step(-1)) },
    { key: "ArrowRight", does: "Poem after", run: () => stepping.run(() => step(1)) },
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
          <a class="up" href={at(`collections/${book.collection}/poems?${new URLSearchParams(asked)}`)}>
            ‹ Poems found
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
          {keys.map((shortcut) => (
            <ShortcutButton key={shortcut.key} of={shortcut} pressed={shortcut.key === "w" ? whole : undefined} />
          ))}
        </div>
      </header>
      <Problem message={stepping.error} />
      <div class="columns poem">
        <div class="stack">
          {poem.pages.map((each) => (
            <MarkedPage key={each.page.id} {...each} whole={whole} />
          ))}
        </div>
        <div class="stack beside">
          <section class="card" aria-label="Text">
            <div class="verse-text" dir="auto">
              {poem.text.split("\n").map((line, place) => (
                <div key={place}>{line || <br />}</div>
              ))}
            </div>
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
  const params = { path: { book_id: book, number } };
  const found = useResource(() => call(api.GET("/api/books/{book_id}/poems/{number}/", { params })), number);
  return (
    <Shell title={found.data?.summary.title || "Poem"}>
      <Loaded from={found}>{(poem) => <Shown poem={poem} />}</Loaded>
    </Shell>
  );
}
