import { computed, type Signal, signal } from "@preact/signals";
import type { Label, Relation, Span } from "../../../api/types";
import { detailsOf, followTargets, mergedDetails, sameDetails } from "../../../workbench/details";
import { keyOf, sameSpan, without } from "../../../workbench/draft";
import { type Extent, PageText, same, shortestFirst, union } from "./pageText";
import { isInside } from "./part";

/** A span as the editor holds it, with its own offsets and those of its relations' targets in UTF-16 units. */
export interface Mark extends Span {
  id: number;
  /** It is drawn and can be selected, but is not part of the answer. */
  suggested?: boolean;
  /** The name of the source that suggested it. */
  suggestedBy?: string;
}

/** What a step has done beyond this page, and takes back or does again with it. */
export interface SideEffect {
  undo: () => void;
  redo: () => void;
}

export const inReadingOrder = (a: Mark, b: Mark): number => a.start - b.start || b.end - a.end || a.id - b.id;

const saysTheSame = (a: Mark, b: Mark): boolean =>
  sameSpan(a, b) && sameDetails(a, b) && a.note === b.note && a.unsure === b.unsure && a.suggested === b.suggested;

/** The spans on one page, the selection, and their undo history. */
export class SpanEditor {
  /** In reading order. */
  readonly marks: Signal<Mark[]>;
  /** The selection runs from the anchor to the focus. Each is a token or a character. */
  readonly anchor: Signal<Extent>;
  readonly focus: Signal<Extent>;
  /** The span that keys act on, until the selection moves. */
  readonly activeId = signal<number | undefined>(undefined);

  readonly selection = computed(() => union(this.anchor.value, this.focus.value));
  readonly active = computed(() => this.marks.value.find((mark) => mark.id === this.activeId.value));
  /** The marks that are part of the answer, which suggestions are not. */
  readonly made = computed(() => this.marks.value.filter((mark) => !mark.suggested));

  /** What a mark that is not part of the answer is called on screen. */
  readonly pendingName: string = "suggested";
  readonly pageText: PageText;
  protected past: Mark[][] = [];
  protected future: Mark[][] = [];
  /** By the number of their step, from 1. */
  private readonly sideEffects = new Map<number, SideEffect>();
  private nextId = 0;

  constructor(pageText: PageText, spans: Span[]) {
    this.pageText = pageText;
    const marks = spans.map((span) => ({ ...pageText.inUnits(span), id: this.nextId++ }));
    const firstToken = pageText.tokenAt(0);
    this.marks = signal(marks.sort(inReadingOrder));
    this.anchor = signal(firstToken);
    this.focus = signal(firstToken);
  }

  get edited(): boolean {
    return this.past.length + this.future.length > 0;
  }

  /** The answer's spans as the API takes them, with offsets in code points. */
  spans(): Span[] {
    return this.made.value.map((mark) => {
      const { start, end, label, note, unsure, text_changed } = mark;
      return this.pageText.inPoints({ start, end, label, note, unsure, text_changed, ...detailsOf(mark) });
    });
  }

  /** Saving a page says that its author has looked at the spans whose text was corrected. */
  confirmedSpans(): Span[] {
    return this.spans().map((span) => ({ ...span, text_changed: false }));
  }

  select(focus: Extent | undefined, extend = false): void {
    if (!focus) return;
    this.focus.value = focus;
    if (!extend) this.anchor.value = focus;
    this.activeId.value = undefined;
  }

  move(by: 1 | -1, extend: boolean, byCharacter: boolean): void {
    const { pageText } = this;
    const focus = this.focus.value;
    if (!byCharacter) return this.select(pageText.tokenBeside(extend ? focus : this.selection.value, by), extend);
    // If whole tokens are selected, go over to the characters at their two ends first.
    if (
      !same(focus, pageText.characterAt(focus.start)) ||
      !same(this.anchor.value, pageText.characterAt(this.anchor.value.start))
    ) {
      const { start, end } = this.selection.value;
      this.anchor.value = pageText.characterAt(start);
      this.focus.value = pageText.characterAt(end - 1);
      if (!extend) return this.select(by > 0 ? this.anchor.value : this.focus.value);
    }
    this.select(pageText.characterAt(by > 0 ? this.focus.value.end : this.focus.value.start - 1), extend);
  }

  activate(mark: Mark | undefined): void {
    if (!mark) return;
    const { pageText } = this;
    const within = (token: Extent): Extent => ({
      start: Math.max(token.start, mark.start),
      end: Math.min(token.end, mark.end),
    });
    const first = within(pageText.tokenAt(mark.start));
    const last = within(pageText.tokenAt(mark.end - 1));
    const endsOnTokens = first.start < first.end && last.start < last.end;
    this.anchor.value = endsOnTokens ? first : mark;
    this.focus.value = endsOnTokens ? last : mark;
    this.activeId.value = mark.id;
  }

  /** Activates the next span or the one before, counting from the active one or else from the selection. */
  step(by: 1 | -1): void {
    const marks = this.marks.value;
    const active = this.active.value;
    const selection = this.selection.value;
    if (active) return this.activate(marks.at((marks.indexOf(active) + by) % marks.length));
    const near = by > 0 ? marks.find((m) => m.end > selection.start) : marks.findLast((m) => m.start < selection.end);
    this.activate(near ?? marks.at(by > 0 ? 0 : -1));
  }

  /**
   * Labels the selection. An active span is relabelled instead, unless `also` asks for a further label, or one of the
   * two labels is for whole lines and the other is not.
   */
  apply(label: Label, labels: Label[], also = false): void {
    const { pageText } = this;
    const active = this.active.value;
    const sameSort = labels.find(({ id }) => id === active?.label)?.region === label.region;
    const extent = label.region ? pageText.wholeLines(this.selection.value) : pageText.trimmed(this.selection.value);
    if (active && sameSort && !also) return this.change({ label: label.id });
    if (!extent || !isInside(pageText.part, extent)) return;
    const existing = this.made.value.find((mark) => same(mark, extent) && mark.label === label.id);
    const mark = existing ?? this.newMark(extent, label.id);
    if (!existing) this.commit([...this.marks.value, mark]);
    this.activate(mark);
  }

  /** Changes the active span. */
  change(changes: Partial<Span>): void {
    const active = this.active.value;
    if (active) this.activate(this.changeMark(active.id, changes));
  }

  /**
   * Changes a span, or accepts a suggestion with changes, and leaves the selection alone. The relations to it follow it.
   * If it becomes the twin of another, the two become one. Returns it as it is now, or undefined if it is gone.
   */
  changeMark(id: number, changes: Partial<Span>): Mark | undefined {
    const before = this.marks.value.find((mark) => mark.id === id);
    if (!before) return undefined;
    const changed = { ...before, ...changes };
    if (before.suggested) changed.suggested = false;
    const leavesThePart = isInside(this.pageText.part, before) && !isInside(this.pageText.part, changed);
    if (saysTheSame(changed, before) || leavesThePart) return before;
    const twin = this.marks.value.find((mark) => mark !== before && sameSpan(mark, changed));
    if (twin && !twin.suggested) {
      changed.note = [...new Set([changed.note, twin.note])].filter(Boolean).join("; ");
      Object.assign(changed, mergedDetails(changed, twin));
    }
    const marks = [...this.marks.value.filter((mark) => mark !== before && mark !== twin), changed];
    this.commit(marks.map((mark) => followTargets(mark, (to) => (sameSpan(to, before) ? changed : to))));
    return changed;
  }

  /**
   * Gives a span's label and link to other places, as one step to undo. It accepts the suggestions at those places, and
   * makes spans where there are none.
   */
  linkAlike(model: Mark, places: Extent[], sideEffect?: SideEffect): void {
    const { label, link } = model;
    const wanted = [model, ...places].map(({ start, end }) => ({ start, end, label }));
    const keys = new Set(wanted.map(keyOf));
    const linked = (mark: Mark): Mark => (keys.has(keyOf(mark)) ? { ...mark, link, suggested: false } : mark);
    const added = without(wanted, this.marks.value).map((place) => this.newMark(place, label));
    this.commit([...this.marks.value, ...added].map(linked));
    if (sideEffect) this.sideEffects.set(this.past.length, sideEffect);
  }

  /** The active span or, with none, the shortest span around the selection. */
  markAtSelection(except?: Mark): Mark | undefined {
    const { start, end } = this.selection.value;
    const around = this.marks.value.filter((mark) => mark.start <= start && end <= mark.end).sort(shortestFirst);
    const candidates = this.active.value ? [this.active.value] : around;
    return candidates.find((mark) => mark.id !== except?.id);
  }

  /** Adds a relation from a span. */
  relate(id: number, relation: Relation): void {
    const source = this.marks.value.find((mark) => mark.id === id);
    this.changeMark(id, { relations: [...(source?.relations ?? []), relation] });
  }

  /** Moves one edge of the active span by a token or, for a region, by a line. */
  nudge(edge: "start" | "end", by: 1 | -1, byLines: boolean): void {
    const { pageText } = this;
    const active = this.active.value;
    if (!active) return;
    const unit = (token: Extent | undefined): Extent | undefined =>
      token && byLines ? pageText.wholeLines(token) : token;
    const outwards = edge === "end" ? by > 0 : by < 0;
    const own = unit(pageText.tokenAt(edge === "start" ? active.start : active.end - 1));
    const beside = own && unit(pageText.tokenBeside(outwards ? active : own, by));
    const resized = beside && { start: active.start, end: active.end, [edge]: beside[edge] };
    if (resized && resized.start < resized.end) this.change(resized);
  }

  remove(): void {
    const target = this.markAtSelection();
    if (target) this.commit(this.marks.value.filter((mark) => mark !== target));
  }

  /** Gives the active span's label to the same words elsewhere on the page. Returns how many it labelled. */
  labelOccurrences(): number {
    const active = this.active.value;
    if (!active) return 0;
    const isNew = (place: Extent): boolean =>
      !this.made.value.some((mark) => mark.label === active.label && same(mark, place));
    const added = this.pageText.occurrences(active).filter(isNew);
    if (added.length) this.commit([...this.marks.value, ...added.map((place) => this.newMark(place, active.label))]);
    return added.length;
  }

  undo(): boolean {
    this.sideEffects.get(this.past.length)?.undo();
    return this.moveInHistory(this.past, this.future);
  }

  redo(): boolean {
    if (this.future.length) this.sideEffects.get(this.past.length + 1)?.redo();
    return this.moveInHistory(this.future, this.past);
  }

  private moveInHistory(from: Mark[][], to: Mark[][]): boolean {
    const marks = from.pop();
    if (!marks) return false;
    to.push(this.marks.value);
    const restored = marks.filter((mark) => !this.marks.value.includes(mark));
    // A span that comes back, or moves back, brings back the spans that have relations to it too.
    const moved = restored.find((mark) => !this.marks.value.some((other) => sameSpan(mark, other)));
    const stillActive = restored.find((mark) => mark.id === this.activeId.value);
    this.marks.value = marks;
    this.activate(moved ?? stillActive ?? restored[0]);
    return true;
  }

  protected newMark({ start, end }: Extent, label: number): Mark {
    return { start, end, label, note: "", unsure: false, text_changed: false, id: this.nextId++ };
  }

  /** A relation goes when its target does. */
  protected checkRelations(marks: Mark[]): Mark[] {
    const places = new Set(marks.filter((mark) => !mark.suggested).map(keyOf));
    return marks.map((mark) => followTargets(mark, (to) => (places.has(keyOf(to)) ? to : undefined)));
  }

  protected commit(marks: Mark[]): void {
    this.past.push(this.marks.value);
    this.sideEffects.delete(this.past.length); // It belonged to a step that was undone.
    this.future = [];
    this.marks.value = this.checkRelations(marks).sort(inReadingOrder);
  }
}
