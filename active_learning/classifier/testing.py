"""Testing a classifier on the books that it has not learned from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from active_learning.classifier.examples import TrainingExample
from active_learning.classifier.scoring import Scorer
from active_learning.models import ModelVersion
from annotations.models import SERVED, Project
from corpus.models import Page
from poems.reprinted_pages import pages_by_reprint
from poetry_model.training import curve_point


def reprinted_pages(
    project: Project, training: Sequence[TrainingExample], tests: Sequence[TrainingExample]
) -> set[int]:
    """The labelled pages with a poem that is on a training page of another book."""
    books = {each.page_id: each.book_name for each in (*training, *tests)}
    training_pages = {each.page_id for each in training}
    found = set()
    for pages in pages_by_reprint(project).values():
        training_books = {books[page] for page in pages & training_pages}
        found |= {page for page in pages & books.keys() if training_books - {books[page]}}
    return found


def score_held_out(model: ModelVersion, examples: Sequence[TrainingExample], unfair: set[int]) -> None:
    """Save the held-out pages' scores. The figures omit `unfair` pages, and any that a model chose for labelling."""
    scorer = Scorer(model)
    by_book = defaultdict(list)
    scores: dict[int, float] = {}
    pages = Page.objects.filter(pk__in=[example.page_id for example in examples])
    for book, page, index in pages.values_list("book", "pk", "index"):
        by_book[book].append((page, index))
    for book, wanted in by_book.items():
        of_book = scorer.book_scores(book)
        scores |= {page: float(of_book[index]) for page, index in wanted}
    model.fair_scores |= {str(page): round(score, 4) for page, score in scores.items()}
    chosen = model.project.draws.filter(SERVED, model_version__isnull=False)
    left_out = {*unfair, *chosen.values_list("page", flat=True)}
    fair = [example for example in examples if example.page_id not in left_out]
    if len({example.positive for example in fair}) == 2:
        positive = np.array([example.positive for example in fair])
        given = np.array([scores[example.page_id] for example in fair])
        model.generalization = asdict(curve_point(len(fair), positive, given))
    model.save(update_fields=["fair_scores", "generalization"])
