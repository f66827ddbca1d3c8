import type { Label, Span } from "../api/types";
import { Observable } from "../workbench/observable";
import { type Extent, same, sameSpan, type Sheet, union } from "./sheet";

export interface Mark extends Span {
  id: number;
  /** It is drawn and can be taken in hand, but is no part of the answer. */
  suggested?: boolean;
}

export const inReadingOrder = (a: Mark, b: Mark): number => a.start - b.start || b.end - a.end || a.id - b.id;

/** The spans on one page, the selection, and their undo history. */
export class Editor extends Observable {
  marks: Mark[];
  /** The selection runs from the anchor to the focus. Each is a token or a character. */
  anchor: Extent;
  focus: Extent;
  /** The span that keys act on, until the selection moves. */
  activeId: number | undefined;
  readonly sheet: Sheet;
  protected past: Mark[][] = [];
  protected future: Mark[][] = [];
  private nextId = 0;

  constructor(sheet: Sheet, spans: Span[]) {
    super();
    this.sheet = sheet;
    this.marks = spans.map((span) => ({ ...sheet.inUnits(span), id: this.nextId++ })).sort(inReadingOrder);
    this.anchor = this.focus = sheet.tokenAt(0);
  }

  get selection(): Extent {
    return union(this.anchor, this.focus);
  }

  get active(): Mark | undefined {
    return this.marks.find((mark) => mark.id === this.activeId);
  }

  get edited(): boolean {
    return this.past.length + this.future.length > 0;
  }

  get made(): Mark[] {
    return this.marks.filter((mark) => !mark.suggested);
  }

  /** As the API takes them. */
  spans(): Span[] {
    const { sheet } = this;
    return this.made.map(({ start, end, label, note, unsure }) => {
      return { start: sheet.toPoints(start), end: sheet.toPoints(end), label, note, unsure };
    });
  }

  select(focus: Extent | undefined, extend = false): void {
    if (!focus) return;
    this.focus = focus;
    if (!extend) this.anchor = focus;
    this.activeId = undefined;
    this.notify();
  }

  move(by: 1 | -1, extend: boolean, byCharacter: boolean): void {
    const { sheet, focus } = this;
    if (!byCharacter) return this.select(sheet.tokenBeside(extend ? focus : this.selection, by), extend);
    // From whole tokens, the first step works on the selection's own end.
    if (!same(focus, sheet.characterAt(focus.start)) || !same(this.anchor, sheet.characterAt(this.anchor.start))) {
      const { start, end } = this.selection;
      [this.anchor, this.focus] = [sheet.characterAt(start), sheet.characterAt(end - 1)];
      if (!extend) return this.select(by > 0 ? this.anchor : this.focus);
    }
    this.select(sheet.characterAt(by > 0 ? this.focus.end : this.focus.start - 1), extend);
  }

  activate(mark: Mark | undefined): void {
    if (!mark) return;
    const { sheet } = this;
    const within = (token: Extent): Extent => ({
      start: Math.max(token.start, mark.start),
      end: Math.min(token.end, mark.end),
    });
    const [first, last] = [within(sheet.tokenAt(mark.start)), within(sheet.tokenAt(mark.end - 1))];
    [this.anchor, this.focus] = first.start < first.end && last.start < last.end ? [first, last] : [mark, mark];
    this.activeId = mark.id;
    this.notify();
  }

  /** To the next span or the one before, from the active one or else from the selection. */
  step(by: 1 | -1): void {
    const { marks, active, selection } = this;
    if (active) return this.activate(marks.at((marks.indexOf(active) + by) % marks.length));
    const near = by > 0 ? marks.find((m) => m.end > selection.start) : marks.findLast((m) => m.start < selection.end);
    this.activate(near ?? marks.at(by > 0 ? 0 : -1));
  }

  /** Relabels the active span, unless `also` asks for a further label or the label is of the other sort. */
  apply(label: Label, labels: Label[], also = false): void {
    const { active, sheet } = this;
    const sameSort = labels.find(({ id }) => id === active?.label)?.region === label.region;
    const extent = label.region ? sheet.wholeLines(this.selection) : sheet.trimmed(this.selection);
    if (active && sameSort && !also) return this.change({ label: label.id });
    if (!extent) return;
    const existing = this.made.find((mark) => same(mark, extent) && mark.label === label.id);
    const mark = existing ?? this.newMark(extent, label.id);
    if (!existing) this.commit([...this.marks, mark]);
    this.activate(mark);
  }

  /** Changes the active span. If that makes it the twin of another, the two become one. */
  change(changes: Partial<Span>): void {
    const { active } = this;
    if (!active) return;
    const changed = { ...active, ...changes };
    if (JSON.stringify(changed) === JSON.stringify(active)) return this.activate(active);
    const twin = this.marks.find((mark) => mark !== active && sameSpan(mark, changed));
    if (twin) changed.note = [...new Set([changed.note, twin.note])].filter(Boolean).join("; ");
    this.commit([...this.marks.filter((mark) => mark !== active && mark !== twin), changed]);
    this.activate(changed);
  }

  /** Moves one edge of the active span by a token or, for a region, by a line. */
  nudge(edge: "start" | "end", by: 1 | -1, byLines: boolean): void {
    const { active, sheet } = this;
    if (!active) return;
    const unit = (token: Extent | undefined): Extent | undefined =>
      token && byLines ? sheet.wholeLines(token) : token;
    const outwards = by > 0 === (edge === "end");
    const own = unit(sheet.tokenAt(edge === "start" ? active.start : active.end - 1));
    const beside = own && unit(sheet.tokenBeside(outwards ? active : own, by));
    const resized = beside && { start: active.start, end: active.end, [edge]: beside[edge] };
    if (resized && resized.start < resized.end) this.change(resized);
  }

  /** The active span or, with none, the shortest at the selection. */
  remove(): void {
    const { start, end } = this.selection;
    const around = this.marks.filter((mark) => mark.start <= start && end <= mark.end);
    const doomed = this.active ?? around.sort((a, b) => a.end - a.start - (b.end - b.start))[0];
    if (doomed) this.commit(this.marks.filter((mark) => mark !== doomed));
    this.notify();
  }

  /** Returns how many more it marked. */
  labelOccurrences(): number {
    const { active, marks, made } = this;
    if (!active) return 0;
    const isNew = (place: Extent): boolean => !made.some((mark) => mark.label === active.label && same(mark, place));
    const added = this.sheet.occurrences(active).filter(isNew);
    if (added.length) this.commit([...marks, ...added.map((place) => this.newMark(place, active.label))]);
    this.notify();
    return added.length;
  }

  undo(): boolean {
    return this.travel(this.past, this.future);
  }

  redo(): boolean {
    return this.travel(this.future, this.past);
  }

  private travel(from: Mark[][], to: Mark[][]): boolean {
    const marks = from.pop();
    if (!marks) return false;
    to.push(this.marks);
    const restored = marks.find((mark) => !this.marks.includes(mark));
    this.marks = marks;
    this.activate(restored);
    this.notify();
    return true;
  }

  protected newMark({ start, end }: Extent, label: number): Mark {
    return { start, end, label, note: "", unsure: false, id: this.nextId++ };
  }

  protected commit(marks: Mark[]): void {
    this.past.push(this.marks);
    this.future = [];
    this.marks = marks.sort(inReadingOrder);
  }
}
