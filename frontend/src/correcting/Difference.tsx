import { diffArrays } from "diff";
import type { VNode } from "preact";

const segmenter = new Intl.Segmenter();
const charactersOf = (text: string): string[] => [...segmenter.segment(text)].map(({ segment }) => segment);

/** A line, with the characters that went struck out, and those that came underlined. */
export function Difference({ before, after }: { before: string; after: string }): VNode {
  return (
    <span class="difference" dir="auto">
      {diffArrays(charactersOf(before), charactersOf(after)).map(({ value, added, removed }, place) => {
        const text = value.join("");
        if (added) return <ins key={place}>{text}</ins>;
        return removed ? <del key={place}>{text}</del> : text;
      })}
    </span>
  );
}

/** One reading of a line, marked wherever any other reading differs. A thin mark stands where another has more. */
export function MarkedReading({ text, others }: { text: string; others: string[] }): VNode {
  const characters = charactersOf(text);
  const differing = new Set<number>();
  const gaps = new Set<number>();
  for (const other of others) {
    let at = 0;
    for (const { value, added, removed } of diffArrays(characters, charactersOf(other))) {
      if (added) gaps.add(at);
      else if (removed) value.forEach(() => differing.add(at++));
      else at += value.length;
    }
  }
  const isGap = (at: number): boolean => gaps.has(at) && !differing.has(at - 1) && !differing.has(at);
  return (
    <span class="difference" dir="auto">
      {[...characters, ""].map((character, at) => (
        <>
          {isGap(at) && <mark class="gap" />}
          {differing.has(at) ? <mark>{character}</mark> : character}
        </>
      ))}
    </span>
  );
}
