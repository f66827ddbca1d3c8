import type { VNode } from "preact";
import type { Hit } from "../api/types";
import { correctPath } from "../correcting/paths";
import { bylineOf, plural, titleOf } from "../format";
import { MarkedPage } from "../pages/MarkedPage";
import { headingOf } from "../pages/places";
import { siteUrl } from "../paths";
import { poemAddress } from "../poems/PoemCards";
import type { UrlParams } from "../ui/urlParams";

interface Props {
  hit: Hit;
  /** Its rank among all the results, from 0. */
  place: number;
  urlParams: UrlParams;
}

export function HitCard({ hit, place, urlParams }: Props): VNode {
  const { page, lines, cut_before, cut_after, line_boxes, asked_boxes, added_boxes } = hit.excerpt;
  const href = hit.poem
    ? `${poemAddress(page.book.id, hit.poem)}?${new URLSearchParams({ ...urlParams, searched: "1", at: String(place) })}`
    : siteUrl(`books/${page.book.id}/pages/${page.index}?${new URLSearchParams({ q: urlParams.q ?? "" })}`);
  const fallbackTitle = hit.poem ? "Untitled" : headingOf(page);
  const similar = Object.entries({ ...urlParams, like: String(hit.id) }).filter(
    ([name]) => !["q", "from"].includes(name),
  );
  return (
    <li class="card hit">
      <div class="stack">
        <h2 dir="auto">
          <a href={href}>{hit.title || fallbackTitle}</a>
        </h2>
        <small>
          <cite dir="auto">{titleOf(page.book)}</cite>
          {bylineOf(page.book) && ` · ${bylineOf(page.book)}`}
        </small>
        <div class="verse-text" dir="auto" data-cut-before={cut_before} data-cut-after={cut_after}>
          {lines.map((pieces, line) => (
            <div key={line}>
              {pieces.map(({ text, lit: highlight }, piece) =>
                highlight ? (
                  <mark key={piece} class={highlight}>
                    {text}
                  </mark>
                ) : (
                  text
                ),
              )}
            </div>
          ))}
        </div>
        <footer class="row">
          <a href={`${location.pathname}?${new URLSearchParams(similar)}`} onClick={() => scrollTo(0, 0)}>
            More like this
          </a>
          <a href={correctPath(page.book.id, page.index)}>Correct the text</a>
          {hit.books !== null && hit.books > 1 && <span class="tag positive">In {plural(hit.books, "book")}</span>}
          {!hit.poem && hit.printings > 1 && <span class="tag positive">{plural(hit.printings, "printing")}</span>}
        </footer>
      </div>
      <MarkedPage
        page={page}
        marks={{ added: added_boxes, asked: asked_boxes }}
        showing={line_boxes}
        around={0.03}
        about="the words found"
        href={href}
      />
    </li>
  );
}
