import type { Place, Span, Suggestion } from "../api/types";
import { type Change, keyOf, placeOf } from "../workbench/draft";
import { Editor, inReadingOrder, type Mark } from "./editor";
import { same } from "./sheet";

/** An editor with suggestions among its marks. One becomes a span when it is accepted, or changed in any way. */
export class HelpedEditor extends Editor {
  private readonly offered = new Map<string, { suggestion: Suggestion; id: number }>();
  private latestOffer: Suggestion[] = [];
  /** Before a reload, or in another browser. */
  private rejectedEarlier: Place[] = [];

  get suggestions(): Mark[] {
    return this.marks.filter((mark) => mark.suggested);
  }

  /** All that were put before the annotator, whatever became of them. */
  get shown(): Suggestion[] {
    return [...this.offered.values()].map(({ suggestion }) => suggestion);
  }

  /** Those that were deleted or resized, and whose words are not marked. */
  get turnedDown(): Place[] {
    const marked = new Set(this.made.map(({ start, end }) => `${start}/${end}`));
    const dashed = new Set(this.suggestions.map(keyOf));
    const known = new Map([...this.rejectedEarlier, ...this.shown].map((each) => [keyOf(each), placeOf(each)]));
    return [...known.values()].filter((place) => {
      const inUnits = this.sheet.inUnits(place);
      return !marked.has(`${inUnits.start}/${inUnits.end}`) && !dashed.has(keyOf(inUnits));
    });
  }

  /** A change that was not made in this editor. It is no step to undo, and no undo takes it back. */
  takeIn(change: Change, rejected: Place[]): void {
    const inUnits = (place: Place): string => keyOf(this.sheet.inUnits(place));
    const replaced = new Set([...change.removed, ...change.spans].map(inUnits));
    const added = change.spans
      .map((span) => this.sheet.inUnits(span))
      .map((span) => ({ ...this.newMark(span, span.label), ...span }));
    // The suggestions that it touches are offered afresh, if they are still wanted.
    const touched = [...change.removed, ...change.spans, ...change.rejected, ...change.unrejected];
    const withdrawn = new Set<number>();
    for (const [key, { suggestion, id }] of this.offered) {
      if (!touched.some((place) => same(place, suggestion))) continue;
      withdrawn.add(id);
      this.offered.delete(key);
    }
    const stays = (mark: Mark): boolean => (mark.suggested ? !withdrawn.has(mark.id) : !replaced.has(keyOf(mark)));
    this.rewriteHistory((marks) => [...marks.filter(stays), ...added]);
    this.place(this.latestOffer, rejected);
  }

  /** The latest offer replaces what is untouched of the earlier ones. It is no step to undo. */
  offer(suggestions: Suggestion[], rejected = this.rejectedEarlier): void {
    this.place(suggestions, rejected);
    this.notify();
  }

  private place(suggestions: Suggestion[], rejected: Place[]): void {
    this.latestOffer = suggestions;
    this.rejectedEarlier = rejected;
    const turnedDown = new Set(rejected.map(keyOf));
    const current = new Set(suggestions.map(keyOf));
    const untouched = new Set(this.suggestions.map(({ id }) => id));
    const withdrawn = new Set<number>();
    for (const [key, { id }] of this.offered) {
      if (current.has(key) || !untouched.has(id) || id === this.activeId) continue;
      withdrawn.add(id);
      this.offered.delete(key);
    }
    const added: Mark[] = [];
    for (const suggestion of suggestions.filter((each) => !this.offered.has(keyOf(each)))) {
      const mark = { ...this.newMark(this.sheet.inUnits(suggestion), suggestion.label), suggested: true };
      if (this.edited && this.made.some((other) => same(mark, other))) continue; // it came too late to be seen
      this.offered.set(keyOf(suggestion), { suggestion, id: mark.id });
      if (!turnedDown.has(keyOf(suggestion))) added.push(mark);
    }
    if (!added.length && !withdrawn.size) return;
    this.rewriteHistory((marks) => [
      ...marks.filter((mark) => !(mark.suggested && withdrawn.has(mark.id))),
      ...added.filter((mark) => !marks.some((other) => !other.suggested && same(mark, other))),
    ]);
  }

  private rewriteHistory(amend: (marks: Mark[]) => Mark[]): void {
    const amended = (marks: Mark[]): Mark[] => amend(marks).sort(inReadingOrder);
    this.marks = amended(this.marks);
    this.past = this.past.map(amended);
    this.future = this.future.map(amended);
  }

  /** Accepts the one in hand, if there is one, and takes the next in hand. */
  acceptAndGoOn(): void {
    if (this.active?.suggested) this.change({});
    this.toNextSuggestion(this.active);
  }

  /** Returns how many. */
  acceptAll(): number {
    const { length } = this.suggestions;
    if (length) this.commit(this.marks.map((mark) => (mark.suggested ? { ...mark, suggested: false } : mark)));
    this.notify();
    return length;
  }

  change(changes: Partial<Span>): void {
    super.change(this.active?.suggested ? ({ ...changes, suggested: false } as Partial<Mark>) : changes);
  }

  remove(): void {
    const { active } = this;
    super.remove();
    if (active?.suggested) this.toNextSuggestion(active);
  }

  labelOccurrences(): number {
    this.change({});
    return super.labelOccurrences();
  }

  /** A span made by hand answers the suggestions for the same words. */
  protected commit(marks: Mark[]): void {
    const known = new Set(this.marks.map(({ id }) => id));
    const fresh = marks.filter(({ id }) => !known.has(id));
    super.commit(marks.filter((mark) => !mark.suggested || !fresh.some((other) => same(mark, other))));
  }

  private toNextSuggestion(after: Mark | undefined): void {
    const { suggestions, selection } = this;
    const next = suggestions.find((mark) => (after ? inReadingOrder(mark, after) > 0 : mark.end > selection.start));
    this.activate(next ?? suggestions[0]);
  }
}
