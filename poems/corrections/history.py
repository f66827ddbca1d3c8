"""Who changed what, as the poem editor lists it: corrections to poems, and to the text under them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet

from corpus.models import Book, Page, TextVersion, VersionSource
from corpus.text_versions.reading import TextVersionInfo, history
from formats.messages import counted
from poems.models import Correction

_LISTED = 20


@dataclass
class CorrectedText:
    page_id: int
    page: int  # its index in the book
    line: int  # the first that changed


@dataclass
class CorrectionInfo:
    id: int  # of the correction; with `text`, the number of that page's text version
    text: CorrectedText | None  # such a change is undone through the page's own route
    by: str
    created_at: datetime
    summary: str
    undone_by: str | None
    can_be_undone: bool


def corrections_on(book: Book, indexes: Collection[int]) -> list[CorrectionInfo]:
    """The latest on these pages, newest first."""
    to_poems = _to_poems(book).filter(pages__page__index__in=indexes).distinct()
    listed = [_poem_change(each) for each in to_poems[:_LISTED]]
    for page in book.pages.filter(index__in=indexes, text_version__gt=0).only("index", "leaf", "book"):
        listed += _text_changes(page)
    return sorted(listed, key=lambda each: each.created_at, reverse=True)[:_LISTED]


def latest_correction_by(user: User, book: Book) -> CorrectionInfo | None:
    """Their latest in the book that is still in force. A mending of many pages is left to its own undo."""
    latest = [_poem_change(each) for each in _to_poems(book).filter(author=user, project=None, undone_by=None)[:1]]
    undos = TextVersion.objects.filter(page=OuterRef("page"), undoes=OuterRef("number"))
    own = TextVersion.objects.filter(page__book=book, author=user, source=VersionSource.CORRECTION, operation=None)
    for page_id, number in own.exclude(Exists(undos)).order_by("-pk").values_list("page", "number")[:1]:
        latest += [each for each in _text_changes(Page.objects.get(pk=page_id)) if each.id == number]
    return max(latest, key=lambda each: each.created_at, default=None)


def _to_poems(book: Book) -> QuerySet[Correction]:
    return book.poem_corrections.filter(undoes=None).select_related("author", "undone_by__author").order_by("-pk")


def _poem_change(correction: Correction) -> CorrectionInfo:
    undo = getattr(correction, "undone_by", None)
    return CorrectionInfo(
        id=correction.pk,
        text=None,
        by=correction.author.username,
        created_at=correction.created_at,
        summary=correction.summary,
        undone_by=undo.author.username if undo else None,
        can_be_undone=not undo and not correction.project,
    )


def _text_changes(page: Page) -> list[CorrectionInfo]:
    versions = history(page)
    undoers = {version.undoes: version.author or "a command" for version in reversed(versions)}
    return [
        CorrectionInfo(
            id=version.number,
            text=CorrectedText(page.pk, page.index, version.changes[0].line),
            by=version.author,
            created_at=version.created_at,
            summary=_text_summary(page, version),
            undone_by=undoers[version.number] if version.undone else None,
            can_be_undone=not version.undone,
        )
        for version in versions
        if version.source == VersionSource.CORRECTION and version.changes
    ]


def _text_summary(page: Page, version: TextVersionInfo) -> str:
    if len(version.changes) > 1:
        return f"Corrected {counted(len(version.changes), 'line')} of leaf {page.leaf}"
    return f"Corrected “{version.changes[0].before.strip()}” to “{version.changes[0].after.strip()}”"
