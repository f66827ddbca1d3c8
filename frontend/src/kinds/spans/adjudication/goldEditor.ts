import { batch, computed, signal } from "@preact/signals";
import { among, amongWithDetails, type Disputed, proposedSpans } from "../../../adjudication/decision";
import type { Dispute, Place, Relation, Span } from "../../../api/types";
import { type Details, detailsOf, followTargets } from "../../../workbench/details";
import { keyOf, sameSpan } from "../../../workbench/draft";
import { type Extent, overlap, PageText, same } from "../editor/pageText";
import { inReadingOrder, type Mark, SpanEditor } from "../editor/spanEditor";

/** In these, everyone has marked the same span. */
const isAboutDetails = ({ kind }: Dispute): boolean => ["link", "attribute", "relation"].includes(kind);

/** The details that all of the spans have. Relations count as one even if their targets have other ends. */
function sharedDetails([first, ...others]: Span[]): Details {
  if (!first) return {};
  const hasAlike = ({ relations = [] }: Span, { label, to }: Relation): boolean =>
    relations.some((other) => other.label === label && overlap(other.to, to));
  const values = Object.entries(first.attributes ?? {});
  const sharedValues = values.filter(([name, value]) => others.every((span) => span.attributes?.[name] === value));
  return detailsOf({
    link: others.every(({ link }) => link === first.link) ? first.link : "",
    attributes: Object.fromEntries(sharedValues),
    relations: first.relations?.filter((relation) => others.every((span) => hasAlike(span, relation))),
  });
}

/** The span that best stands for a missing target: the one on its words, or else the one that covers most of them. */
function closestTo(target: Place, marks: Mark[]): Mark | undefined {
  const shared = (mark: Mark): number => Math.min(mark.end, target.end) - Math.max(mark.start, target.start);
  const overlapping = marks.filter((mark) => overlap(mark, target));
  return marks.find((mark) => same(mark, target)) ?? overlapping.sort((a, b) => shared(b) - shared(a))[0];
}

/**
 * Edits the gold spans of a page. It starts with what is agreed, and what the gold or a majority has settled. A span
 * whose details alone are disputed is shown as a suggestion until they are decided.
 */
export class GoldEditor extends SpanEditor {
  override readonly pendingName = "undecided";
  readonly disputes: Dispute[];
  /** The index of the dispute on screen. */
  readonly place = signal(0);
  /** The indexes of the disputes in which an answer has been taken, even one with no span. */
  readonly taken = computed(() => this.takenWith.get(this.marks.value)!);
  /** The indexes of the disputes that have neither an answer taken nor a span of the adjudicator's own. */
  readonly undecided = computed(() =>
    [...this.disputes.keys()].filter((place) => !this.taken.value.includes(place) && !this.marksIn(place).length),
  );
  /** The relations whose targets are not in the gold, and are not waiting for a decision either. */
  readonly looseRelations = computed(() => {
    const places = new Set(this.made.value.map(keyOf));
    const isLoose = (to: Place): boolean =>
      !places.has(keyOf(to)) && !this.undecided.value.some((place) => this.belongsTo(place, to));
    return this.made.value.flatMap((from) =>
      (from.relations ?? []).filter(({ to }) => isLoose(to)).map((relation) => ({ from, ...relation })),
    );
  });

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
    const taken = kept.taken ?? [...disputes.keys()].filter((place) => disputes[place]!.proposal !== null);
    const awaited = this.disputes
      .filter((dispute, place) => isAboutDetails(dispute) && !taken.includes(place) && !this.marksIn(place).length)
      .map(({ options }) => options.flat()[0]!)
      .map((span) => ({ ...this.newMark(span, span.label), note: span.note, suggested: true }));
    const marks = this.checkRelations([...this.marks.value, ...awaited]).sort(inReadingOrder);
    this.takenWith.set(marks, taken);
    this.marks.value = marks;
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
    return this.made.value.filter((mark) => this.belongsTo(place, mark));
  }

  /** Whether the dispute on screen is decided as these spans. */
  holds(option: Span[]): boolean {
    const marks = this.marksIn(this.place.value);
    const decided = marks.length > 0 || this.taken.value.includes(this.place.value);
    const asTaken = option.map((span) => followTargets(span, this.targetsAmong(this.made.value)));
    return decided && marks.length === option.length && asTaken.every((span) => amongWithDetails(span, marks));
  }

  /** Turns to a dispute, and selects its words. After the last comes the first. */
  turnTo(place: number): void {
    if (!this.disputes.length) return;
    this.place.value = (place + this.disputes.length) % this.disputes.length;
    const dispute = this.disputes[this.place.value]!;
    this.select(this.pageText.tokenAt(dispute.end - 1));
    this.select(this.pageText.tokenAt(dispute.start), true);
    if (isAboutDetails(dispute)) this.activate(this.marks.value.find((mark) => this.belongsTo(this.place.value, mark)));
  }

  /** Decides the dispute on screen, and turns to the next that is not decided, or else simply to the next. */
  take(option: Span[]): void {
    const place = this.place.value;
    const replaced = this.marks.value.filter((mark) => this.belongsTo(place, mark));
    const marks = [
      ...this.marks.value.filter((mark) => !replaced.includes(mark)),
      ...option.map((span) => {
        // Taking a span that is in the gold already must not lose a note that was typed on it.
        const { note, unsure, text_changed } = replaced.find((mark) => !mark.suggested && sameSpan(mark, span)) ?? span;
        return { ...super.newMark(span, span.label), note, unsure, text_changed, ...detailsOf(span) };
      }),
    ];
    this.reviewed.add(place);
    this.commit(marks, [...new Set([...this.taken.value, place])]);
    const undecided = this.undecided.value;
    this.turnTo(
      undecided.find((other) => other > place) ?? undecided[0] ?? Math.min(place + 1, this.disputes.length - 1),
    );
  }

  /** The server takes no gold that has any. It is one step to undo. */
  dropLooseRelations(): void {
    const loose = this.looseRelations.value.map(({ to }) => to);
    this.commit(this.marks.value.map((mark) => followTargets(mark, (to) => (among(to, loose) ? undefined : to))));
  }

  /** Also turns to the dispute that it opens again. */
  override undo(): boolean {
    const before = this.undecided.value;
    const takenBefore = this.taken.value;
    const undone = super.undo();
    const reopened =
      takenBefore.find((place) => !this.taken.value.includes(place)) ??
      this.undecided.value.find((place) => !before.includes(place) && isAboutDetails(this.disputes[place]!));
    if (reopened !== undefined) this.turnTo(reopened);
    return undone;
  }

  /** A span that the adjudicator makes in place of a disputed one starts with the details that nobody disputes. */
  protected override newMark(extent: Extent, label: number): Mark {
    const mark = super.newMark(extent, label);
    const dispute = this.disputes.find((_, place) => this.belongsTo(place, mark) && !this.marksIn(place).length);
    if (!dispute || dispute.options.some((option) => option.length > 1)) return mark;
    return { ...mark, ...sharedDetails(dispute.options.flat()) };
  }

  /** A relation follows its target to the span that was chosen for it. With none it stays, as one may yet be chosen. */
  protected override checkRelations(marks: Mark[]): Mark[] {
    const newPlace = this.targetsAmong(marks.filter((mark) => !mark.suggested));
    return marks.map((mark) => followTargets(mark, (to) => newPlace(to, mark)));
  }

  protected override commit(marks: Mark[], taken = this.taken.value): void {
    const made = marks.filter((mark) => !mark.suggested);
    const isAwaited = (suggestion: Mark): boolean =>
      this.disputes.some((_, at) => this.belongsTo(at, suggestion) && !made.some((mark) => this.belongsTo(at, mark)));
    const kept = marks.filter((mark) => !mark.suggested || isAwaited(mark));
    batch(() => {
      super.commit(kept);
      this.takenWith.set(this.marks.value, taken);
    });
  }

  /** Whether a span is one of the dispute's, or one that the adjudicator has made in their place. */
  private belongsTo(place: number, span: Place): boolean {
    const dispute = this.disputes[place]!;
    if (!overlap(span, dispute)) return false;
    const rivals = dispute.options.flat();
    if (among(span, rivals)) return true;
    return !among(span, this.offered) && rivals.some((rival) => rival.label === span.label || same(rival, span));
  }

  /** Gives the place in the gold of a relation's target, or its old place if nothing stands for it. */
  private targetsAmong(made: Mark[]): (target: Place, source?: Place) => Place {
    const places = new Set(made.map(keyOf));
    return (target, source) => {
      if (places.has(keyOf(target))) return target;
      const place = this.disputes.findIndex((_, at) => this.belongsTo(at, target));
      const chosen = made.filter((mark) => place >= 0 && mark !== source && this.belongsTo(place, mark));
      return closestTo(target, chosen) ?? target;
    };
  }
}
