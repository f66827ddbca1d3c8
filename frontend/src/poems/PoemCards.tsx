import type { VNode } from "preact";
import type { PoemSummary } from "../api/types";
import { plural, titleOf } from "../format";
import { pagesOf } from "../pages/places";
import { siteUrl } from "../paths";
import { Author, CheckTag, OcrTag } from "./marks";

export const poemAddress = (book: number, number: number): string => siteUrl(`books/${book}/poems/${number}`);

export function PoemCards({ poems, search }: { poems: PoemSummary[]; search?: (place: number) => string }): VNode {
  return (
    <ul class="poems">
      {poems.map((poem, index) => (
        <li key={`${poem.book.id}/${poem.number}`}>
          <a class="card" href={poemAddress(poem.book.id, poem.number) + (search?.(index) ?? "")}>
            {poem.title && <h2 dir="auto">{poem.title}</h2>}
            <div class="opening" dir="auto">
              {poem.opening.split("\n").map((line, place) => (
                <div key={place}>{line}</div>
              ))}
            </div>
            <footer>
              <Author of={poem} />
              <cite dir="auto">{titleOf(poem.book)}</cite>
              <small>{[poem.book.year, pagesOf(poem), plural(poem.lines, "line")].filter(Boolean).join(" · ")}</small>
              <div class="row tags">
                <CheckTag of={poem} />
                <OcrTag quality={poem.ocr_quality} />
                {poem.books > 1 && <span class="tag positive">In {plural(poem.books, "book")}</span>}
                {poem.excerpt && <span class="tag">Excerpt</span>}
              </div>
            </footer>
          </a>
        </li>
      ))}
    </ul>
  );
}
