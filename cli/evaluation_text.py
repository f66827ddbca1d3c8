"""The lines that `evaluate` prints when it is not asked for JSON."""

from collections.abc import Iterator, Sequence

from formats.messages import counted
from measures.aligned_texts import Coverage
from measures.detail_scores import DetailScores
from measures.detail_tables import detail_notes, group_rows, relation_rows, value_rows
from measures.differences import Pattern
from measures.scoring import PairedTest, Scorecard, ScoreRow
from measures.token_aucs import TokenAucs

_MOST_LISTED = 50


def _table(title: str, rows: Sequence[ScoreRow], width: int) -> Iterator[str]:
    yield f"{title:<{width}}{'gold':>8}{'predicted':>11}{'correct':>9}{'precision':>11}{'recall':>9}{'F1':>9}"
    for row in rows:
        counts = f"{row.name:<{width}}{row.gold:>8}{row.predicted:>11}{row.correct:>9}"
        yield f"{counts}{100 * row.precision:>11.2f}{100 * row.recall:>9.2f}{100 * row.f1:>9.2f}"


def score_lines(card: Scorecard, measure: str) -> Iterator[str]:
    documents = card.documents if 1 < len(card.documents) <= _MOST_LISTED else []
    width = max(20, *(len(row.name) for row in (card.total, *card.labels, *documents)))
    if measure == "nested" and not card.labels:
        yield "Neither side has a span inside another."
        return
    yield from _table(measure, [*card.labels, card.total], width)
    if len(card.documents) > 1:
        yield ""
        yield from _table("document", documents, width)
        for name in ("mean", "deviation", "median"):
            values = [getattr(spread, name) for spread in card.spreads]
            if None not in values:
                yield f"{name:<{width + 30}}" + "".join(f"{100 * value:>9.2f}" for value in values)
    f1 = card.spreads[-1]
    if f1.low is not None and f1.high is not None:
        yield f"\nF1's 95% interval is {100 * f1.low:.2f} to {100 * f1.high:.2f}, resampling {card.resampled}."
    else:
        yield f"\nF1 has no interval: {f1.no_interval}."


def auc_lines(aucs: TokenAucs) -> Iterator[str]:
    rows = [*aucs.labels, aucs.any_label]
    width = max(20, *(len(row.name) for row in rows))
    yield f"\n{'by token':<{width}}{'gold':>8}{'AUC':>11}"
    for row in rows:
        yield f"{row.name:<{width}}{row.tokens:>8}{_points(row.auc):>11}"
    if aucs.from_spans:
        yield "Only the spans have scores, so all other tokens tie at 0. Scores for every token give a fairer AUC."


def detail_lines(details: DetailScores) -> Iterator[str]:
    values = value_rows(details)
    tables = {("relations", "count"): relation_rows(details), ("groups", "spans"): list(group_rows(details))}
    width = max(20, *map(len, values), *(len(row.name) for rows in tables.values() for row in rows))
    if values:
        yield f"\n{'given the same span':<{width}}{'spans':>8}{'accuracy':>11}{'kappa':>9}"
    for name, row in values.items():
        kappa = "-" if row.kappa.value is None else f"{row.kappa.value:z.3f}"
        yield f"{name:<{width}}{row.spans:>8}{_points(row.observed.value):>11}{kappa:>9}"
    for (title, size_title), rows in tables.items():
        if rows:
            yield f"\n{title:<{width}}{size_title:>8}{'precision':>11}{'recall':>9}{'F1':>9}"
        for name, size, score in rows:
            figures = f"{_points(score.precision):>11}{_points(score.recall):>9}{_points(score.f1.value):>9}"
            yield f"{name:<{width}}{size:>8}{figures}"
    if notes := list(detail_notes(details)):
        yield from ("", *notes)


def _points(score: float | None) -> str:
    return "-" if score is None else f"{100 * score:.2f}"


def coverage_lines(coverage: Coverage) -> Iterator[str]:
    if coverage.matched_characters < max(coverage.gold_characters, coverage.predicted_characters):
        sizes = f"{coverage.gold_characters:,} of the gold and {coverage.predicted_characters:,} of the run"
        yield f"Characters matched: {coverage.matched_characters:,}, out of {sizes}."
    if coverage.reworded:
        yield f"Spans scored though the other text words them otherwise: {coverage.reworded:,}."
    if coverage.token_edges:
        yield f"Spans forgiven for differing only by how a token was cut: {coverage.token_edges:,}."
    listed = sorted(coverage.unaligned, key=lambda each: (bool(each.label), -each.characters))
    for each in listed[:10]:
        what = f"a span of {each.label}" if each.label else counted(each.characters, "character")
        yield f"  Only in the {each.side} text of {each.document}, at {each.start:,}, {what}: {each.text[:60]}"
    if listed[10:]:
        yield f"  --json lists the other {len(listed) - 10:,}."


def pattern_lines(patterns: Sequence[Pattern]) -> Iterator[str]:
    yield f"\n{'pattern':<42}{'in':<11}{'count':>6}{'F1 without':>12}  commonest"
    for each in patterns[:_MOST_LISTED]:
        words = ", ".join(f"{one.words[:30]} ({one.count})" for one in each.commonest[:4])
        yield f"{each.name:<42}{each.side:<11}{each.count:>6}{100 * each.f1_without:>12.2f}  {words}"


def paired_line(gold: str, first: str, second: str, test: PairedTest) -> str:
    if test.low is None or test.high is None:
        interval = test.no_interval
    else:
        interval = f"95%: {100 * test.low:z.2f} to {100 * test.high:z.2f}"
    outcome = f"{100 * test.difference:+z.2f} ({interval}), p = {test.p:.4f} over {counted(test.units, 'document')}"
    if test.passages_left_out:
        outcome += f", without {counted(test.passages_left_out, 'passage')} that one run lacks"
    return f"On {gold}, F1 of {first} less {second}: {outcome}"
