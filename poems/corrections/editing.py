"""The changes that the poem editor makes. Each is one correction, and takes effect before the request ends."""

import hashlib
import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from textwrap import shorten

from django.contrib.auth.models import User
from django.utils import timezone

from api_base.refusals import Conflict, Refusal
from formats.messages import counted
from poems.corrections.assembling import Assembly, snapshot
from poems.corrections.books import OpenBook
from poems.corrections.details import BookDetails, places_to_store
from poems.corrections.places import BEGINNING, Bounds, end_of_poem_before, stored_bounds
from poems.models import AuthorSource, Correction, GivenRoles, Poem, PoemDetails, TypedAuthor
from poetry_model.finder.roles import VERSE_ROLES, Place, Role

_MARGINS = (Role.RUNNING_HEAD, Role.NOTE)


@dataclass(frozen=True)
class RoleChange:
    line: int
    was: Role  # as the person saw it
    role: Role


def stamp_of(poem: Poem, details: PoemDetails | None) -> str:
    """It changes whenever anything that the editor shows of the poem does, apart from its number."""
    state = (poem.pk, poem.author, poem.author_source, details.pk if details else None)
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


def name_of(poem: Poem) -> str:
    return f"“{shorten(str(poem)[:200], 50, placeholder='…')}”"


class Edit:
    """One correction to a book. Call one of the actions, which returns a line of the poem to show afterwards.

    A poem is given as its place among the book's poems, from 0, which `poem_stamped` finds.
    """

    def __init__(self, book: OpenBook, by: User, client_id: uuid.UUID | None = None) -> None:
        self._book = book
        self._by = by
        self._client_id = client_id
        self._poems = list(book.book.poems.order_by("number"))
        self._bounds = list(stored_bounds(book.book.pk).values())
        self._details = BookDetails(book.book.pk, self._bounds)
        self._replaced: dict[int, dict[int, Role]] = {}  # by page and line; every page here becomes a person's
        self._unsaved: list[PoemDetails | TypedAuthor] = []

    def poem_stamped(self, stamp: str) -> int:
        for place, poem in enumerate(self._poems):
            if stamp_of(poem, self._details.row(place)) == stamp:
                return place
        raise Conflict("This poem has changed since you opened it, so nothing was saved. Look at it again.")

    def line_on(self, page: int, text_version: int, line: int) -> Place:
        place = Place(page, line)
        if page < len(self._book.pages) and self._book.pages[page].text_version != text_version:
            raise Conflict("This page's text has changed since you opened it, so nothing was saved. Look at it again.")
        if not self._book.has_line(place):
            raise Refusal("The book has no such line, or it is empty.")
        return place

    def change_roles(self, page: int, text_version: int, changes: Sequence[RoleChange], shown: Place | None) -> Place:
        """`shown` is the first line of the poem being edited. With none, the changed lines are shown."""
        roles = {self.line_on(page, text_version, change.line): change.role for change in changes}
        for change in changes:
            if self._book.role(Place(page, change.line)) not in (change.was, change.role):
                raise Conflict("Someone has just changed the role of that line, so nothing was saved. Look again.")
        for place, role in roles.items():
            self._set(place, role)
        self._pass_on_starts(roles)
        for poem, bounds in enumerate(self._bounds):
            if bounds.first == shown:
                self._let_lines_outrank_typing(poem, roles)
        names = " and ".join(dict.fromkeys(role.replace("-", " ") for role in roles.values()))
        summary = f"Marked {counted(len(roles), 'line')} of leaf {self._book.pages[page].leaf} as {names}"
        return self._save(summary, shown or min(roles))

    def join(self, poem: int) -> Place:
        if poem + 1 == len(self._poems):
            raise Refusal("This is the book's last poem, so there is none to join it with.")
        last = self._bounds[poem].last
        following = self._bounds[poem + 1].first
        for place in self._book.places(last, following):
            if self._book.role(place) in (Role.TITLE, Role.AUTHOR):
                self._set(place, Role.OTHER)
        runs_on = following.page > last.page or following.line == last.line + 1
        self._set(following, Role.VERSE if runs_on else Role.STANZA_START)
        self._vouch_for(last, following)
        return self._save(f"Joined {name_of(self._poems[poem])} with the next poem", self._bounds[poem].first)

    def move_start(self, poem: int, to: Place) -> Place:
        first, last = self._bounds[poem]
        if to > last:
            raise Refusal("That line is after the poem's end. Move the end first, or add a poem there.")
        if poem and to <= self._bounds[poem - 1].first:
            raise Refusal("That would take in the whole poem before. Open that one, and join it with this.")
        if to < first:
            self._make_verse(to, first)
            self._keep_details(poem, to)
        else:
            self._take_out(self._book.verse(first, to))
        self._set(to, Role.POEM_START)
        self._vouch_for(min(to, first), max(to, first))
        return self._save(f"Moved the start of {name_of(self._poems[poem])}", to)

    def move_end(self, poem: int, to: Place) -> Place:
        first, last = self._bounds[poem]
        if to < first:
            raise Refusal("That line is before the poem's start. Move the start first, or add a poem there.")
        if to > last:
            self._make_verse(next(place for place in self._book.places(last, to) if place > last), to)
            rest = next((place for place in self._book.verse(to, self._book.end) if place > to), None)
            if rest and self._book.role(rest) != Role.POEM_START:
                self._set(rest, Role.POEM_START)
        else:
            self._take_out(place for place in self._book.verse(to, last) if place > to)
        if self._book.role(to) not in VERSE_ROLES:
            self._set(to, Role.VERSE)
        self._vouch_for(min(to, last), max(to, last))
        return self._save(f"Moved the end of {name_of(self._poems[poem])}", first)

    def remove(self, poem: int) -> Place:
        """Mark it as not a poem."""
        first, last = self._bounds[poem]
        self._take_out(self._title_lines(poem))
        self._take_out(self._book.verse(first, last))
        if self._poems[poem].author_source == AuthorSource.SIGNATURE:
            parts = self._poems[poem].parts.values_list("page__index", "author_lines")
            self._take_out(Place(page, line) for page, lines in parts for line in lines)
        self._vouch_for(first, last)
        return self._save(f"Marked {name_of(self._poems[poem])} as not a poem", first)

    def set_title(self, poem: int, title: str | None) -> Place:
        """None goes back to the title's lines."""
        self._new_details(poem).title = title
        name = name_of(self._poems[poem])
        summary = f"Set the title of {name} to “{title}”" if title else f"Took away the title of {name}"
        if title is None:
            summary = f"Let {name} take its title from the page"
        return self._save(summary, self._bounds[poem].first)

    def set_author(self, poem: int, author: str | None, following: int = 0) -> Place:
        """None goes back to the author that the book gives. So many `following` poems get the author too."""
        if poem + following >= len(self._poems):
            raise Refusal("Not so many poems follow this one.")
        self._vouch_for_poem(poem)
        self._type_author(poem, poem + following, author)
        name = name_of(self._poems[poem])
        if following:
            name += f" and {counted(following, 'following poem')}"
        summary = f"Set the author of {name} to {author}" if author else f"Took away the author of {name}"
        if author is None:
            summary = f"Let the book give the author of {name}"
        return self._save(summary, self._bounds[poem].first)

    def check(self, poem: int) -> Place:
        row = self._new_details(poem)
        row.places = places_to_store(self._book.pages, self._bounds, poem, poem)
        row.checked_by = self._by
        row.checked_at = timezone.now()
        correction = self._record(f"Checked {name_of(self._poems[poem])}", self._bounds[poem].first)
        row.as_checked = asdict(snapshot(self._book, self._bounds, self._details, poem, self._poems[poem]))
        self._finish(correction)
        return self._bounds[poem].first

    def uncheck(self, poem: int) -> Place:
        row = self._new_details(poem)
        row.checked_by = None
        row.checked_at = None
        row.as_checked = None
        return self._save(f"Marked {name_of(self._poems[poem])} as unchecked", self._bounds[poem].first)

    def revert(self, undone: Correction, roles: Mapping[Place, Role]) -> Place:
        """Record that a correction is undone. `roles` are those that later corrections' pages must get back."""
        for place, role in roles.items():
            self._set(place, role)
        shown = Place(*undone.place) if undone.place else BEGINNING
        correction = self._record(f"Undid: {undone.summary}", shown, undoes=undone)
        self._book.read_roles()
        self._finish(correction)
        return shown

    def _set(self, place: Place, role: Role) -> None:
        self._replaced.setdefault(place.page, {}).setdefault(place.line, self._book.role(place))
        self._book.page_roles[place.page].roles[place.line] = role

    def _take_out(self, places: Iterable[Place]) -> None:
        for place in list(places):
            self._set(place, Role.OTHER)

    def _make_verse(self, first: Place, last: Place) -> None:
        """Running heads and notes stay as they are, as do stanzas and turn-overs."""
        for place in self._book.places(first, last):
            role = self._book.role(place)
            if role == Role.POEM_START or (role not in VERSE_ROLES and role not in _MARGINS):
                self._set(place, Role.VERSE)

    def _pass_on_starts(self, roles: Mapping[Place, Role]) -> None:
        """When a poem's or a stanza's first line stops being verse, the next line of that poem takes its part."""
        for first, last in self._bounds:
            for place in sorted(roles):
                former = self._replaced[place.page][place.line]
                was_a_start = first <= place <= last and former in (Role.POEM_START, Role.STANZA_START)
                heir = next(self._book.verse(place, last), None) if was_a_start else None
                if heir and heir not in roles and self._book.role(heir) != Role.POEM_START:
                    self._set(heir, former)

    def _let_lines_outrank_typing(self, poem: int, roles: Mapping[Place, Role]) -> None:
        """Someone who marks a poem's title or author on the page expects to see it, whatever was typed before."""
        first, last = self._bounds[poem]
        before = end_of_poem_before(self._bounds, poem)
        after = self._bounds[poem + 1].first if poem + 1 < len(self._bounds) else self._book.end
        above = {role for place, role in roles.items() if before <= place <= first}
        below = {role for place, role in roles.items() if last <= place < after and place.page == last.page}
        if Role.TITLE in above and self._details.typed_title(poem) is not None:
            self._new_details(poem).title = None
        typed = self._details.authors.get(poem)
        if typed and Role.AUTHOR in above:  # a heading, which is for the following poems too
            self._type_author(poem, max(each for each, row in self._details.authors.items() if row is typed), None)
        elif typed and Role.AUTHOR in below:
            self._type_author(poem, poem, None)

    def _keep_details(self, poem: int, start: Place) -> None:
        """Keep a poem's own title, author and check when its start moves up to where another poem once began.

        Otherwise it would seem to have been joined to that poem, and would get that one's.
        """
        bounds = list(self._bounds)
        bounds[poem] = Bounds(start, bounds[poem].last)
        if poem and bounds[poem - 1].last >= start:
            before = max(place for place in self._book.verse(bounds[poem - 1].first, start) if place < start)
            bounds[poem - 1] = Bounds(bounds[poem - 1].first, before)
        moved = BookDetails(self._book.book.pk, bounds)
        places = places_to_store(self._book.pages, self._bounds, poem, poem)
        if moved.row(poem) != self._details.row(poem):
            row = self._new_details(poem)
            own = {name: row.places[name] for name in ("first", "last")}
            row.places = {**places, **own}
        typed = self._details.authors.get(poem)
        if moved.authors.get(poem) == typed:
            return
        if typed:  # the copy belongs to the correction that typed the name, so it is credited and undone with that
            TypedAuthor.objects.create(correction_id=typed.correction_id, places=places, name=typed.name)
        else:
            self._type_author(poem, poem, None)

    def _vouch_for(self, first: Place, last: Place) -> None:
        """Make the roles of these pages a person's, changed or not, so that no later finder alters them."""
        for page in range(first.page, last.page + 1):
            self._replaced.setdefault(page, {})

    def _title_lines(self, poem: int) -> list[Place]:
        above = self._book.places(end_of_poem_before(self._bounds, poem), self._bounds[poem].first)
        near = self._bounds[poem].first.page - 1
        return [place for place in above if place.page >= near and self._book.role(place) == Role.TITLE]

    def _vouch_for_poem(self, poem: int) -> None:
        first, last = self._bounds[poem]
        self._vouch_for(min([first, *self._title_lines(poem)]), last)

    def _type_author(self, first: int, last: int, name: str | None) -> None:
        places = places_to_store(self._book.pages, self._bounds, first, last)
        self._unsaved.append(TypedAuthor(places=places, name=name))

    def _new_details(self, poem: int) -> PoemDetails:
        """A copy of the poem's details, which is saved with this correction."""
        self._vouch_for_poem(poem)
        row = self._details.row(poem) or PoemDetails(key=uuid.uuid4())
        row.pk = None
        if not row.checked_at:  # a checked poem's places say what was checked
            row.places = places_to_store(self._book.pages, self._bounds, poem, poem)
        self._unsaved.append(row)
        return row

    def _save(self, summary: str, shown: Place) -> Place:
        self._finish(self._record(summary, shown))
        return shown

    def _record(self, summary: str, shown: Place, undoes: Correction | None = None) -> Correction:
        correction = Correction.objects.create(
            book=self._book.book,
            author=self._by,
            summary=summary,
            client_id=self._client_id,
            place=list(shown),
            undoes=undoes,
        )
        rows = []
        for index, former in self._replaced.items():
            page = self._book.pages[index]
            own = self._book.page_roles[index]
            replaced = [[line, role] for line, role in sorted(former.items()) if own.roles[line] != role]
            row = GivenRoles(
                correction=correction, page=page, text_version=page.text_version, roles=own.roles, replaced=replaced
            )
            own.give(row)
            rows.append(row)
        GivenRoles.objects.bulk_create(rows, 200)
        return correction

    def _finish(self, correction: Correction) -> None:
        for row in self._unsaved:
            row.correction = correction
            row.save(force_insert=True)
        Assembly(self._book).store(self._by)
