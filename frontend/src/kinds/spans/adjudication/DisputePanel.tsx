import type { VNode } from "preact";
import type { AnswerRow } from "../../../adjudication/answerRows";
import type { Label, Span } from "../../../api/types";
import { capital } from "../../../format";
import { dropFocus } from "../../../ui/focus";
import { Key } from "../../../ui/keys";
import { NO_CONTENT } from "../../../workbench/answers";
import { detailsOf } from "../../../workbench/details";
import { DetailLine } from "../editor/details/DetailList";
import type { Entities } from "../editor/details/wording";
import { indexAt, PageText } from "../editor/pageText";
import { GoldEditor } from "./goldEditor";

const TOKENS_AROUND = 6;
const LONGEST_PIECE = 44;

export const NO_SPAN: AnswerRow = { key: "0", name: "No span", content: NO_CONTENT };

/** The text around the spans, cut wherever one of them starts or ends. */
function cutUp(pageText: PageText, spans: Span[]): { edges: number[]; pieces: string[] } {
  const inner = [...new Set(spans.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const from = pageText.tokens[indexAt(pageText.tokens, inner[0]!) - TOKENS_AROUND]?.start ?? 0;
  const to = pageText.tokens[indexAt(pageText.tokens, inner.at(-1)!) + TOKENS_AROUND]?.end ?? pageText.text.length;
  const edges = [from, ...inner, to];
  const pieces = inner.concat(to).map((end, index) => {
    const letters = [...pageText.slice({ start: edges[index]!, end }).replace(/\s+/g, " ")];
    const long = letters.length > LONGEST_PIECE && index > 0 && index < inner.length;
    return (long ? letters.toSpliced(LONGEST_PIECE / 2, letters.length - LONGEST_PIECE, " … ") : letters).join("");
  });
  return { edges: inner, pieces };
}

const reveal = (step: HTMLElement | null): void => step?.scrollIntoView({ block: "nearest" });

const hasDetails = (span: Span): boolean => Object.keys(detailsOf(span)).length > 0;

/** What an answer says of its spans besides their places. Where another has details, having none is an answer too. */
function OptionDetails(props: { option: Span[]; pageText: PageText; entities: Entities; linked: boolean }): VNode {
  const { option, pageText, entities, linked } = props;
  return (
    <>
      {option.map((span, index) => (
        <span key={index} class="details">
          {option.length > 1 && <q dir="auto">{pageText.slice(span).slice(0, LONGEST_PIECE)}</q>}
          {!span.link && (linked || !hasDetails(span)) && <i>{linked ? "not linked" : "no attribute or relation"}</i>}
          <DetailLine span={span} pageText={pageText} entities={entities} />
        </span>
      ))}
    </>
  );
}

interface Props {
  editor: GoldEditor;
  answers: AnswerRow[];
  /** The spans of each answer as its author saved them, with their notes. */
  noted: Span[][];
  labels: Label[];
  entities: Entities;
  mayDecide: boolean;
  /** Whose answer the editor started with: the gold, or the majority. */
  proposer: string;
}

/** The dispute on screen: its words once, and under them a row for each answer. */
export function DisputePanel({ editor, answers, noted, labels, entities, mayDecide, proposer }: Props): VNode {
  const { disputes, pageText } = editor;
  const place = editor.place.value;
  const undecided = editor.undecided.value;
  const dispute = disputes[place]!;
  const { edges, pieces } = cutUp(pageText, dispute.options.flat());
  const column = (offset: number): number => edges.indexOf(offset) + 3; // The name and the words before come first.
  const rows = answers.map((answer, index) => ({
    ...answer,
    option: dispute.options[index]!,
    notes: noted[index] ?? [],
  }));
  if (mayDecide && dispute.options.every((option) => option.length)) rows.push({ ...NO_SPAN, option: [], notes: [] });
  const detailed = dispute.options.flat().some(hasDetails);
  const linked = dispute.options.flat().some(({ link }) => link);
  const own = editor.marksIn(place);
  const showsOwn = detailed && own.length > 0 && !rows.some(({ option }) => editor.holds(option));
  return (
    <section class="dispute" aria-label="The current dispute" onMouseDown={dropFocus}>
      <header class="row">
        <h2 aria-live="polite">
          {capital(dispute.kind)}{" "}
          <small>
            {place + 1} of {disputes.length}
            {editor.isProposed(place) && `, as ${proposer} has it`}
          </small>
        </h2>
        <div class="steps">
          {disputes.map((each, index) => (
            <button
              key={index}
              ref={index === place ? reveal : undefined}
              aria-label={`Dispute ${index + 1}: ${each.kind}`}
              aria-current={index === place}
              data-decided={!undecided.includes(index)}
              data-proposed={editor.isProposed(index)}
              onClick={() => editor.turnTo(index)}
            />
          ))}
        </div>
      </header>
      <div class="dispute-answers" dir={pageText.rightToLeft ? "rtl" : "ltr"} style={{ "--pieces": pieces.length - 2 }}>
        <p class="dispute-text">
          <span />
          {pieces.map((piece, index) => (
            <span key={index}>{piece}</span>
          ))}
        </p>
        {rows.map(({ key, name, option, notes }, index) => (
          <button
            key={index}
            class="shortcut-button"
            aria-pressed={editor.holds(option)}
            inert={!mayDecide}
            onClick={() => editor.take(option)}
          >
            <span class="who">
              <Key name={key} /> {name}
            </span>
            {option.map((span, number) => {
              const label = labels.find(({ id }) => id === span.label);
              const saved = notes.find(
                (each) => each.label === span.label && pageText.toUnits(each.start) === span.start,
              );
              return (
                <span
                  key={number}
                  class="marked"
                  title={saved?.note}
                  style={{ gridColumn: `${column(span.start)} / ${column(span.end)}`, "--colour": label?.colour }}
                >
                  {label?.name}
                  {saved?.unsure && " ?"}
                  {saved?.text_changed && " ≠"}
                  {saved?.note && <q dir="auto">{saved.note}</q>}
                </span>
              );
            })}
            {!option.length && <small class="unmarked">nothing</small>}
            {detailed && <OptionDetails option={option} pageText={pageText} entities={entities} linked={linked} />}
          </button>
        ))}
        {showsOwn && (
          <p class="own-answer">
            <span class="who">✓ Your own</span>
            <OptionDetails option={own} pageText={pageText} entities={entities} linked={linked} />
          </p>
        )}
      </div>
    </section>
  );
}
