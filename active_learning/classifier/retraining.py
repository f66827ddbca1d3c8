"""Training a project's next model from its labels. No transaction is open while it trains."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from active_learning.classifier.learners import FinderLearner, ForestLearner, Learner, Lesson
from active_learning.classifier.scoring import Scorer
from active_learning.models import ModelVersion, StoredScores
from active_learning.splitting import split_for_training, split_labelled_books
from annotations.adjudication.page_outcomes import page_outcomes
from annotations.models import SERVED, Draw, DrawState, Project
from annotations.queue.draws import page_hash
from corpus.models import Page
from formats.messages import counted
from jobs.progress import ProgressCallback
from measures.splits import TRAIN
from poems.reprinted_pages import pages_by_reprint
from poems.starter import looks_for_poetry, starter_books
from poems.verse_regions import verse_regions
from poetry_model.training import curve_point, learning_curve

MOST_FINDER_LESSONS = 10_000  # it keeps each line of each page in memory, to fit a single layer
_BOOKS_FOR_FOLDS = 2  # with each kind of page


class NothingToLearn(Exception):
    """The message says why."""


def train_next_model(project: Project, on_progress: ProgressCallback) -> ModelVersion:
    question = ModelVersion.question_of(project)
    is_finder = looks_for_poetry(project)
    labelled = _lessons(project, is_finder)
    held_out = set(project.held_out_books())
    _wait_for_labels(project, [each for each in labelled if each.work not in held_out], is_finder)
    splits = _split_books(project, labelled)
    training = [lesson for lesson in labelled if splits[lesson.work] == TRAIN]
    tests = [lesson for lesson in labelled if splits[lesson.work] != TRAIN]
    lessons = _sample(training, MOST_FINDER_LESSONS) if is_finder else training
    positive = np.array([each.positive for each in lessons], dtype=bool)
    books = [each.work for each in lessons]
    _wait_for_labels(project, lessons, is_finder)  # a release may just have held out some
    reprinted = _reprinted(project, training, tests)
    unfair = reprinted | _pages_in(labelled, starter_books(project))
    digest = hashlib.sha256(repr((labelled, len(lessons))).encode()).hexdigest()
    if (latest := ModelVersion.current(project)) and latest.training_digest == digest:
        _test_on_held_out(latest, tests, unfair)  # in case its worker died just before this
        raise NothingToLearn(f"Model {latest.number} has already learned from these labels.")

    learner: Learner = (FinderLearner if is_finder else ForestLearner)(lessons, project.seed, on_progress)
    on_progress(0, f"Training on {counted(len(lessons), 'page')}")
    learned = learner.learn()
    points, scores = learning_curve(
        learner.scores,
        positive,
        np.array(books),
        project.seed,
        lambda done, total: on_progress(done / total, "Testing by book"),
        counted=np.array([each.page_id not in unfair for each in lessons]),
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
        reprinted=len(reprinted),
        fair_scores={str(each.page_id): round(float(score), 4) for each, score in zip(lessons, scores, strict=False)},
    )
    with transaction.atomic():
        project.model_versions.exclude(fair_scores={}).update(fair_scores={})
        StoredScores.objects.filter(model__project=project).delete()
        model.save()
    _test_on_held_out(model, tests, unfair)
    return model


def _wait_for_labels(project: Project, lessons: Sequence[Lesson], is_finder: bool) -> None:
    """A finder can be corrected by one kind of page; a forest needs both."""
    if len({each.positive for each in lessons}) < (1 if is_finder else 2):
        raise NothingToLearn(f"Training waits for pages both with and without {project.target}.")


def _lessons(project: Project, with_regions: bool) -> list[Lesson]:
    """Regions come from the span projects that take this one's pages."""
    works = dict(project.draws.values_list("book", "book__identifier").distinct())
    followers = project.followers.all() if with_regions else ()
    regions = {page: lines for follower in followers for page, lines in _training_regions(follower).items()}
    return [
        Lesson(
            each.page_id,
            each.book_id,
            works[each.book_id],
            each.positive,
            regions.get(each.page_id) if each.positive else None,
        )
        for each in page_outcomes(project)
        if each.positive is not None
    ]


def _training_regions(follower: Project) -> dict[int, list[int]]:
    """The follower has splits of its own, and its dev and test books teach no model either."""
    regions = verse_regions(follower)
    if not regions:
        return {}
    splits = split_labelled_books(follower)
    books = dict(follower.draws.filter(SERVED).values_list("page", "book__identifier"))
    return {page: lines for page, lines in regions.items() if splits.get(books.get(page, "")) == TRAIN}


def _split_books(project: Project, labelled: Sequence[Lesson]) -> dict[str, str]:
    """Train comes first to the books that folds need, or the only book with positives might be held out for good."""
    stored = project.split_by_book()
    needed = set()
    for positive in (True, False):
        pages = Counter(each.work for each in labelled if each.positive == positive)
        in_train = [book for book in pages if stored.get(book) == TRAIN]
        new = [book for book, _ in pages.most_common() if book not in stored]
        needed.update([*in_train, *new][:_BOOKS_FOR_FOLDS])
    return split_for_training(project, Counter(each.work for each in labelled), train=needed)


def _sample(lessons: list[Lesson], most: int) -> list[Lesson]:
    """In their own order."""
    kept = set(sorted((each.page_id for each in lessons), key=lambda page: page_hash(page, "lesson"))[:most])
    return [each for each in lessons if each.page_id in kept]


def _pages_in(lessons: Sequence[Lesson], books: set[str]) -> set[int]:
    return {each.page_id for each in lessons if each.work in books}


def _reprinted(project: Project, training: Sequence[Lesson], tests: Sequence[Lesson]) -> set[int]:
    """The labelled pages with a poem that is on a training page of another book."""
    books = {each.page_id: each.work for each in (*training, *tests)}
    training_pages = {each.page_id for each in training}
    found = set()
    for pages in pages_by_reprint(project).values():
        training_books = {books[page] for page in pages & training_pages}
        found |= {page for page in pages & books.keys() if training_books - {books[page]}}
    return found


def _test_on_held_out(model: ModelVersion, lessons: Sequence[Lesson], unfair: set[int]) -> None:
    """Its figures leave out the `unfair` pages, and those that a model chose: it must not set its own test."""
    scorer, by_book = Scorer(model), defaultdict(list)
    scores: dict[int, float] = {}
    pages = Page.objects.filter(pk__in=[lesson.page_id for lesson in lessons])
    for book, page, index in pages.values_list("book", "pk", "index"):
        by_book[book].append((page, index))
    for book, wanted in by_book.items():
        of_book = scorer.book_scores(book)
        scores |= {page: float(of_book[index]) for page, index in wanted}
    model.fair_scores |= {str(page): round(score, 4) for page, score in scores.items()}
    chosen = model.project.draws.filter(SERVED, model_version__isnull=False)
    left_out = {*unfair, *chosen.values_list("page", flat=True)}
    fair = [lesson for lesson in lessons if lesson.page_id not in left_out]
    if len({lesson.positive for lesson in fair}) == 2:
        positive = np.array([lesson.positive for lesson in fair])
        given = np.array([scores[lesson.page_id] for lesson in fair])
        model.generalization = asdict(curve_point(len(fair), positive, given))
    model.save(update_fields=["fair_scores", "generalization"])


def _training_set(project: Project, lessons: list[Lesson]) -> list[tuple[object, ...]]:
    """As collection, book, leaf and verdict, which mean something outside this database."""
    served = Draw.objects.filter(project=project, state=DrawState.SERVED)
    rows = served.values_list("page", "book__collection__name", "book__identifier", "page__leaf")
    places = {page: place for page, *place in rows}
    return [(*places[lesson.page_id], lesson.positive) for lesson in lessons]
