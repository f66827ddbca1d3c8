import type { ComponentProps, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Candidate } from "../api/types";
import { bylineOf, titleOf } from "../format";
import { Outline } from "../pages/MarkedPage";
import { PageStage } from "../pages/PageStage";
import { Verse } from "../poems/Verse";
import { type Shortcut, useShortcuts } from "../ui/keys";

type Passage = Candidate["passages"][number];

function Question({ candidate }: { candidate: Candidate }): VNode {
  return (
    <header class="question">
      <div class="row spread">
        <small>{candidate.passages.length > 1 ? "Which is the better result for" : "A result for"}</small>
        <small class="scrolling-keys">↑ ↓ and Space scroll</small>
      </div>
      <h1 dir="auto">{candidate.query}</h1>
      {candidate.description && <p dir="auto">{candidate.description}</p>}
    </header>
  );
}

function Reading({ passage, side }: { passage: Passage; side?: string }): VNode {
  return (
    <section key={passage.text} class="passage" aria-label={side ?? "The text"} tabIndex={0}>
      {side && (
        <small>
          <b>{side}</b> · {[titleOf(passage.page.book), bylineOf(passage.page.book)].filter(Boolean).join(" · ")}
        </small>
      )}
      {passage.title && <h2 dir="auto">{passage.title}</h2>}
      <Verse text={passage.text} />
    </section>
  );
}

const linesOf = ({ page, boxes }: Passage): number[][] =>
  boxes.map((box) => box.map((share, edge) => share * (edge % 2 ? page.height : page.width)));

/** The passages do not have the focus, which stays where the keys that label work. */
const scrolling = (key: string, screens: number): Shortcut => ({
  key,
  does: "Scroll",
  run: () => document.querySelectorAll(".passage").forEach((each) => each.scrollBy(0, screens * each.clientHeight)),
});
const SCROLLING = Object.entries({
  ArrowDown: 0.3,
  ArrowUp: -0.3,
  PageUp: -0.85,
  Space: 0.85,
  "Shift+Space": -0.85,
}).map(([key, screens]) => scrolling(key, screens));

/** A page; or a query with its result, on its page; or a query with two results side by side. */
export function ItemStage({
  candidate,
  children,
  ...stage
}: ComponentProps<typeof PageStage> & { candidate?: Candidate | null }): VNode {
  const [passage, rival] = candidate?.passages ?? [];
  const { onShown, page } = stage;
  useLayoutEffect(() => void (passage && onShown?.(page.id)), [passage, onShown, page.id]); // its text is enough
  useShortcuts(passage && !stage.view.zoomed ? SCROLLING : []);
  if (!candidate || !passage) return <PageStage {...stage}>{children}</PageStage>;
  return (
    <div class="judged">
      <Question candidate={candidate} />
      <div class="judged-body">
        <Reading passage={passage} side={rival && "Left"} />
        {rival ? (
          <>
            <Reading passage={rival} side="Right" />
            {children}
          </>
        ) : (
          <PageStage {...stage}>
            {page.id === passage.page.id && !stage.view.zoomed && (
              <Outline page={page} marks={{ verse: linesOf(passage) }} />
            )}
            {children}
          </PageStage>
        )}
      </div>
    </div>
  );
}
