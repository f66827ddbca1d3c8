import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Label, Span } from "../../../api/types";
import { labelName } from "../../../format";
import { useView } from "../../../pages/PageViewer";
import { without } from "../../../workbench/draft";
import { PracticeFrame, usePractice } from "../../../workbench/Practice";
import type { PracticeProps } from "../../../workbench/state";
import { PageText } from "../editor/pageText";
import { Panes } from "../editor/Panes";
import { SpanEditor } from "../editor/spanEditor";
import { useWords } from "../../../pages/words";
import { WordsPending } from "../../../pages/WordsPending";

interface DifferenceProps {
  title: string;
  spans: Span[];
  editor: SpanEditor;
  labels: Label[];
}

function SpanList({ title, spans, editor, labels }: DifferenceProps): VNode | null {
  if (!spans.length) return null;
  const { pageText } = editor;
  return (
    <section>
      <h2>{title}</h2>
      {spans
        .map((span) => pageText.inUnits(span))
        .map((span, index) => (
          <button key={index} class="shortcut-button" onClick={() => editor.select(span)}>
            <q dir="auto">{pageText.slice(span).slice(0, 60)}</q> <small>{labelName(span.label, labels)}</small>
          </button>
        ))}
    </section>
  );
}

/** Shows the right spans on the page, and lists those that the annotator missed or marked wrongly. */
export function SpanPractice(props: PracticeProps): VNode {
  const { labels } = props.workbench.project;
  const practice = usePractice(props);
  const { page, part_ranges } = practice.result ?? props.task;
  const { words, query } = useWords(page);
  const view = useView(page, () => undefined);
  const { right, given } = practice.result ?? {};
  const editor = useMemo(() => {
    if (!right || !words) return undefined;
    const shown = new SpanEditor(new PageText(page.text, words, part_ranges), right.spans);
    shown.select({ start: 0, end: 0 }); // A cursor would look like part of the answer.
    return shown;
  }, [right, words, page, part_ranges]);

  const differences = editor && right && given && (
    <>
      <SpanList title="You did not mark" spans={without(right.spans, given.spans)} editor={editor} labels={labels} />
      <SpanList title="You marked, wrongly" spans={without(given.spans, right.spans)} editor={editor} labels={labels} />
    </>
  );
  const rightAnswer = right?.spans.length ? "The page now shows the right spans." : "There is nothing to mark here.";
  return (
    <PracticeFrame practice={practice} view={view} rightAnswer={rightAnswer} differences={differences}>
      {!words && <WordsPending query={query} />}
      {words && !editor && <div class="viewer" />}
      {words && editor && (
        <div class="span-panes read-only">
          <Panes page={page} words={words} editor={editor} labels={labels} zoomed={view.zoomed} />
        </div>
      )}
    </PracticeFrame>
  );
}
