import type { ComponentProps, VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Candidate } from "../api/types";
import { bylineOf, titleOf } from "../format";
import { Rectangles } from "../pages/MarkedPage";
import { PageStage } from "../pages/PageStage";
import { Verse } from "../poems/Verse";

type Passage = Candidate["passages"][number];

function Question({ candidate }: { candidate: Candidate }): VNode {
  return (
    <header class="question">
      <small>{candidate.passages.length > 1 ? "Which is the better result for" : "A result for"}</small>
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

function Outline({ passage: { page, boxes } }: { passage: Passage }): VNode {
  const verse = boxes.map((box) => box.map((share, edge) => share * (edge % 2 ? page.height : page.width)));
  return (
    <svg class="scan outline" viewBox={`0 0 ${page.width} ${page.height}`} aria-hidden="true">
      <Rectangles marks={{ verse }} />
    </svg>
  );
}

/** A page; or a query with its result, on its page; or a query with two results side by side. */
export function ItemStage({
  candidate,
  children,
  ...stage
}: ComponentProps<typeof PageStage> & { candidate?: Candidate | null }): VNode {
  const [passage, rival] = candidate?.passages ?? [];
  const { onShown, page } = stage;
  useLayoutEffect(() => void (passage && onShown?.(page.id)), [passage, onShown, page.id]); // its text is enough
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
            {page.id === passage.page.id && !stage.view.zoomed && <Outline passage={passage} />}
            {children}
          </PageStage>
        )}
      </div>
    </div>
  );
}
