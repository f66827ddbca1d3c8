import { type Extent, indexAt, PageText } from "./pageText";

/** Where the text is on screen. Each block is one text node, so the browser shapes and orders it untouched. */
export class Geometry {
  private readonly pane: HTMLElement;
  private readonly pageText: PageText;

  constructor(pane: HTMLElement, pageText: PageText) {
    this.pane = pane;
    this.pageText = pageText;
  }

  ranges(extent: Extent | undefined): Range[] {
    const { blocks } = this.pageText;
    const ranges: Range[] = [];
    if (!extent) return ranges;
    for (let index = indexAt(blocks, extent.start); blocks[index] && blocks[index]!.start < extent.end; index++) {
      const { start, end } = blocks[index]!;
      const node = this.pane.children[index]?.querySelector(".words")?.firstChild;
      if (node) ranges.push(rangeIn(node, Math.max(extent.start, start) - start, Math.min(extent.end, end) - start));
    }
    return ranges;
  }

  blockAt(y: number): Extent {
    const index = [...this.pane.children].findIndex((block) => block.getBoundingClientRect().bottom > y);
    return this.pageText.blocks.at(index)!;
  }

  /** The character under a point; with `nearest`, the closest on that line. */
  offsetAt(x: number, y: number, nearest: boolean): number | undefined {
    const block = this.blockAt(y);
    let best: Extent | undefined;
    let distance = nearest ? Infinity : 12;
    for (const token of this.tokensIn(block)) {
      const away = this.distance(token, x, y);
      if (away < distance) {
        best = token;
        distance = away;
      }
    }
    if (!best) return nearest ? block.start : undefined;
    const offsets = Array.from({ length: Math.min(best.end - best.start, 200) }, (_, step) => best.start + step);
    const distances = offsets.map((start) => this.distance({ start, end: start + 1 }, x, y));
    return offsets[distances.indexOf(Math.min(...distances))];
  }

  /** The token above or below, by rows as they wrap on screen. */
  tokenInNextRow(from: Extent, by: 1 | -1): Extent | undefined {
    const here = this.rect(from);
    const edge = this.rowEnd(from, by);
    const entry = this.pageText.tokenBeside(edge, by);
    if (!entry || !here) return undefined;
    const row = this.tokensIn(
      by > 0
        ? { start: entry.start, end: this.rowEnd(entry, 1).end }
        : { start: this.rowEnd(entry, -1).start, end: entry.end },
    );
    const away = row.map((token) => Math.abs((this.rect(token)?.left ?? 0) - here.left));
    return row[away.indexOf(Math.min(...away))];
  }

  rowEnd(from: Extent, by: 1 | -1): Extent {
    const top = this.rect(from)?.top ?? 0;
    let last = from;
    for (let next = this.pageText.tokenBeside(last, by); next; next = this.pageText.tokenBeside(next, by)) {
      if (Math.abs((this.rect(next)?.top ?? top) - top) > 10) break;
      last = next;
    }
    return last;
  }

  reveal(extent: Extent): void {
    const rect = this.rect(extent);
    if (!rect) return;
    const frame = this.pane.getBoundingClientRect();
    const below = Math.max(0, rect.bottom + 70 - frame.bottom);
    const above = Math.max(0, frame.top + 40 - rect.top);
    this.pane.scrollTop += below - above;
  }

  /** Leaves a few lines above it in view. */
  revealAtTop(extent: Extent): void {
    const rect = this.rect(extent);
    if (rect) this.pane.scrollTop += rect.top - this.pane.getBoundingClientRect().top - 120;
  }

  private tokensIn({ start, end }: Extent): Extent[] {
    const { tokens } = this.pageText;
    return tokens.slice(indexAt(tokens, start), indexAt(tokens, end) + 1).filter((token) => token.start < end);
  }

  private rect(extent: Extent): DOMRect | undefined {
    return this.ranges(extent)[0]?.getClientRects()[0];
  }

  private distance(extent: Extent, x: number, y: number): number {
    const rects = this.ranges(extent).flatMap((range) => [...range.getClientRects()]);
    return Math.min(
      ...rects.map((r) => Math.max(r.left - x, 0, x - r.right) + 20 * Math.max(r.top - 4 - y, 0, y - r.bottom - 4)),
    );
  }
}

export function rangeIn(node: Node, start: number, end: number): Range {
  const range = new Range();
  range.setStart(node, start);
  range.setEnd(node, end);
  return range;
}
