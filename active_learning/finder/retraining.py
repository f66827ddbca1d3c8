"""Adapting the starter finder to people's roles. No transaction is open while it trains."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Q
from more_itertools import map_reduce

from active_learning.classifier.retraining import NothingToLearn
from active_learning.finder.scores import RoleTest, role_scores
from active_learning.models import ModelVersion
from active_learning.splitting import split_for_training
from annotations.core.snapshot import Snapshot
from annotations.models import Project
from corpus.models import Page
from jobs.progress import ProgressCallback
from measures.splits import TRAIN
from poems.corrections.page_roles import given_in_force, roles_from_the_editor
from poems.lines import book_lines
from poems.models import PoemPart
from poems.reprinted_pages import reprinted_among
from poems.settled_roles import settled_roles
from poems.starter import starter_books
from poetry_model.finder.network import Finder, starter
from poetry_model.finder.role_adapting import RoleExample, adapt_to_roles
from poetry_model.finder.role_prediction import predict_roles
from poetry_model.finder.roles import VERSE_ROLES, Role


@dataclass(frozen=True)
class _Example:
    """A page with people's roles."""

    book_id: int
    book_name: str  # the book's identifier, which its copies in other collections share
    page_id: int
    leaf: int
    text_version: int
    roles: list[Role]


def train_next_finder(project: Project, on_progress: ProgressCallback) -> ModelVersion:
    examples = _examples(project)
    splits = split_for_training(project, Counter(each.book_name for each in examples))
    training = [each for each in examples if splits[each.book_name] == TRAIN]
    if not training:
        raise NothingToLearn("Training waits for a settled or corrected page in a book that is not held out.")
    known_to_starter = starter_books(project)
    tests = [each for each in examples if splits[each.book_name] != TRAIN and each.book_name not in known_to_starter]
    reprinted = reprinted_among([each.page_id for each in tests], [each.page_id for each in training])
    tests = [each for each in tests if each.page_id not in reprinted]
    digest = hashlib.sha256(repr((training, tests)).encode()).hexdigest()
    latest = ModelVersion.current(project)
    if latest and latest.training_digest == digest:
        raise NothingToLearn(f"Model {latest.number} has already learned from these roles.")

    finder = adapt_to_roles(starter(), _books(training, on_progress, "Learning from the books"))
    test = _test(finder, tests, on_progress)
    model = ModelVersion(
        project=project,
        number=project.model_versions.count() + 1,
        is_finder=True,
        question=ModelVersion.question_of(project),
        training_digest=digest,
        pages=len(training),
        positives=sum(not VERSE_ROLES.isdisjoint(each.roles) for each in training),
        books=len({each.book_name for each in training}),
        curve=[],
        reprinted=len(reprinted),
        role_test=asdict(test) if test else None,
    )
    card = {
        "training_set": [(each.book_name, each.leaf) for each in training],
        "role_test": model.role_test,
        "starter": starter().card,
    }
    content = ContentFile(replace(finder, card=card).to_bytes())
    model.file = default_storage.save(f"models/{project.pk}/{model.number}.npz", content)
    model.save()
    return model


def _examples(project: Project) -> list[_Example]:
    """The project's settled answers, and the poem editor's corrections that stand in its books."""
    roles = {each.page.pk: each.roles for each in settled_roles(Snapshot.of(project))}
    in_its_books = Q(page__book__in=project.books.all())
    reviewed = _reviewed_pages(in_its_books)
    roles |= {page: edited for page, edited in roles_from_the_editor(in_its_books).items() if page in reviewed}
    pages = Page.objects.select_related("book").defer("layout", "tokens").in_bulk(roles)
    return [
        _Example(page.book_id, page.book.identifier, page.pk, page.leaf, page.text_version, roles[page.pk])
        for _, page in sorted(pages.items())
        if page.text.strip()
    ]


def _reviewed_pages(of_pages: Q) -> set[int]:
    """The pages on which someone changed a role in the poem editor, or checked every poem.

    Any edit fixes the roles on the poem's other pages too, but those are still only the finder's guesses.
    """
    edits = given_in_force().filter(of_pages, correction__project=None, correction__undoes=None)
    changed = set(edits.exclude(replaced=[]).values_list("page", flat=True))
    parts = PoemPart.objects.filter(page__in=edits.values("page"))
    checked = set(parts.exclude(poem__checked_by=None).values_list("page", flat=True))
    unchecked = set(parts.filter(poem__checked_by=None).values_list("page", flat=True))
    return changed | (checked - unchecked)


def _books(examples: Sequence[_Example], on_progress: ProgressCallback, activity: str) -> Iterator[RoleExample]:
    """Read one whole book at a time, since a line's role depends on the pages around it."""
    by_book = map_reduce(examples, lambda each: each.book_id)
    for done, (book_id, own) in enumerate(by_book.items()):
        on_progress(done / len(by_book), activity)
        pages = book_lines(book_id)
        places = {page_id: place for place, page_id in enumerate(pages)}
        # New OCR may have changed a page's lines since its roles were read.
        given = {places[each.page_id]: each.roles for each in own if len(each.roles) == len(pages[each.page_id].texts)}
        yield RoleExample(list(pages.values()), given)


def _test(finder: Finder, examples: Sequence[_Example], on_progress: ProgressCallback) -> RoleTest | None:
    of_model: list[tuple[Role, Role]] = []
    of_starter: list[tuple[Role, Role]] = []
    for book in _books(examples, on_progress, "Testing on held-out books"):
        of_model += _right_and_found(finder, book)
        of_starter += _right_and_found(starter(), book)
    return RoleTest(len(examples), role_scores(of_model), role_scores(of_starter)) if of_model else None


def _right_and_found(finder: Finder, book: RoleExample) -> Iterator[tuple[Role, Role]]:
    found = predict_roles(book.pages, finder).roles
    for place, roles in book.given.items():
        for text, right, predicted in zip(book.pages[place].texts, roles, found[place], strict=True):
            if text:
                yield right, predicted
