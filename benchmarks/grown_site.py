"""A site of any size, made by shuffling real pages into new books. Django must be set up first."""

import random
import uuid
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from annotations.answers.saving import Answer
from annotations.imports.imported_answers import ImportedAnswer, add_author, save_imported_answers
from annotations.models import Project, Status
from corpus.actions import collection_named, store_book
from corpus.texts import page_ids_of
from formats.books.reading import BookPage
from formats.lines import lines_of
from formats.ocr import djvu
from formats.page import PageText
from jobs.models import Job
from operations.recording import record
from poems.storing import store_poems
from poetry_model.finder.network import starter
from poetry_model.finder.poems import FoundPoem, assemble_poems
from poetry_model.finder.role_prediction import predict_roles

PAGES_PER_BOOK = 250


def _pages_with_poems(book: Path) -> list[tuple[PageText, list[FoundPoem]]]:
    """Each page with the poems that begin on it, so that the finder need not be run on the page's copies."""
    texts = list(djvu.read(book))
    lines = list(map(lines_of, texts))
    poems = assemble_poems(lines, predict_roles(lines, starter()))
    return [(text, [poem for poem in poems if poem.parts[0].page == index]) for index, text in enumerate(texts)]


class GrownSite:
    """It has an answer for every ten pages, and a fifth of the answered pages have two."""

    def __init__(self, books: list[Path]) -> None:
        call_command("migrate", verbosity=0)
        PageText.pack_layout = cache(PageText.pack_layout)  # type: ignore[method-assign]  # only so that it grows faster
        self._pages = [page for book in books for page in _pages_with_poems(book)]
        self._rng = random.Random(0)
        self._collection = collection_named("Books")
        self.client = Client(headers={"host": "localhost"})
        self.client.force_login(User.objects.create_superuser("admin"))
        self.labels = [label["id"] for label in self.post("projects/", name="Scale", collections=[1], seed=1)["labels"]]
        self._project = Project.objects.get()
        operation = record(self._project.job_subject, "import_annotations", "Added the benchmark's people.", None)
        self._people = [add_author(self._project, f"person{number}", operation) for number in range(8)]

    def post(self, path: str, **body: Any) -> Any:
        return self.client.post(f"/api/{path}", body, content_type="application/json").json()

    def grow(self, size: int) -> None:
        for number in range(self._collection.books.count(), size // PAGES_PER_BOOK):
            self._add_book(f"book{number}")
        self._project.refresh_from_db()
        save_imported_answers(self._project, self._answers(size // 10 - self._project.answer_count))
        Job.objects.filter(routine=True).delete()

    def _add_book(self, name: str) -> None:
        pages = list(enumerate(self._rng.choices(self._pages, k=PAGES_PER_BOOK)))
        store_book(self._collection, name, (BookPage(index + 1, text) for index, (text, _) in pages), name)
        poems = [replace(poem, parts=[replace(poem.parts[0], page=index)]) for index, (_, own) in pages for poem in own]
        book = self._collection.books.get(identifier=name).pk
        store_poems(book, sorted(page_ids_of(book)), poems, "copied")

    def _answers(self, count: int) -> Iterator[ImportedAnswer]:
        undrawn = self._project.pool.filter(drawn=False).order_by("rank").values_list("page", flat=True)
        for number, page in enumerate(list(undrawn[: count * 5 // 6])):
            annotators = 2 if number % 5 == 0 else 1
            for person in self._rng.sample(self._people, annotators):
                label = self.labels[self._rng.randrange(6) if self._rng.random() < 0.1 else page % 6]
                yield ImportedAnswer(
                    person, page, Answer(uuid.uuid4(), 0, 0, Status.LABELLED, label, active_ms=3000), {}
                )
