/** In a project on part of a collection, such as its poems, only some stretches of a page are to be marked. */
import type { Box, Extent } from "./pageText";

/** Each stretch is a run of whole lines. Null stands for the whole page. */
export type Part = Extent[] | null;

/** Whether the extent lies within one stretch. */
export const isInside = (part: Part, { start, end }: Extent): boolean =>
  !part || part.some((stretch) => stretch.start <= start && end <= stretch.end);

export const isDimmed = (part: Part, line: Extent): boolean =>
  Boolean(part?.every((stretch) => line.end <= stretch.start || stretch.end <= line.start));

/** A token that crosses the edge of a stretch, as a word broken by a line end may, is cut there. */
export function tokensInside(part: Part, tokens: Extent[]): Extent[] {
  if (!part) return tokens;
  return part
    .flatMap(({ start, end }) =>
      tokens.map((each) => ({ start: Math.max(each.start, start), end: Math.min(each.end, end) })),
    )
    .filter(({ start, end }) => start < end);
}

/** A box around each run of lines that stand one under another. A stretch that goes on in the next column has two. */
export function columnsOf(lines: Box[]): Box[] {
  const columns: Box[] = [];
  for (const [left, top, right, bottom] of lines) {
    const last = columns.at(-1);
    if (last && bottom > last[3] && left < last[2] && right > last[0]) {
      columns[columns.length - 1] = [Math.min(left, last[0]), Math.min(top, last[1]), Math.max(right, last[2]), bottom];
    } else columns.push([left, top, right, bottom]);
  }
  return columns;
}
