import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Label, Span } from "../../../api/types";
import { labelName } from "../../../format";
import { useView } from "../../../pages/PageViewer";
import { relationKey, sameDetails } from "../../../workbench/details";
import { sameSpan, without } from "../../../workbench/draft";
import { PracticeFrame, usePractice } from "../../../workbench/Practice";
import type { PracticeProps } from "../../../workbench/state";
import { DetailLine } from "../editor/details/DetailList";
import { useEntities } from "../editor/details/entities";
import type { Entities } from "../editor/details/wording";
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

/** The details of one span that the other, at the same place, does not have. */
function detailsOnlyIn(span: Span, other: Span): Span {
  const values = Object.entries(span.attributes ?? {});
  const theirs = new Set(other.relations?.map(relationKey));
  return {
    ...span,
    link: span.link === other.link ? "" : span.link,
    attributes: Object.fromEntries(values.filter(([name, value]) => other.attributes?.[name] !== value)),
    relations: span.relations?.filter((relation) => !theirs.has(relationKey(relation))),
  };
}

interface DetailsProps {
  right: Span[];
  given: Span[];
  editor: SpanEditor;
  entities: Entities;
}

/** The spans that were marked rightly, but with another link, or other attributes or relations. */
function DetailDifferences({ right, given, editor, entities }: DetailsProps): VNode | null {
  const { pageText } = editor;
  const pairs = right.flatMap((span) => {
    const own = given.find((each) => sameSpan(each, span));
    return own && !sameDetails(own, span) ? { span: pageText.inUnits(span), own: pageText.inUnits(own) } : [];
  });
  if (!pairs.length) return null;
  const line = (who: string, span: Span): VNode => (
    <span class="details">
      <small>{who}</small>
      {sameDetails(span, {}) ? <i>nothing</i> : <DetailLine span={span} pageText={pageText} entities={entities} />}
    </span>
  );
  const show = (span: Span): void => editor.activate(editor.marks.value.find((mark) => sameSpan(mark, span)));
  return (
    <section>
      <h2>Your details differ</h2>
      {pairs.map(({ span, own }, index) => (
        <button key={index} class="shortcut-button differing" onClick={() => show(span)}>
          <q dir="auto">{pageText.slice(span).slice(0, 60)}</q>
          {line("Right:", detailsOnlyIn(span, own))}
          {line("Yours:", detailsOnlyIn(own, span))}
        </button>
      ))}
    </section>
  );
}

/** Shows the right spans on the page, and lists those that the annotator missed or marked wrongly. */
export function SpanPractice(props: PracticeProps): VNode {
  const { id, labels } = props.workbench.project;
  const practice = usePractice(props);
  const { page, part_ranges } = practice.result ?? props.task;
  const { words, query } = useWords(page);
  const view = useView(page, () => undefined);
  const { right, given } = practice.result ?? {};
  const links = [...(right?.spans ?? []), ...(given?.spans ?? [])].map(({ link }) => link);
  const { entities } = useEntities(id, links);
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
      <DetailDifferences right={right.spans} given={given.spans} editor={editor} entities={entities} />
    </>
  );
  const rightAnswer = right?.spans.length ? "The page now shows the right spans." : "There is nothing to mark here.";
  return (
    <PracticeFrame practice={practice} view={view} rightAnswer={rightAnswer} differences={differences}>
      {!words && <WordsPending query={query} />}
      {words && !editor && <div class="viewer" />}
      {words && editor && (
        <div class="span-panes read-only">
          <Panes page={page} words={words} editor={editor} labels={labels} entities={entities} zoomed={view.zoomed} />
        </div>
      )}
    </PracticeFrame>
  );
}
