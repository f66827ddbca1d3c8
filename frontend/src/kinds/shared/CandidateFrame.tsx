import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Candidate } from "../../api/types";
import { bylineOf, titleOf } from "../../format";
import { Credit } from "../../pages/Credit";
import { Verse } from "../../poems/Verse";
import { type Shortcut, useShortcuts } from "../../ui/keys";
import type { ItemViewerProps } from "./choices/choices";

export type Passage = Candidate["passages"][number];

/** The passages are scrolled by shortcuts, since the focus must stay where the answering keys work. */
const scrolling = (key: string, screens: number): Shortcut => ({
  key,
  does: "Scroll",
  run: () => document.querySelectorAll(".passage").forEach((each) => each.scrollBy(0, screens * each.clientHeight)),
});

const SCROLLING = [
  scrolling("ArrowDown", 0.3),
  scrolling("ArrowUp", -0.3),
  scrolling("PageUp", -0.85),
  scrolling("Space", 0.85),
  scrolling("Shift+Space", -0.85),
];

interface FrameProps extends Pick<ItemViewerProps, "page" | "view" | "onShown" | "children"> {
  candidate: Candidate;
  /** The words before the query. */
  question: string;
}

/** A query, above whatever shows its results. */
export function CandidateFrame({ candidate, question, page, view, onShown, children }: FrameProps): VNode {
  // A result can be judged from its text, so nothing waits for the scan.
  useLayoutEffect(() => onShown?.(page.id), [candidate, onShown, page.id]);
  useShortcuts(view.zoomed ? [] : SCROLLING);
  return (
    <div class="judged">
      <header class="question">
        <div class="row spread">
          <small>{question}</small>
          <small class="scrolling-keys">↑ ↓ and Space scroll</small>
        </div>
        <h1 dir="auto">{candidate.query}</h1>
        {candidate.description && <p dir="auto">{candidate.description}</p>}
      </header>
      <div class="judged-body">{children}</div>
    </div>
  );
}

export function PassageText({ passage, side }: { passage: Passage; side?: string }): VNode {
  return (
    <section key={passage.text} class="passage" aria-label={side ?? "The text"} tabIndex={0}>
      {side && (
        <small>
          <b>{side}</b> · {[titleOf(passage.page.book), bylineOf(passage.page.book)].filter(Boolean).join(" · ")}
        </small>
      )}
      {passage.title && <h2 dir="auto">{passage.title}</h2>}
      <Verse text={passage.text} />
      {side && <Credit book={passage.page.book} />}
    </section>
  );
}
