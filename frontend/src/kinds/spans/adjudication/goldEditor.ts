import { computed, signal } from "@preact/signals";
import { among, type Disputed, proposedSpans } from "../../../adjudication/decision";
import type { Dispute, Span } from "../../../api/types";
import { sameSpan } from "../../../workbench/draft";
import { overlap, PageText } from "../editor/pageText";
import { type Mark, SpanEditor } from "../editor/spanEditor";

/** Edits the gold spans of a page. It starts with what is agreed, and what the gold or a majority has settled. */
export class GoldEditor extends SpanEditor {
  readonly disputes: Dispute[];
  /** The index of the dispute on screen. */
  readonly place = signal(0);
  /** The indexes of the disputes in which an answer has been taken, even one with no span. */
  readonly taken = computed(() => this.takenWith.get(this.marks.value)!);
  /** The indexes of the disputes that have neither an answer taken nor a span of the adjudicator's own. */
  readonly undecided = computed(() =>
    [...this.disputes.keys()].filter((place) => !this.taken.value.includes(place) && !this.marksIn(place).length),
  );

  private readonly reviewed = new Set<number>();
  private readonly offered: Span[];
  /** `taken` is kept for each state of the marks, so that undo and redo bring it along. */
  private readonly takenWith = new WeakMap<Mark[], number[]>();

  constructor(pageText: PageText, { agreed, disputes }: Disputed, kept: { spans?: Span[]; taken?: number[] } = {}) {
    super(pageText, kept.spans ?? proposedSpans({ agreed, disputes }));
    const inUnits = (spans: Span[]): Span[] => spans.map((span) => pageText.inUnits(span));
    this.disputes = disputes.map((dispute) => ({
      ...pageText.inUnits(dispute),
      options: dispute.options.map(inUnits),
    }));
    this.offered = [...inUnits(agreed), ...this.disputes.flatMap(({ options }) => options.flat())];
    const proposed = [...disputes.keys()].filter((place) => disputes[place]!.proposal !== null);
    this.takenWith.set(this.marks.value, kept.taken ?? proposed);
    this.turnTo(this.undecided.value[0] ?? 0);
  }

  /** Whether a dispute is decided only by the gold or the majority that it came with. */
  isProposed(place: number): boolean {
    return this.disputes[place]!.proposal !== null && !this.reviewed.has(place);
  }

  /** Turns to the first dispute about a label, preferring one of the given kind. */
  seek(label: number | undefined, kind: string | undefined): void {
    const over = this.disputes.filter(({ options }) => options.flat().some((span) => span.label === label));
    const found = over.find((dispute) => dispute.kind === kind) ?? over[0];
    if (found) this.turnTo(this.disputes.indexOf(found));
  }

  /** A dispute's spans that are in the gold, and any that the adjudicator has made in their place. */
  marksIn(place: number): Mark[] {
    const dispute = this.disputes[place]!;
    const rivals = dispute.options.flat();
    const standsIn = (mark: Mark): boolean =>
      !among(mark, this.offered) &&
      rivals.some((rival) => rival.label === mark.label || sameSpan({ ...rival, label: mark.label }, mark));
    return this.marks.value.filter((mark) => overlap(mark, dispute) && (among(mark, rivals) || standsIn(mark)));
  }

  /** Whether the dispute on screen is decided as these spans. */
  holds(option: Span[]): boolean {
    const marks = this.marksIn(this.place.value);
    const decided = marks.length > 0 || this.taken.value.includes(this.place.value);
    return decided && marks.length === option.length && option.every((span) => among(span, marks));
  }

  /** Turns to a dispute, and selects its words. After the last comes the first. */
  turnTo(place: number): void {
    if (!this.disputes.length) return;
    this.place.value = (place + this.disputes.length) % this.disputes.length;
    const { start, end } = this.disputes[this.place.value]!;
    this.select(this.pageText.tokenAt(end - 1));
    this.select(this.pageText.tokenAt(start), true);
  }

  /** Decides the dispute on screen, and turns to the next that is not decided, or else simply to the next. */
  take(option: Span[]): void {
    const place = this.place.value;
    const replaced = this.marksIn(place);
    const marks = [
      ...this.marks.value.filter((mark) => !replaced.includes(mark)),
      ...option.map((span) => {
        // Taking a span that is in the gold already must not lose a note that was typed on it.
        const { note, unsure, text_changed } = replaced.find((mark) => sameSpan(mark, span)) ?? span;
        return { ...this.newMark(span, span.label), note, unsure, text_changed };
      }),
    ];
    this.reviewed.add(place);
    this.commit(marks, [...new Set([...this.taken.value, place])]);
    const undecided = this.undecided.value;
    this.turnTo(
      undecided.find((other) => other > place) ?? undecided[0] ?? Math.min(place + 1, this.disputes.length - 1),
    );
  }

  /** Also turns to the dispute that it opens again. */
  override undo(): boolean {
    const before = this.taken.value;
    const undone = super.undo();
    const reopened = before.find((place) => !this.taken.value.includes(place));
    if (reopened !== undefined) this.turnTo(reopened);
    return undone;
  }

  protected override commit(marks: Mark[], taken = this.taken.value): void {
    this.takenWith.set(marks, taken);
    super.commit(marks);
  }
}
