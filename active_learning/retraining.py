"""Training a project's next model from its labels. No transaction is open while it trains."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from active_learning.learners import FinderLearner, ForestLearner, Learner, Lesson
from active_learning.models import ModelVersion, StoredScores, hunts_poetry
from active_learning.scoring import Scorer
from annotations.actions.draws import page_hash
from annotations.models import Draw, DrawState, Project
from annotations.reports.regions import verse_regions
from annotations.reports.verdicts import page_verdicts
from corpus.models import Page
from jobs.running import Listener
from poetry_model.training import curve_point, learning_curve

MOST_FINDER_LESSONS = 10_000  # it keeps each line of each page in memory, to fit a single layer


class NothingToLearn(Exception):
    """The message says why."""


def train_next_model(project: Project, on_progress: Listener) -> ModelVersion:
    question, is_finder = ModelVersion.question_of(project), hunts_poetry(project)
    held_out, labelled = project.held_out_ids, _lessons(project, is_finder)
    lessons = [lesson for lesson in labelled if lesson.book_id not in held_out]
    if is_finder and len(lessons) > MOST_FINDER_LESSONS:
        kept = set(
            sorted((each.page_id for each in lessons), key=lambda page: page_hash(page, "lesson"))[:MOST_FINDER_LESSONS]
        )
        lessons = [each for each in lessons if each.page_id in kept]
    positive, books = np.array([each.positive for each in lessons], dtype=bool), [each.work for each in lessons]
    if not lessons or (not is_finder and (positive.all() or not positive.any())):
        raise NothingToLearn(f"Training waits for pages both with and without {project.target}.")
    tests = [lesson for lesson in labelled if lesson.book_id in held_out]
    digest = hashlib.sha256(repr((labelled, len(lessons))).encode()).hexdigest()
    if (latest := ModelVersion.current(project)) and latest.training_digest == digest:
        _test_on_held_out(latest, tests)  # in case its worker died just before this
        raise NothingToLearn(f"Model {latest.number} has already learned from these labels.")

    learner: Learner = (FinderLearner if is_finder else ForestLearner)(lessons, project.seed, on_progress)
    on_progress(0, f"Training on {len(lessons):,} pages")
    learned = learner.learn()
    points, scores = learning_curve(
        learner.scores, positive, np.array(books), project.seed, lambda n, of: on_progress(n / of, "Testing by book")
    )
    scores = scores if learned.fair_scores is None else learned.fair_scores
    curve = [asdict(point) for point in points]
    content = learned.content({"curve": curve, "training_set": _training_set(project, lessons)})
    number = project.model_versions.count() + 1
    model = ModelVersion(
        project=project,
        number=number,
        is_finder=is_finder,
        file=default_storage.save(f"models/{project.pk}/{number}.npz", ContentFile(content)),
        question=question,
        training_digest=digest,
        pages=len(lessons),
        positives=int(positive.sum()),
        books=len(set(books)),
        curve=curve,
        reprinted=_reprinted(project, labelled),
        fair_scores={str(each.page_id): round(float(score), 4) for each, score in zip(lessons, scores, strict=False)},
    )
    with transaction.atomic():
        project.model_versions.exclude(fair_scores={}).update(fair_scores={})
        StoredScores.objects.filter(model__project=project).delete()
        model.save()
    _test_on_held_out(model, tests)
    return model


def _lessons(project: Project, with_regions: bool) -> list[Lesson]:
    """Regions come from the span projects that take this one's pages."""
    works = dict(project.draws.values_list("book", "book__identifier").distinct())
    followers = project.followers.all() if with_regions else ()
    regions = {page: lines for follower in followers for page, lines in verse_regions(follower).items()}
    return [
        Lesson(
            each.page_id,
            each.book_id,
            works[each.book_id],
            each.positive,
            regions.get(each.page_id) if each.positive else None,
        )
        for each in page_verdicts(project)
        if each.positive is not None
    ]


def _reprinted(project: Project, lessons: Sequence[Lesson]) -> int:
    works, pages = {lesson.page_id: lesson.work for lesson in lessons}, defaultdict(set)
    drawn = project.draws.filter(page__poem_parts__poem__reprint__isnull=False)
    for page, reprint in drawn.values_list("page", "page__poem_parts__poem__reprint"):
        if page in works:
            pages[reprint].add(page)
    return len({page for same in pages.values() if len({works[each] for each in same}) > 1 for page in same})


def _test_on_held_out(model: ModelVersion, lessons: Sequence[Lesson]) -> None:
    scorer, by_book = Scorer(model), defaultdict(list)
    scores: dict[int, float] = {}
    pages = Page.objects.filter(pk__in=[lesson.page_id for lesson in lessons])
    for book, page, index in pages.values_list("book", "pk", "index"):
        by_book[book].append((page, index))
    for book, wanted in by_book.items():
        of_book = scorer.book_scores(book)
        scores |= {page: float(of_book[index]) for page, index in wanted}
    model.fair_scores |= {str(page): round(score, 4) for page, score in scores.items()}
    if len({lesson.positive for lesson in lessons}) == 2:
        positive, given = zip(*((lesson.positive, scores[lesson.page_id]) for lesson in lessons), strict=True)
        model.generalization = asdict(curve_point(len(lessons), np.array(positive), np.array(given)))
    model.save(update_fields=["fair_scores", "generalization"])


def _training_set(project: Project, lessons: list[Lesson]) -> list[tuple[object, ...]]:
    """As collection, book, leaf and verdict, which mean something outside this database."""
    served = Draw.objects.filter(project=project, state=DrawState.SERVED)
    rows = served.values_list("page", "book__collection__name", "book__identifier", "page__leaf")
    places = {page: place for page, *place in rows}
    return [(*places[lesson.page_id], lesson.positive) for lesson in lessons]
