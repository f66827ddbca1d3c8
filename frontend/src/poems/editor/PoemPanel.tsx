import type { VNode } from "preact";
import { count, plural, when } from "../../format";
import { Author, CheckTag } from "../marks";
import { Verse } from "../Verse";
import type { EditorState } from "./editing";

/** The poem being edited, as it will be exported. */
export function PoemPanel({ state }: { state: EditorState }): VNode {
  const { poem, page, poems_in_book } = state;
  if (!poem) {
    return (
      <section class="edited-poem" aria-label="The poem">
        <p class="muted">No poem was found on this page. To add one, choose its lines with Shift and ↓, and press M.</p>
      </section>
    );
  }
  const pages = poem.last.page - poem.first.page + 1;
  const isOnPage = poem.first.page <= page.index && page.index <= poem.last.page;
  const latest = state.corrections.find(({ undone_by }) => !undone_by);
  return (
    <section class="edited-poem" aria-label="The poem" data-poem={poem.number}>
      <div class="row spread">
        <small>
          Poem {count(poem.number)} of {count(poems_in_book)}
          {pages > 1 && ` · on ${plural(pages, "page")}`}
          {!isOnPage && " · not on this page"}
        </small>
        <CheckTag of={poem} />
      </div>
      <h1 dir="auto">
        {poem.title || <span class="muted">No title</span>} {poem.title_is_typed && <small>· typed</small>}
      </h1>
      <Author of={poem} />
      <div class="edited-text" key={poem.number} tabIndex={0} role="region" aria-label="Its text">
        <Verse text={poem.text} />
      </div>
      {latest && (
        <small class="latest-change" title={latest.summary}>
          {latest.by}, {when(latest.created_at)}: {latest.summary}
        </small>
      )}
    </section>
  );
}
