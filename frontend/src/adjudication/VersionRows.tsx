import type { VNode } from "preact";
import type { Label, Span } from "../api/types";
import { capital } from "../format";
import { indexAt, type Sheet } from "../spans/sheet";
import { dropFocus } from "../ui/focus";
import { Key } from "../ui/keys";
import type { Judge } from "./judge";
import type { Version } from "./versions";

const TOKENS_AROUND = 6;
const LONGEST_PIECE = 44;

export const NO_SPAN: Version = { key: "0", name: "No span", label: null };

/** The text around the spans, cut wherever one of them starts or ends. */
function cutUp(sheet: Sheet, spans: Span[]): { edges: number[]; pieces: string[] } {
  const inner = [...new Set(spans.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const from = sheet.tokens[indexAt(sheet.tokens, inner[0]!) - TOKENS_AROUND]?.start ?? 0;
  const to = sheet.tokens[indexAt(sheet.tokens, inner.at(-1)!) + TOKENS_AROUND]?.end ?? sheet.text.length;
  const edges = [from, ...inner, to];
  const pieces = inner.concat(to).map((end, index) => {
    const letters = [...sheet.slice({ start: edges[index]!, end }).replace(/\s+/g, " ")];
    const long = letters.length > LONGEST_PIECE && index > 0 && index < inner.length;
    return (long ? letters.toSpliced(LONGEST_PIECE / 2, letters.length - LONGEST_PIECE, " … ") : letters).join("");
  });
  return { edges: inner, pieces };
}

interface Props {
  judge: Judge;
  versions: Version[];
  /** Each version's spans as its author saved them, with their notes. */
  noted: Span[][];
  labels: Label[];
  mayDecide: boolean;
  proposer: string;
}

/** The dispute in hand: its words once, and under them a row for each version. */
export function VersionRows({ judge, versions, noted, labels, mayDecide, proposer }: Props): VNode {
  const { disputes, place, sheet, undecided } = judge;
  const dispute = disputes[place]!;
  const { edges, pieces } = cutUp(sheet, dispute.options.flat());
  const column = (offset: number): number => edges.indexOf(offset) + 3; // after the name, and the words before
  const rows = versions.map((version, index) => ({
    ...version,
    option: dispute.options[index]!,
    notes: noted[index] ?? [],
  }));
  if (mayDecide && dispute.options.every((option) => option.length)) rows.push({ ...NO_SPAN, option: [], notes: [] });
  return (
    <section class="dispute" aria-label="The dispute in hand" onMouseDown={dropFocus}>
      <header class="row">
        <h2 aria-live="polite">
          {capital(dispute.kind)}{" "}
          <small>
            {place + 1} of {disputes.length}
            {judge.isProposed(place) && `, as ${proposer} has it`}
          </small>
        </h2>
        <div class="steps">
          {disputes.map((each, index) => (
            <button
              key={index}
              aria-label={`Dispute ${index + 1}: ${each.kind}`}
              aria-current={index === place}
              data-decided={!undecided.includes(index)}
              data-proposed={judge.isProposed(index)}
              onClick={() => judge.turnTo(index)}
            />
          ))}
        </div>
      </header>
      <div class="versions" dir={sheet.rightToLeft ? "rtl" : "ltr"} style={{ "--pieces": pieces.length - 2 }}>
        <p class="version-text">
          <span />
          {pieces.map((piece, index) => (
            <span key={index}>{piece}</span>
          ))}
        </p>
        {rows.map(({ key, name, option, notes }, index) => (
          <button
            key={index}
            class="keyed"
            aria-pressed={judge.holds(option)}
            inert={!mayDecide}
            onClick={() => judge.take(option)}
          >
            <span class="who">
              <Key name={key} /> {name}
            </span>
            {option.map((span, number) => {
              const label = labels.find(({ id }) => id === span.label);
              const saved = notes.find((each) => each.label === span.label && sheet.toUnits(each.start) === span.start);
              return (
                <span
                  key={number}
                  class="marked"
                  title={saved?.note}
                  style={{ gridColumn: `${column(span.start)} / ${column(span.end)}`, "--colour": label?.colour }}
                >
                  {label?.name}
                  {saved?.unsure && " ?"}
                  {saved?.note && <q dir="auto">{saved.note}</q>}
                </span>
              );
            })}
            {!option.length && <small class="unmarked">nothing</small>}
          </button>
        ))}
      </div>
    </section>
  );
}
