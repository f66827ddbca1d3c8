import type { Words } from "../api/types";

export type Box = [left: number, top: number, right: number, bottom: number];

/** A line of a page that is not empty. */
export interface Line {
  /** Its place among all the page's lines, from 0. Empty lines count too. */
  number: number;
  text: string;
  /** Its offsets in the page's text, in code points, without white space at either end. */
  start: number;
  end: number;
  /** Where it is on the scan. A page of plain text has no boxes. */
  box: Box | undefined;
}

// eslint-disable-next-line no-control-regex -- the server counts these four separators as white space too
const isVisible = (character: string): boolean => !/[\p{White_Space}\x1c-\x1f]/u.test(character);

function boxAround(boxes: number[][]): Box | undefined {
  if (!boxes.length) return undefined;
  const edges = (side: number): number[] => boxes.map((box) => box[side]!);
  return [Math.min(...edges(0)), Math.min(...edges(1)), Math.max(...edges(2)), Math.max(...edges(3))];
}

/** The lines that are not empty. */
export function linesOf(text: string, words: Pick<Words, "boxes" | "line_starts">): Line[] {
  const lines: Line[] = [];
  let offset = 0;
  for (const [number, whole] of text.split("\n").entries()) {
    const characters = [...whole];
    const first = characters.findIndex(isVisible);
    const after = characters.findLastIndex(isVisible) + 1;
    if (first >= 0) {
      lines.push({
        number,
        text: characters.slice(first, after).join(""),
        start: offset + first,
        end: offset + after,
        box: boxAround(words.boxes.slice(words.line_starts[number] ?? 0, words.line_starts[number + 1] ?? 0)),
      });
    }
    offset += characters.length + 1;
  }
  return lines;
}
