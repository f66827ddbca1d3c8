"""Filling a span project's queue of likely label errors."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from active_learning.models import NO_MODEL, EntityPlan, SpanDoubt
from active_learning.splitting import split_labelled_books
from active_learning.tagger.examples import labelled_draws, training_examples
from active_learning.tagger.networks import needing_encoder
from active_learning.tagger.options import recipe_named
from annotations.core.snapshot import Snapshot
from annotations.models import Project
from jobs.progress import ProgressCallback
from measures.splits import TRAIN
from ner_model.likely_errors import (
    Evidence,
    LikelyError,
    errors_by_cross_validation,
    inconsistent_names,
    strongest_first,
)
from ner_model.texts import TokenizedText, TokenSpan
from ner_model.training import fold_tagger

_STEPS_PER_FOLD = 1000


def doubt_labels(project: Project, report: ProgressCallback) -> str:
    """Names labelled two ways are listed at once, and the folds follow. Returns one line on how it went."""
    read_at, snapshot = timezone.now(), Snapshot.of(project)
    taught = training_examples(snapshot, labelled_draws(project))
    sheets, name = list(taught.values()), EntityPlan.of(project).recipe
    by_names = _replace_doubts(snapshot, taught, inconsistent_names(sheets), Evidence.NAMES, read_at)
    if name == NO_MODEL:
        return f"Names labelled two ways: {by_names:,}."
    held_out = {book for book, split in split_labelled_books(project).items() if split != TRAIN}
    with needing_encoder():
        doubts = _by_folds(name, sheets, held_out, report)
    by_folds = _replace_doubts(snapshot, taught, doubts, Evidence.FOLDS, read_at)
    remark = "" if doubts else " With few labels, a model is too weak for its doubts to count."
    return f"Names labelled two ways: {by_names:,}. Spans that a model doubts: {by_folds:,}.{remark}"


def _by_folds(
    recipe: str, sheets: Sequence[TokenizedText], held_out: set[str], report: ProgressCallback
) -> list[LikelyError]:
    examine = fold_tagger(
        recipe_named(recipe), _STEPS_PER_FOLD, lambda done: report(done, "Training a model for each fold")
    )
    return errors_by_cross_validation(sheets, examine, held_out)


@transaction.atomic
def _replace_doubts(
    snapshot: Snapshot,
    taught: dict[int, TokenizedText],
    doubts: Sequence[LikelyError],
    witness: Evidence,
    read_at: datetime,
) -> int:
    project, pages, rows = snapshot.project, list(taught), []

    def placed(page: int, mark: TokenSpan | None) -> list[int] | None:
        span = taught[page].char_span(mark) if mark else None
        return [span.start, span.end, snapshot.label_ids[span.label]] if span else None

    project.span_doubts.filter(dismissed=False, witness=witness).delete()
    known = {(each.page_id, *(each.given or each.proposed)) for each in project.span_doubts.all()}
    for doubt in strongest_first(doubts):
        page = pages[doubt.text_index]
        given, proposed = placed(page, doubt.given), placed(page, doubt.proposed)
        if (page, *(given or proposed or ())) not in known:
            about = {"witness": doubt.evidence, "strength": doubt.strength, "created_at": read_at}
            rows.append(SpanDoubt(project=project, page_id=page, given=given, proposed=proposed, **about))
    return len(SpanDoubt.objects.bulk_create(rows))
