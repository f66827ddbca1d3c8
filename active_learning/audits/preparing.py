"""Scoring a project's whole pool, to freeze the strata of an audit."""

from typing import Any

import numpy as np

from active_learning.audits.state import MOST_PAGES, PRIOR_PAGES, Outcomes, outcomes_by_page, random_sample
from active_learning.classifier.scoring import Scorer
from active_learning.models import Audit, ModelVersion
from annotations.core.locking import locked
from annotations.models import Project
from annotations.queue.pool import enrol_new_books
from api_base.refusals import Refusal
from corpus.models import Page
from jobs.progress import ProgressCallback
from measures.audit_plans import CUTS, THRESHOLD, stratum_of


def freeze_audit(project: Project, on_progress: ProgressCallback) -> Audit:
    enrol_new_books(project)
    question = ModelVersion.question_of(project)
    scorer = Scorer.of(project)
    if not scorer or (scorer.model and not scorer.model.fair_scores):
        raise Refusal(
            f"An audit needs a model, tested by book: label pages with and without {project.target} in two books."
        )
    pages, scores = _score_every_page(project, scorer, on_progress)
    outcomes = outcomes_by_page(project)
    labelled = np.isin(pages, [page for page, outcome in outcomes.items() if outcome is not None])
    strata = _strata(project, pages, scores, labelled, random_sample(project, outcomes))
    flagged = scores >= THRESHOLD
    known = [pages[labelled & ~flagged].tolist(), pages[labelled & flagged].tolist()]
    with locked(project):
        project.audits.filter(rounds_started=0).delete()
        return project.audits.create(question=question, model_number=scorer.number, strata=strata, labelled=known)


def _score_every_page(project: Project, scorer: Scorer, on_progress: ProgressCallback) -> tuple[np.ndarray, np.ndarray]:
    """The pages' ids and their scores. A page that the model learned from gets its cross-validated score."""
    books = list(project.books.order_by("pk").values_list("pk", flat=True))
    if not books:
        raise Refusal("The project has no pages.")
    ids_by_book = []
    scores_by_book = []
    for done, book in enumerate(books):
        on_progress(done / len(books), "Scoring every page")
        ids_by_book.append(np.array(Page.objects.filter(book=book).order_by("index").values_list("pk", flat=True)))
        scores_by_book.append(scorer.book_scores(book).copy())
    pages = np.concatenate(ids_by_book)
    scores = np.concatenate(scores_by_book)
    if scorer.model:
        fair = {int(page): score for page, score in scorer.model.fair_scores.items()}
        learned = np.flatnonzero(np.isin(pages, list(fair)))
        scores[learned] = [fair[page] for page in pages[learned].tolist()]
    return pages, scores


def _strata(
    project: Project, pages: np.ndarray, scores: np.ndarray, labelled: np.ndarray, sample: Outcomes
) -> list[dict[str, Any]]:
    """For each stratum: its unlabelled pages' number, their expected rate of positives, and the first to be audited."""
    sampled = np.isin(pages, [page for page, outcome in sample.items() if outcome is not None])
    hits = np.isin(pages, [page for page, outcome in sample.items() if outcome])
    # The project's own random order will not do: an earlier audit has taken its first pages unevenly.
    random = np.random.default_rng([project.seed, project.audits.filter(rounds_started__gt=0).count()])
    strata = []
    for number in range(len(CUTS) + 1):
        members = stratum_of(scores) == number
        waiting = members & ~labelled
        mean = scores[waiting].mean() if waiting.any() else 0
        rate = (PRIOR_PAGES * mean + (members & hits).sum()) / (PRIOR_PAGES + (members & sampled).sum())
        first = random.permutation(pages[waiting])[:MOST_PAGES].tolist()
        strata.append({"size": int(waiting.sum()), "rate": float(rate), "pages": first})
    return strata
