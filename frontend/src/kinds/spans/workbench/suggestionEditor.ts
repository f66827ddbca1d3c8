import { computed } from "@preact/signals";
import type { Place, Relation, Schemas, Suggestion } from "../../../api/types";
import { sourceName } from "../../../suggesters/sourceName";
import { type Change, keyOf, placeOf, sameSpan } from "../../../workbench/draft";
import { same } from "../editor/pageText";
import { inReadingOrder, type Mark, SpanEditor } from "../editor/spanEditor";

/** An editor with suggestions among its marks. One becomes a span when it is accepted, or changed in any way. */
export class SuggestionEditor extends SpanEditor {
  private readonly offered = new Map<string, { suggestion: Suggestion; id: number }>();
  private latestOffer: Suggestion[] = [];
  /** The suggestions that were rejected before a reload, or in another browser. */
  private rejectedEarlier: Place[] = [];

  /** Those that made the suggestions that are offered next. */
  suggesters: Schemas["SuggesterName"][] = [];

  readonly suggestions = computed(() => this.marks.value.filter((mark) => mark.suggested));

  /** The source of the active suggestion or, with none, the sources of all that are left. */
  readonly sourceNames = computed(() => {
    const active = this.active.value;
    const meant = active?.suggested ? [active] : this.suggestions.value;
    return [...new Set(meant.flatMap(({ suggestedBy }) => suggestedBy ?? []))];
  });

  /** Every suggestion that the annotator was shown, whether or not it was accepted. */
  get shown(): Suggestion[] {
    return [...this.offered.values()].map(({ suggestion }) => suggestion);
  }

  /** The suggestions that were deleted or resized, and whose words have no span. */
  get rejected(): Place[] {
    const marked = new Set(this.made.value.map(({ start, end }) => `${start}/${end}`));
    const pending = new Set(this.suggestions.value.map(keyOf));
    const known = new Map([...this.rejectedEarlier, ...this.shown].map((each) => [keyOf(each), placeOf(each)]));
    return [...known.values()].filter((place) => {
      const inUnits = this.pageText.inUnits(place);
      return !marked.has(`${inUnits.start}/${inUnits.end}`) && !pending.has(keyOf(inUnits));
    });
  }

  /** Applies a change that was made in another tab or browser. Undo does not take it back. */
  applyChange(change: Change, rejected: Place[]): void {
    const inUnits = (place: Place): string => keyOf(this.pageText.inUnits(place));
    const replaced = new Set([...change.removed, ...change.spans].map(inUnits));
    // A span that is changed where it stands keeps its id, so that it stays active, and an open dialog still finds it.
    const ids = new Map(this.made.value.map((mark) => [keyOf(mark), mark.id]));
    const added = change.spans
      .map((span) => this.pageText.inUnits(span))
      .map((span) => ({ ...span, id: ids.get(keyOf(span)) ?? this.newMark(span, span.label).id }));
    const addedIds = new Set(added.map(({ id }) => id));
    // The suggestions that it touches are offered afresh, if they are still wanted.
    const touched = [...change.removed, ...change.spans, ...change.rejected, ...change.unrejected];
    const withdrawn = new Set<number>();
    for (const [key, { suggestion, id }] of this.offered) {
      if (!touched.some((place) => same(place, suggestion))) continue;
      withdrawn.add(id);
      this.offered.delete(key);
    }
    const isReplaced = (mark: Mark): boolean => (mark.suggested ? withdrawn.has(mark.id) : replaced.has(keyOf(mark)));
    const stays = (mark: Mark): boolean => !isReplaced(mark) && !addedIds.has(mark.id);
    this.rewriteHistory((marks) => [...marks.filter(stays), ...added]);
    this.offer(this.latestOffer, rejected);
  }

  /** Shows these suggestions, and withdraws earlier ones that were not touched. Undo does not take it back. */
  offer(suggestions: Suggestion[], rejected = this.rejectedEarlier): void {
    this.latestOffer = suggestions;
    this.rejectedEarlier = rejected;
    const turnedDown = new Set(rejected.map(keyOf));
    const links = new Map(suggestions.map((each) => [keyOf(each), each.link]));
    const untouched = new Set(this.suggestions.value.map(({ id }) => id));
    const withdrawn = new Set<number>();
    for (const [key, { suggestion, id }] of this.offered) {
      const stands = links.has(key) && links.get(key) === suggestion.link;
      if (stands || !untouched.has(id) || id === this.activeId.value) continue;
      withdrawn.add(id);
      this.offered.delete(key);
    }
    const added: Mark[] = [];
    for (const suggestion of suggestions.filter((each) => !this.offered.has(keyOf(each)))) {
      const bare = this.newMark(this.pageText.inUnits(suggestion), suggestion.label);
      const suggestedBy = sourceName(suggestion, this.suggesters);
      const mark = { ...bare, link: suggestion.link, suggested: true, suggestedBy };
      if (this.edited && this.made.value.some((other) => same(mark, other))) continue; // The annotator got there first.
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
    const amended = (marks: Mark[]): Mark[] => this.checkRelations(amend(marks)).sort(inReadingOrder);
    this.past = this.past.map(amended);
    this.future = this.future.map(amended);
    this.marks.value = amended(this.marks.value);
  }

  /** Accepts the active suggestion, if there is one, and activates the next. */
  acceptAndAdvance(): void {
    if (this.active.value?.suggested) this.change({});
    this.toNextSuggestion(this.active.value);
  }

  /** Returns how many it accepted. */
  acceptAll(): number {
    const { length } = this.suggestions.value;
    if (length) this.commit(this.marks.value.map((mark) => (mark.suggested ? { ...mark, suggested: false } : mark)));
    return length;
  }

  remove(): void {
    const active = this.active.value;
    super.remove();
    if (active?.suggested) this.toNextSuggestion(active);
  }

  /** A relation to a suggestion accepts it. */
  relate(id: number, relation: Relation): void {
    const related = (mark: Mark): Mark => {
      if (mark.id === id) return { ...mark, relations: [...(mark.relations ?? []), relation], suggested: false };
      return mark.suggested && sameSpan(mark, relation.to) ? { ...mark, suggested: false } : mark;
    };
    this.commit(this.marks.value.map(related));
  }

  labelOccurrences(): number {
    this.change({});
    return super.labelOccurrences();
  }

  /** A span made by hand replaces the suggestions for the same words. */
  protected commit(marks: Mark[]): void {
    const known = new Set(this.marks.value.map(({ id }) => id));
    const fresh = marks.filter(({ id }) => !known.has(id));
    super.commit(marks.filter((mark) => !mark.suggested || !fresh.some((other) => same(mark, other))));
  }

  private toNextSuggestion(after: Mark | undefined): void {
    const suggestions = this.suggestions.value;
    const selection = this.selection.value;
    const next = suggestions.find((mark) => (after ? inReadingOrder(mark, after) > 0 : mark.end > selection.start));
    this.activate(next ?? suggestions[0]);
  }
}
