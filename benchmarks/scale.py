"""One site grown to a million pages: python -m benchmarks.scale BOOKS [PAGES…]

BOOKS is a folder of DjVu XML, whose pages are shuffled into new books. There is an answer for every ten pages, and a
fifth of the answered pages have two. Requests are made in this process. Jobs run in their own, to show their memory.
"""
# ruff: noqa: PLC0415 - Django must be set up first

import os
import random
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any

from django.core.management import call_command
from django.test import Client

from benchmarks.loop import timed
from benchmarks.scratch_site import scratch_site
from formats.books.reading import BookPage
from formats.ocr import djvu
from formats.page import PageText

PAGES_PER_BOOK = 250
SCREENS = [
    "projects/",
    "collections/",
    "collections/1/books/",
    "collections/1/poems/",
    *(f"projects/1/{name}/" for name in ("progress", "learning", "annotations", "dashboard", "batches", "estimates")),
    *(f"projects/1/{name}/" for name in ("agreement", "cases", "doubts", "releases/splits")),
]
_JOB = """from jobs.running import *
assert run_here(KINDS[{!r}], "project:1", {!r}, lambda *_: None).state == "done"
"""
_MAIN = """import atexit, pathlib; from labeling_site.__main__ import main
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text())); main()"""


class Growing:
    def __init__(self, books: Path) -> None:
        from django.contrib.auth.models import User

        from annotations.actions.imports import add_author
        from annotations.models import Project
        from corpus.actions import collection_named

        call_command("migrate", verbosity=0)
        self.books, self.chance, self.shelf = (
            sorted(books.glob("*_djvu.xml")),
            random.Random(0),
            collection_named("Books"),
        )
        PageText.pack_layout = cache(PageText.pack_layout)  # type: ignore[method-assign]  # only to grow sooner
        self.texts = [page for book in self.books for page in djvu.read(book)]
        self.client = Client(headers={"host": "localhost"})
        self.client.force_login(User.objects.create_superuser("admin"))
        self.labels = [label["id"] for label in self.post("projects/", name="Scale", collections=[1], seed=1)["labels"]]
        self.project = Project.objects.get()
        self.people = [add_author(self.project, f"person{number}") for number in range(8)]

    def post(self, path: str, **body: Any) -> Any:
        return self.client.post(f"/api/{path}", body, content_type="application/json").json()

    def grow(self, size: int) -> None:
        from annotations.actions.imports import enter_answers
        from corpus.actions import store_book
        from jobs.models import Job

        for number in range(self.shelf.books.count(), size // PAGES_PER_BOOK):
            pages = enumerate(self.chance.choices(self.texts, k=PAGES_PER_BOOK), 1)
            store_book(self.shelf, f"book{number}", (BookPage(leaf, text) for leaf, text in pages), str(number))
        self.project.refresh_from_db()
        enter_answers(self.project, self._answers(size // 10 - self.project.answer_count))
        Job.objects.filter(routine=True).delete()

    def _answers(self, count: int) -> Iterator[Any]:
        from annotations.actions.answers import Answer
        from annotations.models import Status

        undrawn = self.project.pool.filter(drawn=False).order_by("rank").values_list("page", flat=True)
        for number, page in enumerate(list(undrawn[: count * 5 // 6])):
            for person in self.chance.sample(self.people, 1 + (number % 5 == 0)):
                label = self.labels[self.chance.randrange(6) if self.chance.random() < 0.1 else page % 6]
                yield person, page, Answer(uuid.uuid4(), 0, 0, Status.LABELLED, label, active_ms=3000), {}

    def save_and_next(self) -> float:
        """In lightest requests, made in turn with it, since the machine's speed drifts over the run."""
        hand, saves, lightest = self.post("projects/1/next/"), [], []
        for _ in range(200):
            answer = {"id": str(uuid.uuid4()), "task": hand["tasks"][0]["id"], "label": self.labels[0]}
            seconds, hand = timed(partial(self.post, "projects/1/annotations/", **answer))
            saves.append(seconds)
            lightest.append(timed(partial(self.client.get, "/api/account/tokens/"))[0])
        return median(saves) / median(lightest)

    def screen(self, path: str) -> float:
        seconds, response = timed(partial(self.client.get, f"/api/{path}"))
        assert response.status_code == 200, response.content
        return seconds

    def commands(self, size: int) -> dict[str, list[object]]:
        release = self.post("projects/1/releases/", name=str(size))["id"]
        jobs = {
            "redraw_queue": {"project": 1},
            "find_poems": {"book": 1, "model": "", "file": ""},
            "release": {"release": release},
        }
        return {
            "import of 5 books": ["import_books", *self.books[:5], "--collection", size],
            "export": ["export_labels", "Scale", "--out", Path(os.environ["SCANSION_DATA"], "labels.jsonl")],
            **{kind: ["shell", "-c", _JOB.format(kind, given)] for kind, given in jobs.items()},
        }


def run(arguments: list[object]) -> tuple[float, float]:
    """Its CPU seconds and its megabytes."""
    before = os.times()
    status = subprocess.run(
        [sys.executable, "-c", _MAIN, *map(str, arguments)], check=True, capture_output=True, text=True
    ).stdout
    return sum(os.times()[2:4]) - sum(before[2:4]), int(status.partition("VmHWM:")[2].split()[0]) / 1024


def main(books: Path, sizes: list[int]) -> None:
    site = Growing(books)
    for size in sizes:
        show: Callable[[str, float], None] = partial(
            lambda size, name, value: print(f"{size}\t{name}\t{value:.3f}", flush=True), size
        )
        show("growing, s", timed(partial(site.grow, size))[0])
        show(
            "database, GB",
            sum(each.stat().st_size for each in Path(os.environ["SCANSION_DATA"]).glob("*.sqlite3")) / 2**30,
        )
        show("save and next, in lightest requests", site.save_and_next())
        for path in SCREENS:
            show(f"{path}, s", site.screen(path))
        for name, arguments in site.commands(size).items():
            seconds, megabytes = run(arguments)
            show(f"{name}, CPU s", seconds)
            show(f"{name}, MB", megabytes)


if __name__ == "__main__":
    with scratch_site():
        main(Path(sys.argv[1]), list(map(int, sys.argv[2:])) or [10_000, 100_000, 1_000_000])
