"""Scoring the cells of an evaluation that have no scores yet."""

from dataclasses import asdict
from functools import lru_cache

from django.db import transaction
from django.utils.text import capfirst

from evaluation.models import Cell, Evaluation, Part, Source
from evaluation.storage import documents_of
from formats.annotated.documents import Document
from formats.annotated.evaluation_sets import HIPE_COLUMNS, TWO_COLUMNS
from formats.errors import FormatError
from jobs.progress import ProgressCallback
from measures.comparison import Comparison, Rules, compare

_FLATTERED = "Books that the model learned from, which flatter it"  # on runs that release 0.1.0 stored
_WARNINGS = (TWO_COLUMNS, HIPE_COLUMNS, _FLATTERED)  # the notes on a source that put its scores in doubt


def unscored_pairs(evaluation: Evaluation, or_outdated: bool = False) -> list[tuple[Source, Source]]:
    """Return the pairs with no cell. Each gold standard is paired with each run and each later gold standard."""
    sources = list(evaluation.sources.exclude(file=""))
    cells = evaluation.cells.filter(outdated=False) if or_outdated else evaluation.cells
    done = set(cells.values_list("gold", "other"))
    golds = [source for source in sources if source.part == Part.GOLD]
    pairs = [(gold, other) for gold in golds for other in sources if other.part == Part.RUN or gold.pk < other.pk]
    return [(gold, other) for gold, other in pairs if (gold.pk, other.pk) not in done]


def score_cells(evaluation: Evaluation, report: ProgressCallback) -> int:
    Cell.objects.filter(gold__evaluation=evaluation, revision__lt=evaluation.revision).delete()
    pairs = unscored_pairs(evaluation, or_outdated=True)
    read = lru_cache(2)(documents_of)
    for done, (gold, other) in enumerate(pairs):
        report(done / len(pairs), f"{other} against {gold}")
        if not Evaluation.objects.filter(pk=evaluation.pk, revision=evaluation.revision).exists():
            return done  # the rules have changed, and another job will score by the new ones
        cell = Cell(gold=gold, other=other, revision=evaluation.revision)
        try:
            _score(cell, read(gold), read(other), evaluation.rules)
        except FormatError as error:
            cell.refusal = f"{capfirst(error.cause)}."
        except FileNotFoundError:  # as when a source has just been removed
            cell.refusal = "Its stored texts are gone. Remove it, and add it again."
        cell.warnings += [
            f"{each}: {note}." for each in (gold, other) for note in each.notes if note.startswith(_WARNINGS)
        ]
        with transaction.atomic():
            still_there = Source.objects.select_for_update().filter(pk__in=[gold.pk, other.pk])
            if len(still_there) == 2:
                Cell.objects.filter(gold=gold, other=other, outdated=True).delete()
                Cell.objects.bulk_create([cell], ignore_conflicts=True)
    return len(pairs)


def _score(cell: Cell, gold: list[Document], other: list[Document], rules: Rules) -> None:
    if cell.other.part == Part.GOLD:
        rules = rules.between_gold_standards()
    learned = {each.name for each in gold} & set(cell.other.learned_books)
    unseen = [each for each in gold if each.name not in learned]
    if not unseen:
        raise FormatError("the model learned from every one of these books")
    _describe(cell, compare(unseen, other, rules))
    if learned:
        cell.warnings.append(f"Books left out because the model learned from them: {len(learned):,}.")


def _describe(cell: Cell, found: Comparison) -> None:
    cell.totals = {measure: asdict(card.total) for measure, card in found.cards.items()}
    cell.warnings = found.warnings
    cell.aucs = asdict(found.aucs) if found.aucs else None
    cell.counts = found.counts
    errors = {measure: found.errors(measure) for measure in found.cards}
    cell.differences = {measure: list(map(asdict, each.differences)) for measure, each in errors.items()}
    cell.report = {
        "cards": {measure: asdict(card) for measure, card in found.cards.items()},
        "coverage": asdict(found.coverage),
        "patterns": {measure: list(map(asdict, each.patterns)) for measure, each in errors.items()},
        "kinds": {measure: each.kinds for measure, each in errors.items()},
        "details": asdict(found.details) if found.details else None,
    }
