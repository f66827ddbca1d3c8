import type { Relation, Words } from "../../../api/types";
import { isInside, type Part, tokensInside } from "./part";

/** A stretch of text in UTF-16 units, as the DOM counts. PageText converts from and to the API's code points. */
export interface Extent {
  start: number;
  end: number;
}

export type Box = [left: number, top: number, right: number, bottom: number];

const LONGEST_BLOCK = 700;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}]/gu;
const graphemes = new Intl.Segmenter();

/** Whether most of its letters are of a script that is written from right to left. */
export const readsRightToLeft = (text: string): boolean =>
  2 * (text.match(RIGHT_TO_LEFT)?.length ?? 0) > (text.match(/\p{L}/gu)?.length ?? 0);

export const union = (a: Extent, b: Extent): Extent => ({
  start: Math.min(a.start, b.start),
  end: Math.max(a.end, b.end),
});

export const overlap = (a: Extent, b: Extent): boolean => a.start < b.end && b.start < a.end;

export const same = (a: Extent, b: Extent): boolean => a.start === b.start && a.end === b.end;

export const shortestFirst = (a: Extent, b: Extent): number => a.end - a.start - (b.end - b.start);

function boxAround(a: Box, b: Box): Box {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

/** A span's relations name their targets by offsets, which are converted too. */
function converted<T extends Extent & { relations?: Relation[] }>(extent: T, convert: (offset: number) => number): T {
  const moved = { ...extent, start: convert(extent.start), end: convert(extent.end) };
  if (!extent.relations) return moved;
  return { ...moved, relations: extent.relations.map(({ label, to }) => ({ label, to: converted(to, convert) })) };
}

/** The index of the first extent that ends after the offset; the length if none does. */
export function indexAt(extents: Extent[], offset: number): number {
  let low = 0;
  let high = extents.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (extents[middle]!.end > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** One page's text, with its tokens, lines and word boxes. */
export class PageText {
  readonly text: string;
  /** One direction for the whole page. If the arrow keys turned with each line, they would bounce between two lines. */
  readonly rightToLeft: boolean;
  /** What is to be marked. */
  readonly part: Part;
  /** Only those of the part, so that the selection starts there and skips the rest. */
  readonly tokens: Extent[];
  /** The page's lines. A very long line is cut at sentence ends, so that each block stays quick to draw. */
  readonly blocks: Extent[] = [];
  private readonly words: (Extent & { box: Box })[];
  private readonly units: number[] = [0];

  constructor(text: string, words: Pick<Words, "tokens" | "offsets" | "boxes">, part?: number[][] | null) {
    this.text = text;
    this.rightToLeft = readsRightToLeft(text);
    for (const character of text) this.units.push(this.units.at(-1)! + character.length);
    const extent = ([start, end]: number[]): Extent => ({ start: this.toUnits(start!), end: this.toUnits(end!) });
    this.part = part?.map(extent) ?? null;
    this.tokens = tokensInside(this.part, words.tokens.map(extent));
    this.words = words.offsets.map((pair, index) => ({ ...extent(pair), box: words.boxes[index] as Box }));
    let start = 0;
    for (const line of text.split("\n")) {
      this.addBlocks(start, start + line.length);
      start += line.length + 1;
    }
  }

  toUnits(points: number): number {
    return this.units[points] ?? this.text.length;
  }

  inUnits<T extends Extent>(inPoints: T): T {
    return converted(inPoints, (offset) => this.toUnits(offset));
  }

  inPoints<T extends Extent>(inUnits: T): T {
    return converted(inUnits, (offset) => this.toPoints(offset));
  }

  toPoints(units: number): number {
    return this.units.length === this.text.length + 1 ? units : this.units.findIndex((each) => each >= units);
  }

  slice({ start, end }: Extent): string {
    return this.text.slice(start, end);
  }

  /** The token there, or else the nearest on that line. */
  tokenAt(offset: number): Extent {
    const index = indexAt(this.tokens, offset);
    const before = this.tokens[index - 1];
    const after = this.tokens[index];
    const pastLineEnd = !after || (after.start > offset && this.text.slice(offset, after.start).includes("\n"));
    return (pastLineEnd ? (before ?? after) : after) ?? { start: 0, end: 0 };
  }

  tokenBeside({ start, end }: Extent, by: 1 | -1): Extent | undefined {
    return by > 0 ? this.tokens[indexAt(this.tokens, end)] : this.tokens.findLast((token) => token.start < start);
  }

  /** A whole emoji, or a letter with its marks. */
  characterAt(offset: number): Extent {
    const found = graphemes.segment(this.text).containing(Math.max(0, Math.min(offset, this.text.length - 1)));
    return found ? { start: found.index, end: found.index + found.segment.length } : { start: 0, end: 0 };
  }

  /** The lines that it touches, without white space at either end. */
  wholeLines({ start, end }: Extent): Extent | undefined {
    const from = this.blocks.findLast((block) => block.start <= start)!.start;
    const to = (this.blocks.find((block) => block.end >= end) ?? this.blocks.at(-1)!).end;
    return this.trimmed({ start: from, end: to });
  }

  trimmed(extent: Extent): Extent | undefined {
    const piece = this.slice(extent);
    const start = extent.start + piece.length - piece.trimStart().length;
    return piece.trim() ? { start, end: start + piece.trim().length } : undefined;
  }

  /** Every place with the same words, wherever its lines break. Part of a word matches anywhere. */
  occurrences(extent: Extent): Extent[] {
    const starts = new Set(this.tokens.map(({ start }) => start));
    const ends = new Set(this.tokens.map(({ end }) => end));
    const letters = [
      ...this.slice(extent)
        .replace(/(?<=\p{L})-\n\s*(?=\p{Ll})/gu, "")
        .replace(/\s+/g, " "),
    ];
    const pattern = letters.map((letter) => (letter === " " ? "\\s+" : `\\u{${letter.codePointAt(0)!.toString(16)}}`));
    const whole = ({ start, end }: Extent): boolean => starts.has(start) && ends.has(end);
    return [...this.text.matchAll(new RegExp(pattern.join("(?:-\\n[ \\t]*)?"), "giu"))]
      .filter(([found]) => found === found.toUpperCase() || found[0] === letters[0]) // Rose is ROSE, but not rose
      .map((found) => ({ start: found.index, end: found.index + found[0].length }))
      .filter((place) => (whole(place) || !whole(extent)) && isInside(this.part, place));
  }

  /** The boxes around an extent on the scan, one for each line. */
  boxesOf(extent: Extent): Box[] {
    const boxes: Box[] = [];
    for (let index = indexAt(this.words, extent.start); this.words[index]; index++) {
      const { start, box } = this.words[index]!;
      if (start >= extent.end) break;
      const last = boxes.at(-1);
      if (!last || this.text.slice(this.words[index - 1]!.end, start).includes("\n")) boxes.push(box);
      else boxes[boxes.length - 1] = boxAround(last, box);
    }
    return boxes;
  }

  /** The offset under a point of the scan: in the nearest word within `reach`, as far along as the point is. */
  offsetAtPoint(x: number, y: number, reach: number): number | undefined {
    let nearest: (Extent & { box: Box }) | undefined;
    let distance = reach;
    for (const word of this.words) {
      const [left, top, right, bottom] = word.box;
      const away = Math.max(left - x, 0, x - right) + 3 * Math.max(top - y, 0, y - bottom);
      if (away < distance) {
        nearest = word;
        distance = away;
      }
    }
    if (!nearest) return undefined;
    const along = Math.min(0.999, Math.max(0, (x - nearest.box[0]) / (nearest.box[2] - nearest.box[0] || 1)));
    const backwards = readsRightToLeft(this.slice(nearest));
    return nearest.start + Math.floor((backwards ? 0.999 - along : along) * (nearest.end - nearest.start));
  }

  private addBlocks(start: number, end: number): void {
    while (end - start > 1.5 * LONGEST_BLOCK) {
      const ahead = this.text.slice(start + LONGEST_BLOCK / 2, start + 1.5 * LONGEST_BLOCK);
      const stop = /(?<=\p{Ll}{3} ?)[.!?]\s?["'’”]?\s+|。/u.exec(ahead); // not after Mrs.
      const cut = stop
        ? start + LONGEST_BLOCK / 2 + stop.index + stop[0].length
        : this.tokenAt(start + LONGEST_BLOCK).start;
      if (cut <= start || cut >= end) break;
      this.blocks.push({ start, end: cut });
      start = cut;
    }
    this.blocks.push({ start, end });
  }
}
