"""Holding each page to one version of its text, for a reader that needs several queries."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from api_base.refusals import Refusal
from corpus.models import Page, TextVersion
from corpus.text_versions.carrying import Carrier
from corpus.text_versions.reading import PageVersions
from corpus.text_versions.storing import wording_of

Key = TypeVar("Key")


class Origin(NamedTuple):
    """The text that some offsets were made on."""

    page_id: int
    version: int
    present_version: int


def present_version(page_field: str) -> Coalesce:
    """An expression for the version of the page in that field. It reads an index, and not the page's large row."""
    versions = TextVersion.objects.filter(page=OuterRef(page_field)).order_by("-number")
    return Coalesce(Subquery(versions.values("number")[:1]), 0)


def rewind(page: Page, number: int) -> Page:
    """Give the object the text, boxes and tokens of that version. It must not be saved afterwards."""
    if number != page.text_version:
        version = page.versions.filter(number=number).first()
        if not version:
            raise Refusal(f"This page's text has no version {number}.")
        wording_of(page, version).put_on(page)
        page.text_version = number
    return page


def behind_their_pages(rows: QuerySet[Any]) -> list[tuple[Any, Carrier]]:
    """Lock the rows of a cache whose `text_version` is not their `page`'s. Each comes with that set to the present one.

    The caller moves their offsets with the carrier, and saves them.
    """
    behind = rows.annotate(present=present_version("page")).exclude(text_version=F("present"))
    found = list(behind.select_for_update(of=["self"]).order_by("pk"))
    versions = PageVersions(row.page_id for row in found)
    carriers = [versions.carrier(row.page_id, row.text_version, row.present) for row in found]
    for row in found:
        row.text_version = row.present
    return list(zip(found, carriers, strict=True))


class PinnedVersions:
    """A page stays at the version that it had when it was first met, so its text and its spans always fit."""

    def __init__(self, recorded: Mapping[int, int] | None = None) -> None:
        """`recorded` are the versions at an earlier moment, by page. Pages that it lacks were then as imported."""
        self._numbers = dict(recorded or {})
        self._is_recorded = recorded is not None

    def pin(self, page_id: int, present: int) -> int:
        """Returns the page's version for this reader, which is `present` unless it has one already."""
        return self.of(page_id) if self._is_recorded else self._numbers.setdefault(page_id, present)

    def of(self, page_id: int) -> int:
        """The version of a page that has been pinned."""
        return self._numbers.get(page_id, 0)

    def rewind(self, pages: Iterable[Page]) -> None:
        for page in pages:
            rewind(page, self.pin(page.pk, page.text_version))

    def carriers(self, origins: Mapping[Key, Origin]) -> dict[Key, Carrier]:
        """For those made on another version than the pinned one. If there are none, it makes no query."""
        behind = {
            key: origin
            for key, origin in origins.items()
            if origin.version != self.pin(origin.page_id, origin.present_version)
        }
        versions = PageVersions(origin.page_id for origin in behind.values())
        return {key: versions.carrier(page, version, self.of(page)) for key, (page, version, _) in behind.items()}
