import type { VNode } from "preact";
import { PageViewer } from "../../pages/PageViewer";
import { CandidateFrame, PassageText } from "../shared/CandidateFrame";
import type { ItemViewerProps } from "../shared/choices/choices";

/** A query and two results, side by side. */
export function PairViewer({ candidate, children, ...viewer }: ItemViewerProps): VNode {
  const [left, right] = candidate?.passages ?? [];
  if (!candidate || !left || !right) return <PageViewer {...viewer}>{children}</PageViewer>;
  return (
    <CandidateFrame {...viewer} candidate={candidate} question="Which is the better result for">
      <PassageText passage={left} side="Left" />
      <PassageText passage={right} side="Right" />
      {children}
    </CandidateFrame>
  );
}
