"""Finding the spans of a project that are likely to be wrong."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from active_learning.corrected_text import carry_likely_errors
from active_learning.models import NO_MODEL, EntityPlan, LikelySpanError
from active_learning.splitting import split_labelled_books
from active_learning.tagger.examples import labelled_draws, training_examples
from active_learning.tagger.networks import refusing_without_encoder
from active_learning.tagger.recipes import recipe_named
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


def find_likely_errors(project: Project, report: ProgressCallback) -> str:
    """Inconsistent names are stored first, since cross-validation takes minutes. Returns a line for the job."""
    read_at = timezone.now()
    snapshot = Snapshot.of(project)
    examples = training_examples(snapshot, labelled_draws(project))
    texts = list(examples.values())
    recipe = EntityPlan.of(project).recipe
    by_names = _replace_errors(snapshot, examples, inconsistent_names(texts), Evidence.NAMES, read_at)
    message = f"Names labelled two ways: {by_names:,}."
    if recipe == NO_MODEL:
        return message
    held_out = {book for book, split in split_labelled_books(project).items() if split != TRAIN}
    with refusing_without_encoder():
        errors = _by_folds(recipe, texts, held_out, report)
    by_folds = _replace_errors(snapshot, examples, errors, Evidence.FOLDS, read_at)
    message += f" Spans that a model thinks are wrong: {by_folds:,}."
    if not errors:
        message += " With few labels, a model is too weak to find errors."
    return message


def _by_folds(
    recipe: str, texts: Sequence[TokenizedText], held_out: set[str], report: ProgressCallback
) -> list[LikelyError]:
    tagger = fold_tagger(
        recipe_named(recipe), _STEPS_PER_FOLD, lambda done: report(done, "Training a model for each fold")
    )
    return errors_by_cross_validation(texts, tagger, held_out)


@transaction.atomic
def _replace_errors(
    snapshot: Snapshot,
    examples: dict[int, TokenizedText],
    errors: Sequence[LikelyError],
    evidence: Evidence,
    read_at: datetime,
) -> int:
    """Replace those of this evidence. One that was dismissed, or is listed for other evidence, is not added."""
    project = snapshot.project
    pages = list(examples)

    def stored_form(page: int, token_span: TokenSpan | None) -> list[int] | None:
        if not token_span:
            return None
        span = examples[page].char_span(token_span)
        return [span.start, span.end, snapshot.label_ids[span.label]]

    project.likely_span_errors.filter(dismissed=False, evidence=evidence).delete()
    known = {(each.page_id, *(each.given or each.proposed)) for each in project.likely_span_errors.all()}
    rows = []
    for error in strongest_first(errors):
        page = pages[error.text_index]
        given = stored_form(page, error.given)
        proposed = stored_form(page, error.proposed)
        if (page, *(given or proposed or ())) not in known:
            rows.append(
                LikelySpanError(
                    project=project,
                    page_id=page,
                    text_version=snapshot.text_versions.of(page),
                    given=given,
                    proposed=proposed,
                    evidence=error.evidence,
                    strength=error.strength,
                    created_at=read_at,
                )
            )
    LikelySpanError.objects.bulk_create(rows)
    carry_likely_errors(pages)  # which may have been corrected while the models were trained
    return len(rows)
