"""Making settled transcriptions the text of their pages, as an operation that can be undone."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Min
from more_itertools import chunked, map_reduce

from annotations.core.snapshot import Snapshot
from annotations.models import Annotation, Project
from corpus.models import Page
from corpus.text_versions.correcting import correct_pages
from corpus.text_versions.reading import LineChange, carry_lines
from corpus.text_versions.storing import PAGES_PER_TRANSACTION, lock_page
from formats.messages import counted
from operations.recording import record
from task_kinds.transcription.answers import as_typed
from task_kinds.transcription.settled import settled_pages


@dataclass
class PageChanges:
    draw_id: int
    page: Page
    changes: list[LineChange]

    @property
    def digest(self) -> str:
        """Sent back with the request to apply it, so that what is applied is what was previewed."""
        return hashlib.sha256(repr(self.changes).encode()).hexdigest()[:32]


@dataclass
class Applied:
    pages: int
    changed_since: int  # pages that were left alone, because their text or transcription is no longer as previewed


def pending_changes(project: Project, page_ids: list[int] | None = None) -> Iterator[PageChanges]:
    """The pages whose text differs from their settled transcription."""
    for draw_id, page, lines in settled_pages(Snapshot.of(project), page_ids):
        unseen = _lines_nobody_saw(draw_id, page)
        changes = [
            LineChange(number, present, _indentation(present) + typed)
            for number, (present, typed) in enumerate(zip(page.text.split("\n"), lines, strict=True))
            if as_typed(present) != typed and (typed or number not in unseen)
        ]
        if changes:
            yield PageChanges(draw_id, page, changes)


def _lines_nobody_saw(draw_id: int, page: Page) -> set[int]:
    """Those that newer OCR has added. They are empty in the transcription, but nobody meant to delete them."""
    if not page.text_version:
        return set()
    answers = Annotation.objects.filter(task__draw=draw_id)
    earliest = answers.aggregate(version=Min("text_version", default=0))["version"]
    return set(range(page.text.count("\n") + 1)) - set(carry_lines(page.pk, earliest).values())


def _indentation(line: str) -> str:
    """Plain text keeps it, since a transcription has none."""
    return line[: len(line) - len(line.lstrip(" \t"))]


def apply_transcriptions(project: Project, digests: Mapping[int, str], by: User) -> Applied:
    """`digests` has the chosen pages, by id. A retry changes nothing."""
    operation = record(project.job_subject, "apply_transcriptions", "", by)
    as_previewed = (each for each in pending_changes(project, list(digests)) if each.digest == digests[each.page.pk])
    applied = 0
    for book, of_book in map_reduce(as_previewed, lambda each: each.page.book).items():
        for some in chunked(sorted(of_book, key=lambda each: each.page.pk), PAGES_PER_TRANSACTION):
            with transaction.atomic():
                corrections = {}
                for pending in some:
                    page = lock_page(pending.page.pk)
                    if page.text_version == pending.page.text_version:
                        corrections[page] = {change.line: change.after for change in pending.changes}
                correct_pages(book, corrections, by, operation)
                applied += len(corrections)
                operation.summarise(f"Applied the transcriptions of {counted(applied, 'page')} to their text.")
    return Applied(applied, changed_since=len(digests) - applied)
