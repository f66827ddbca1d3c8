"""Training a page project's next model from its labels. No transaction is open while it trains."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from active_learning.classifier.examples import TrainingExample, training_examples
from active_learning.classifier.testing import reprinted_pages, score_held_out
from active_learning.classifier.trainers import FinderTrainer, ForestTrainer, Trainer
from active_learning.models import ModelVersion, StoredScores
from active_learning.splitting import split_for_training
from annotations.models import Draw, DrawState, Project
from annotations.queue.draws import page_hash
from formats.messages import counted
from jobs.progress import ProgressCallback
from measures.splits import TRAIN
from poems.starter import looks_for_poetry, starter_books
from poetry_model.training import learning_curve

MOST_FINDER_EXAMPLES = 10_000  # training keeps every line of every page in memory, and fits only one layer
_BOOKS_FOR_FOLDS = 2  # cross-validation needs this many books with positive pages, and as many with negative ones


class NothingToLearn(Exception):
    """The message says why."""


def train_next_model(project: Project, on_progress: ProgressCallback) -> ModelVersion:
    question = ModelVersion.question_of(project)
    is_finder = looks_for_poetry(project)
    labelled = training_examples(project, with_regions=is_finder)
    held_out = set(project.held_out_books())
    _require_enough_labels(project, [each for each in labelled if each.book_name not in held_out], is_finder)

    splits = _split_books(project, labelled)
    training = [each for each in labelled if splits[each.book_name] == TRAIN]
    tests = [each for each in labelled if splits[each.book_name] != TRAIN]
    examples = _sample(training, MOST_FINDER_EXAMPLES) if is_finder else training
    _require_enough_labels(project, examples, is_finder)  # a release may just have held out more books
    reprinted = reprinted_pages(project, training, tests)
    known_to_starter = starter_books(project)
    unfair = reprinted | {each.page_id for each in labelled if each.book_name in known_to_starter}

    digest = _digest(labelled, len(examples))
    latest = ModelVersion.current(project)
    if latest and latest.training_digest == digest:
        score_held_out(latest, tests, unfair)  # in case its worker died just before this step
        raise NothingToLearn(f"Model {latest.number} has already learned from these labels.")

    model = ModelVersion(
        project=project, is_finder=is_finder, question=question, training_digest=digest, reprinted=len(reprinted)
    )
    _train(model, examples, unfair, on_progress)
    with transaction.atomic():
        project.model_versions.exclude(fair_scores={}).update(fair_scores={})
        StoredScores.objects.filter(model__project=project).delete()
        model.save()
    score_held_out(model, tests, unfair)
    return model


def _train(
    model: ModelVersion, examples: list[TrainingExample], unfair: set[int], on_progress: ProgressCallback
) -> None:
    """Train and cross-validate, store the file, and fill in the unsaved `model`. The curve omits `unfair` pages."""
    project = model.project
    trainer_class: type[Trainer] = FinderTrainer if model.is_finder else ForestTrainer
    trainer = trainer_class(examples, project.seed, on_progress)
    on_progress(0, f"Training on {counted(len(examples), 'page')}")
    trained = trainer.learn()
    positive = np.array([each.positive for each in examples], dtype=bool)
    books = [each.book_name for each in examples]
    points, scores = learning_curve(
        trainer.scores,
        positive,
        np.array(books),
        project.seed,
        lambda done, total: on_progress(done / total, "Testing by book"),
        counted=np.array([each.page_id not in unfair for each in examples]),
    )
    if trained.fair_scores is not None:
        scores = trained.fair_scores
    model.pages = len(examples)
    model.positives = int(positive.sum())
    model.books = len(set(books))
    model.curve = [asdict(point) for point in points]
    model.fair_scores = {
        str(each.page_id): round(float(score), 4) for each, score in zip(examples, scores, strict=False)
    }
    content = trained.content({"curve": model.curve, "training_set": _training_set(project, examples)})
    model.created_at = timezone.now()
    model.number = project.model_versions.count() + 1
    model.file = default_storage.save(f"models/{project.pk}/{model.number}.npz", ContentFile(content))


def _digest(labelled: Sequence[TrainingExample], used: int) -> str:
    rows = [(each.page_id, each.book_id, each.book_name, each.positive, each.verse_lines) for each in labelled]
    return hashlib.sha256(repr((rows, used)).encode()).hexdigest()


def _require_enough_labels(project: Project, examples: Sequence[TrainingExample], is_finder: bool) -> None:
    """A finder can be corrected by positive or negative pages alone, but a forest needs both."""
    if len({each.positive for each in examples}) < (1 if is_finder else 2):
        raise NothingToLearn(f"Training waits for pages both with and without {project.target}.")


def _split_books(project: Project, labelled: Sequence[TrainingExample]) -> dict[str, str]:
    """The books that cross-validation needs go to train, or the only book with positives might be held out for good."""
    stored = project.split_by_book()
    needed = set()
    for positive in (True, False):
        pages = Counter(each.book_name for each in labelled if each.positive == positive)
        in_train = [book for book in pages if stored.get(book) == TRAIN]
        new = [book for book, _ in pages.most_common() if book not in stored]
        needed.update([*in_train, *new][:_BOOKS_FOR_FOLDS])
    return split_for_training(project, Counter(each.book_name for each in labelled), train=needed)


def _sample(examples: list[TrainingExample], most: int) -> list[TrainingExample]:
    """A fixed random sample, in the examples' own order."""
    shuffled = sorted((each.page_id for each in examples), key=lambda page: page_hash(page, "lesson"))
    kept = set(shuffled[:most])
    return [each for each in examples if each.page_id in kept]


def _training_set(project: Project, examples: list[TrainingExample]) -> list[tuple[object, ...]]:
    """Each example as collection, book, leaf and whether it is positive, since ids mean nothing on another site."""
    served = Draw.objects.filter(project=project, state=DrawState.SERVED)
    rows = served.values_list("page", "book__collection__name", "book__identifier", "page__leaf")
    places = {page: place for page, *place in rows}
    return [(*places[example.page_id], example.positive) for example in examples]
