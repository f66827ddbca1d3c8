"""Reading the versions of pages' texts. A page that was never changed has no rows, and costs no query."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from django.contrib.auth.models import User
from django.db.models import F, QuerySet
from more_itertools import chunked

from api_base.refusals import Refusal
from corpus.models import Book, Page, TextVersion, VersionSource
from corpus.text_versions.carrying import Carrier, Version
from corpus.text_versions.edits import Edit

_PAGES_AT_ONCE = 500


class PageVersions:
    """All the versions of some pages, read at once."""

    def __init__(self, page_ids: Iterable[int]) -> None:
        self._versions: dict[int, list[Version]] = defaultdict(list)
        self._carriers: dict[tuple[int, int, int], Carrier] = {}
        for some in chunked(sorted(set(page_ids)), _PAGES_AT_ONCE):
            rows = TextVersion.objects.filter(page__in=some).order_by("page", "number")
            for page, text, edits, keeps_lines in rows.values_list("page", "text", "edits", "keeps_lines"):
                self._versions[page].append(Version(text, [Edit(*edit) for edit in edits], keeps_lines))

    def carrier(self, page_id: int, from_version: int, to_version: int) -> Carrier:
        key = (page_id, from_version, to_version)
        if key not in self._carriers:
            self._carriers[key] = Carrier(self._between(page_id, from_version, to_version))
        return self._carriers[key]

    def _between(self, page_id: int, first: int, last: int) -> list[Version]:
        versions = self._versions[page_id]
        if first <= last:
            return versions[first : last + 1]
        # A reader that loaded the page just before a correction can meet an answer that was made just after it.
        backwards = versions[last : first + 1][::-1]
        undone = [
            Version(earlier.text, [edit.inverse for edit in later.edits], later.keeps_lines)
            for later, earlier in pairwise(backwards)
        ]
        return [backwards[0], *undone]


def carrier(page_id: int, from_version: int, to_version: int) -> Carrier:
    return PageVersions([page_id]).carrier(page_id, from_version, to_version)


def text_at(page_id: int, version: int) -> str:
    text = TextVersion.objects.filter(page=page_id, number=version).values_list("text", flat=True).first()
    if text is None:
        text = Page.objects.filter(pk=page_id, text_version=version).values_list("text", flat=True).first()
    if text is None:
        raise Refusal(f"This page's text has no version {version}.")
    return text


def imported_text(page: Page) -> str:
    return text_at(page.pk, 0) if page.text_version else page.text


def ocr_text(page: Page) -> str:
    """The text without people's corrections: as imported, or as the new OCR that stands. It has the present lines."""
    if not page.text_version:
        return page.text
    standing = [page.versions.values_list("text", flat=True).get(number=0)]
    renewals = page.versions.filter(keeps_lines=False).order_by("number")
    for source, text in renewals.values_list("source", "ocr_text"):
        standing = [*standing, text] if source == VersionSource.NEW_OCR else standing[:-1]
    return standing[-1]


def carry_lines(page_id: int, from_version: int) -> dict[int, int]:
    """The present number of each line of that version. A line that new OCR no longer has is left out."""
    page = Page.objects.only("text", "text_version").get(pk=page_id)
    if page.text_version == from_version:
        return Carrier([Version(page.text)]).lines()
    return carrier(page_id, from_version, page.text_version).lines()


def corrected_pages(book: Book) -> QuerySet[Page]:
    """Those where someone's correction stands."""
    present = TextVersion.objects.filter(page__book=book, number=F("page__text_version"))
    return Page.objects.filter(pk__in=present.exclude(corrected_lines={}).values("page"))


def correctors(page_ids: Collection[int]) -> dict[int, dict[int, list[str]]]:
    """By page and present line, the usernames of those whose corrections stand there."""
    rows = TextVersion.objects.filter(page__in=page_ids, number=F("page__text_version"))
    by_page = {page: lines for page, lines in rows.values_list("page", "corrected_lines") if lines}
    ids = {user for lines in by_page.values() for users in lines.values() for user in users}
    names = dict(User.objects.filter(pk__in=ids).values_list("pk", "username"))
    return {
        page: {int(line): [names[user] for user in users] for line, users in lines.items()}
        for page, lines in by_page.items()
    }


@dataclass
class LineChange:
    line: int  # from 0, in the text after the change
    before: str
    after: str


@dataclass
class TextVersionInfo:
    number: int
    source: VersionSource
    author: str  # empty for a command
    created_at: datetime
    undoes: int | None  # the number of the version that it takes back
    undone: bool
    changes: list[LineChange]


def history(page: Page) -> list[TextVersionInfo]:
    """The versions after the imported one, newest first."""
    rows = page.versions.select_related("author", "operation__undone_by").defer("layout", "tokens")
    versions = list(rows.order_by("number"))
    undone: set[int | None] = set()
    for version in reversed(versions):
        if version.number not in undone:
            undone.add(version.undoes)
    return [
        TextVersionInfo(
            number=version.number,
            source=VersionSource(version.source),
            author=_author_name(version),
            created_at=version.created_at,
            undoes=version.undoes,
            undone=version.number in undone,
            changes=_line_changes(before.text, version),
        )
        for before, version in pairwise(versions)
    ][::-1]


def _author_name(version: TextVersion) -> str:
    author = version.author
    if not author and version.operation and version.source == VersionSource.UNDO:
        author = version.operation.undone_by
    return author.username if author else ""


def _line_changes(before: str, version: TextVersion) -> list[LineChange]:
    edits = [Edit(*edit) for edit in version.edits]
    new_numbers = Carrier([Version(before), Version(version.text, edits, version.keeps_lines)]).lines()
    became: dict[int, list[str]] = defaultdict(list)
    for number, line in enumerate(before.split("\n")):
        if number in new_numbers:
            became[new_numbers[number]].append(line)
    changes = (
        LineChange(number, " ".join(became[number]), line) for number, line in enumerate(version.text.split("\n"))
    )
    return [change for change in changes if change.before != change.after]
