import type { Dispute, Span } from "../api/types";
import { Editor, type Mark } from "../spans/editor";
import { overlap, sameSpan, type Sheet } from "../spans/sheet";
import { among, type Disputed, proposedSpans } from "./ruling";

/** The gold spans in the making. It starts with what is agreed, and what the gold or a majority has settled. */
export class Judge extends Editor {
  readonly disputes: Dispute[];
  /** Of the dispute in hand. */
  place = 0;
  private readonly reviewed = new Set<number>();
  private readonly offered: Span[];
  /** Kept for each state of the marks, so that undo and redo bring it along. */
  private readonly takenWith = new WeakMap<Mark[], number[]>();

  constructor(sheet: Sheet, { agreed, disputes }: Disputed, kept: { spans?: Span[]; taken?: number[] } = {}) {
    super(sheet, kept.spans ?? proposedSpans({ agreed, disputes }));
    const inUnits = (spans: Span[]): Span[] => spans.map((span) => sheet.inUnits(span));
    this.disputes = disputes.map((dispute) => ({ ...sheet.inUnits(dispute), options: dispute.options.map(inUnits) }));
    this.offered = [...inUnits(agreed), ...this.disputes.flatMap(({ options }) => options.flat())];
    this.takenWith.set(
      this.marks,
      kept.taken ?? disputes.flatMap(({ proposal }, place) => (proposal === null ? [] : place)),
    );
    this.turnTo(this.undecided[0] ?? 0);
  }

  get taken(): number[] {
    return this.takenWith.get(this.marks)!;
  }

  /** The places of the disputes that have neither a version taken nor a span of the judge's own. */
  get undecided(): number[] {
    return [...this.disputes.keys()].filter((place) => !this.taken.includes(place) && !this.marksIn(place).length);
  }

  /** Whether it is decided only by the gold or the majority that it came with. */
  isProposed(place: number): boolean {
    return this.disputes[place]!.proposal !== null && !this.reviewed.has(place);
  }

  /** To the first dispute over that label: of that kind, if there is one. */
  seek(label: number | undefined, kind: string | undefined): void {
    const over = this.disputes.filter(({ options }) => options.flat().some((span) => span.label === label));
    const found = over.find((dispute) => dispute.kind === kind) ?? over[0];
    if (found) this.turnTo(this.disputes.indexOf(found));
  }

  /** Its versions' spans that are in the gold, and any that the judge has put in their stead. */
  marksIn(place: number): Mark[] {
    const dispute = this.disputes[place]!;
    const rivals = dispute.options.flat();
    const standsIn = (mark: Mark): boolean =>
      !among(mark, this.offered) &&
      rivals.some((rival) => rival.label === mark.label || sameSpan({ ...rival, label: mark.label }, mark));
    return this.marks.filter((mark) => overlap(mark, dispute) && (among(mark, rivals) || standsIn(mark)));
  }

  /** Whether the dispute in hand is decided as these spans. */
  holds(option: Span[]): boolean {
    const marks = this.marksIn(this.place);
    const decided = marks.length > 0 || this.taken.includes(this.place);
    return decided && marks.length === option.length && option.every((span) => among(span, marks));
  }

  /** Goes round at either end. */
  turnTo(place: number): void {
    if (!this.disputes.length) return;
    this.place = (place + this.disputes.length) % this.disputes.length;
    const { start, end } = this.disputes[this.place]!;
    this.select(this.sheet.tokenAt(end - 1));
    this.select(this.sheet.tokenAt(start), true);
  }

  /** Decides the dispute in hand, and turns to the next that is not decided, or else simply to the next. */
  take(option: Span[]): void {
    const { place, taken } = this;
    const replaced = this.marksIn(place);
    this.commit([
      ...this.marks.filter((mark) => !replaced.includes(mark)),
      ...option.map((span) => {
        // Taking a span that is in the gold already must not lose a note that was typed on it.
        const { note, unsure } = replaced.find((mark) => sameSpan(mark, span)) ?? span;
        return { ...this.newMark(span, span.label), note, unsure };
      }),
    ]);
    this.takenWith.set(this.marks, [...new Set([...taken, place])]);
    this.reviewed.add(place);
    const { undecided } = this;
    this.turnTo(
      undecided.find((other) => other > place) ?? undecided[0] ?? Math.min(place + 1, this.disputes.length - 1),
    );
  }

  /** Also turns to the dispute that it opens again. */
  override undo(): boolean {
    const before = this.taken;
    const undone = super.undo();
    const reopened = before.find((place) => !this.taken.includes(place));
    if (reopened !== undefined) this.turnTo(reopened);
    return undone;
  }

  protected override commit(marks: Mark[]): void {
    const { taken } = this;
    super.commit(marks);
    this.takenWith.set(this.marks, taken);
  }
}
