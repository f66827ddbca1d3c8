"""What the poem editor shows: one poem, one page, and the corrections near them."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from django.contrib.auth.models import User
from django.db.models import Q

from corpus.models import Book, Page
from corpus.replies import PageInfo, page_info
from poems.corrections.details import BookDetails
from poems.corrections.editing import stamp_of
from poems.corrections.history import CorrectionInfo, corrections_on, latest_correction_by
from poems.corrections.page_roles import read_roles
from poems.corrections.places import stored_bounds
from poetry_model.finder.roles import Place, Role
from poetry_model.ocr_quality import ocr_quality


@dataclass
class LinePlace:
    page: int  # its index in the book, from 0
    line: int  # from 0


@dataclass
class EditedPoem:
    stamp: str  # names the poem as it is now; a change to it is refused once this is out of date
    number: int
    title: str
    title_is_typed: bool
    author: str
    author_source: str
    author_is_typed: bool
    following_with_its_author: int  # how many poems in a row after it have the same author
    text: str
    first: LinePlace
    last: LinePlace
    checked_by: str | None  # who checked it last, even if it has changed since
    checked_at: datetime | None
    changed_since_check: bool


@dataclass
class PoemEditorState:
    poem: EditedPoem | None
    page: PageInfo
    roles: list[Role]  # one for each of the page's lines
    roles_by: str | None  # who last gave or vouched for them; the finder's have nobody
    ocr_quality: float | None
    poems_in_book: int
    checked_in_book: int
    corrections: list[CorrectionInfo]  # the latest on this page and the poem's pages, newest first
    own_latest: CorrectionInfo | None  # your latest in this book that is still in force


class BookPoems:
    """A book's stored poems, for moving among them. They are counted from 0."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._poems = list(book.poems.defer("text").order_by("number"))
        stored = stored_bounds(book.pk)
        self._poems = [poem for poem in self._poems if poem.pk in stored]  # one may have been replaced just now
        self.bounds = [stored[poem.pk] for poem in self._poems]
        self._details = BookDetails(book.pk, self.bounds)

    def from_place(self, place: Place) -> int:
        """The poem that has this line, or else the next. After the last poem, it is the number of poems."""
        return bisect_left(self.bounds, place, key=lambda bounds: bounds.last)

    def at(self, place: Place) -> int | None:
        """The poem that has this line, or else the nearest on its page."""
        after = self.from_place(place)
        on_page = [
            poem
            for poem in (after, after - 1)
            if 0 <= poem < len(self.bounds)
            and self.bounds[poem].first.page <= place.page <= self.bounds[poem].last.page
        ]
        return on_page[0] if on_page else None

    def after(self, place: Place) -> int | None:
        return next((poem for poem, bounds in enumerate(self.bounds) if bounds.first > place), None)

    def before(self, place: Place) -> int | None:
        return max((poem for poem, bounds in enumerate(self.bounds) if bounds.first < place), default=None)

    def next_unchecked(self, place: Place) -> int | None:
        """After the book's last poem, the search goes on from its first."""
        unchecked = [place for place, poem in enumerate(self._poems) if not poem.checked_by_id]
        later = [poem for poem in unchecked if self.bounds[poem].first > place]
        return next(iter(later or unchecked), None)

    def state(self, poem: int | None, page: Page, user: User) -> PoemEditorState:
        roles = read_roles([page], Q(page=page))[page.pk]
        near = {page.index}
        if poem is not None:
            near.update(range(self.bounds[poem].first.page, self.bounds[poem].last.page + 1))
        return PoemEditorState(
            poem=None if poem is None else self._edited(poem),
            page=page_info(page),
            roles=roles.roles,
            roles_by=roles.given.correction.author.username if roles.given else None,
            ocr_quality=ocr_quality(page.text),
            poems_in_book=len(self._poems),
            checked_in_book=sum(poem.checked_by_id is not None for poem in self._poems),
            corrections=corrections_on(self._book, near),
            own_latest=latest_correction_by(user, self._book),
        )

    def _edited(self, place: int) -> EditedPoem:
        poem = self._poems[place]
        row = self._details.row(place)
        alike = takewhile(lambda other: other.author == poem.author, self._poems[place + 1 :])
        return EditedPoem(
            stamp=stamp_of(poem, row),
            number=poem.number,
            title=poem.title,
            title_is_typed=self._details.typed_title(place) is not None,
            author=poem.author,
            author_source=poem.author_source,
            author_is_typed=place in self._details.authors,
            following_with_its_author=len(list(alike)),
            text=poem.text,
            first=LinePlace(*self.bounds[place].first),
            last=LinePlace(*self.bounds[place].last),
            checked_by=row.checked_by.username if row and row.checked_by else None,
            checked_at=row.checked_at if row else None,
            changed_since_check=poem.changed_since_check,
        )
