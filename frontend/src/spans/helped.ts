import type { Span, Suggestion } from "../api/types";
import { Editor, inReadingOrder, type Mark } from "./editor";
import { same } from "./sheet";

const keyOf = ({ start, end, label }: Suggestion): string => `${start}/${end}/${label}`;

/** An editor with suggestions among its marks. One becomes a span when it is accepted, or changed in any way. */
export class HelpedEditor extends Editor {
  private readonly offered = new Map<string, { suggestion: Suggestion; id: number }>();

  get suggestions(): Mark[] {
    return this.marks.filter((mark) => mark.suggested);
  }

  /** All that were put before the annotator, whatever became of them. */
  get shown(): Suggestion[] {
    return [...this.offered.values()].map(({ suggestion }) => suggestion);
  }

  /** To be given to `offer` after a reload. */
  get turnedDown(): string[] {
    return [...this.offered].filter(([, { id }]) => !this.marks.some((mark) => mark.id === id)).map(([key]) => key);
  }

  /** The latest offer replaces what is untouched of the earlier ones. It is no step to undo. */
  offer(suggestions: Suggestion[], turnedDown: string[] = []): void {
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
      if (!turnedDown.includes(keyOf(suggestion))) added.push(mark);
    }
    if (!added.length && !withdrawn.size) return;
    const amended = (marks: Mark[]): Mark[] =>
      [
        ...marks.filter((mark) => !(mark.suggested && withdrawn.has(mark.id))),
        ...added.filter((mark) => !marks.some((other) => !other.suggested && same(mark, other))),
      ].sort(inReadingOrder);
    [this.marks, this.past, this.future] = [amended(this.marks), this.past.map(amended), this.future.map(amended)];
    this.notify();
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
