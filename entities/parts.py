"""A project on part of its books, such as their poems, counts a model's names only in that part."""

from collections.abc import Mapping

from annotations.core.parts import parts_at
from annotations.models import Project
from annotations.queue.parts import present_parts
from corpus.models import Book
from formats.annotated.parts import Part


def parts_to_read(project: Project, book: Book, versions: Mapping[int, int]) -> dict[int, Part | None]:
    """Those of the book's pages that count, each with its part, or with None if it counts whole.

    `versions` has the version of the text of every page, by its id.
    """
    if not project.part:
        return dict.fromkeys(versions)
    if project.collections.filter(pk=book.collection_id).exists():
        pages = project.page_parts.filter(page__book=book).values_list("page", flat=True)
        own_versions = {page: versions[page] for page in pages}
        return dict.fromkeys(own_versions) | parts_at(project, own_versions)
    # A book of another collection has poems too, but none of the results that the project was made from.
    present = present_parts(project, book)
    return dict.fromkeys(versions) if present is None else {page: part.ranges for page, part in present.items()}
