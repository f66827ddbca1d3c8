import type { VNode } from "preact";
import { Outline } from "../../pages/MarkedPage";
import { PageViewer } from "../../pages/PageViewer";
import { CandidateFrame, type Passage, PassageText } from "../shared/CandidateFrame";
import type { ItemViewerProps } from "../shared/choices/choices";

/** The boxes of a passage's lines, in the scan's pixels. */
const linesOf = ({ page, boxes }: Passage): number[][] =>
  boxes.map((box) => box.map((share, edge) => share * (edge % 2 ? page.height : page.width)));

/** A query and one result, as text and on its page. */
export function ResultViewer({ candidate, children, ...viewer }: ItemViewerProps): VNode {
  const { page, view } = viewer;
  const passage = candidate?.passages[0];
  if (!candidate || !passage) return <PageViewer {...viewer}>{children}</PageViewer>;
  return (
    <CandidateFrame {...viewer} candidate={candidate} question="A result for">
      <PassageText passage={passage} />
      <PageViewer {...viewer}>
        {page.id === passage.page.id && !view.zoomed && <Outline page={page} marks={{ verse: linesOf(passage) }} />}
        {children}
      </PageViewer>
    </CandidateFrame>
  );
}
