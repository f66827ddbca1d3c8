"""Keeping the parts of a project's pages in step with their source. A page that was handed out keeps its part."""

from collections.abc import Mapping

from annotations.core.items import items_of
from annotations.core.part_sources import PartOfPage
from annotations.core.signals import notify, parts_changed
from annotations.models import SERVED, PagePart, Project, Task
from corpus.models import Book
from corpus.texts import page_ids_of


def present_parts(project: Project, book: Book) -> Mapping[int, PartOfPage] | None:
    """What the project's source finds in the book now. None if its pages are fixed."""
    source = items_of(project).part_sources[project.part["source"]]
    return source.parts_in(book, project.part["options"])


def store_parts(project: Project, parts: Mapping[int, PartOfPage]) -> None:
    rows = (PagePart(project=project, page_id=page, **part._asdict()) for page, part in parts.items())
    PagePart.objects.bulk_create(rows, batch_size=1000)


def renew_parts(project: Project, book: Book) -> list[int]:
    """Store the book's present parts. Returns the pages that have lost theirs. Needs the project's lock."""
    present = present_parts(project, book)
    if present is None:
        return []
    page_ids = page_ids_of(book)
    stored = {row.page_id: _as_part(row) for row in project.page_parts.filter(page__in=page_ids)}
    differing = {page for page in stored.keys() | present.keys() if stored.get(page) != present.get(page)}
    if not differing:
        return []
    served = project.draws.filter(SERVED, page__in=differing)
    # A task that was released counts too, since its page may still be on a screen.
    shown = set(Task.objects.filter(draw__in=served).values_list("draw__page", flat=True))
    planned_only = set(served.values_list("page", flat=True)) - shown  # in a batch, which still needs them
    changed = differing - shown - (planned_only - present.keys())
    project.page_parts.filter(page__in=changed).delete()
    store_parts(project, {page: present[page] for page in changed & present.keys()})
    if outdated := sorted(changed & stored.keys()):
        notify(parts_changed, project, page_ids=outdated)
    return sorted(changed - present.keys())


def _as_part(row: PagePart) -> PartOfPage:
    ranges = None if row.ranges is None else [(start, end) for start, end in row.ranges]
    return PartOfPage(ranges, row.text_version)
