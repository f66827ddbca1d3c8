"""A whole book, locked and loaded, so that its poems can be changed."""

from collections.abc import Iterator
from functools import cached_property

from django.db.models import Q

from corpus.locking import lock_book
from corpus.models import Book
from corpus.text_versions.reading import correctors
from formats.lines import PageLines
from poems.corrections.page_roles import PageRoles, read_roles, roles_of_stored_poems
from poems.lines import page_lines
from poems.models import Finding, FoundRoles
from poetry_model.finder.roles import VERSE_ROLES, BookRoles, Place, Role


class OpenBook:
    """A book that the finder has read. Its lists go by the page's index. It needs the book's lock."""

    def __init__(self, book: Book, finding: Finding) -> None:
        self.book = book
        self.finding = finding
        self.pages = list(book.pages.defer("tokens").order_by("index"))
        # Roles that are only implied by the stored poems must be saved before those poems change.
        stored = set(FoundRoles.objects.filter(page__book=book).values_list("pk", flat=True))
        missing = [page for page in self.pages if page.pk not in stored]
        FoundRoles.objects.bulk_create(roles_of_stored_poems(missing), 200)
        self.page_roles: list[PageRoles] = []
        self.read_roles()

    def read_roles(self) -> None:
        read = read_roles(self.pages, Q(page__book=self.book))
        self.page_roles = [read[page.pk] for page in self.pages]

    @classmethod
    def locked(cls, book_id: int) -> "OpenBook | None":
        """None if the book is gone, or the finder has not read it yet."""
        book = lock_book(book_id)
        finding = Finding.objects.filter(book=book_id).first()
        return cls(book, finding) if book and finding else None

    @cached_property
    def lines(self) -> list[PageLines]:
        return [page_lines(page) for page in self.pages]

    def book_roles(self) -> BookRoles:
        sizes = [len(lines.texts) for lines in self.lines]  # a page with no text has no lines, not one empty line
        return BookRoles(
            roles=[each.roles[:size] for each, size in zip(self.page_roles, sizes, strict=True)],
            doubt=[each.doubt for each in self.page_roles],
            verse_scores=[each.verse_scores[:size] for each, size in zip(self.page_roles, sizes, strict=True)],
        )

    def corrected_lines(self) -> set[Place]:
        """The lines in whose text a person's correction stands."""
        indexes = {page.pk: page.index for page in self.pages if page.text_version}
        return {Place(indexes[page], line) for page, lines in correctors(list(indexes)).items() for line in lines}

    @property
    def end(self) -> Place:
        return self.end_of_page(len(self.pages) - 1)

    def end_of_page(self, page: int) -> Place:
        return Place(page, len(self.lines[page].texts))

    def role(self, place: Place) -> Role:
        return self.page_roles[place.page].roles[place.line]

    def text(self, place: Place) -> str:
        return self.lines[place.page].texts[place.line]

    def has_line(self, place: Place) -> bool:
        """Whether there is such a line, and it is not empty."""
        return place.page < len(self.pages) and any(self.lines[place.page].texts[place.line : place.line + 1])

    def places(self, first: Place, last: Place) -> Iterator[Place]:
        """The lines that are not empty, from `first` to `last`, both included."""
        for page in range(first.page, last.page + 1):
            for line, text in enumerate(self.lines[page].texts):
                if text and first <= (page, line) <= last:
                    yield Place(page, line)

    def verse(self, first: Place, last: Place) -> Iterator[Place]:
        return (place for place in self.places(first, last) if self.role(place) in VERSE_ROLES)

    def given_lines(self, role: Role, first: Place, last: Place) -> list[Place]:
        """The lines that have this role on pages whose roles are a person's."""
        places = self.places(first, last)
        return [place for place in places if self.role(place) == role and self.page_roles[place.page].given]
