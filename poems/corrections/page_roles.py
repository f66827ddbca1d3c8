"""Reading the roles of pages: people's where there are any, and otherwise the finder's."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.db.models import Q, QuerySet
from more_itertools import chunked

from corpus.models import Page
from poems.corrections.carrying import LineMoves, carried_roles
from poems.models import FoundRoles, GivenRoles, Poem
from poetry_model.finder.roles import VERSE_ROLES, Role
from poetry_model.ocr_quality import ocr_quality

_PAGES_AT_ONCE = 2000


@dataclass
class PageRoles:
    """Its lists have an entry for each line of the page's present text, empty lines included."""

    roles: list[Role]
    verse_scores: list[float]
    doubt: float
    ocr_quality: float | None
    given: GivenRoles | None  # the row that they come from, if they are a person's

    def give(self, row: GivenRoles) -> None:
        """The roles are now a person's, and so are certain."""
        self.given = row
        self.verse_scores = _certain(self.roles)
        self.doubt = 0


def current_roles(page_ids: Collection[int], *, finders_only: bool = False) -> dict[int, list[Role]]:
    """The roles of each page's lines. A page is left out if neither the finder nor a person has read it."""
    roles: dict[int, list[Role]] = {}
    for some in chunked(page_ids, _PAGES_AT_ONCE):
        pages = list(Page.objects.filter(pk__in=some).only("book", "text", "text_version"))
        found = read_roles(pages, Q(page__in=some), finders_only=finders_only)
        roles |= {page: each.roles for page, each in found.items()}
    return roles


def roles_from_the_editor(of_pages: Q) -> dict[int, list[Role]]:
    """The roles of the pages on which the poem editor has the last word. `of_pages` filters on the field `page`."""
    given = newest_given(given_in_force().filter(of_pages))
    return current_roles([page for page, row in given.items() if not row.correction.project])


def read_roles(pages: Sequence[Page], of_pages: Q, *, finders_only: bool = False) -> dict[int, PageRoles]:
    """`of_pages` is a filter on the field `page` that chooses the same pages, which may be too many to list."""
    moves = LineMoves(of_pages)
    given = {} if finders_only else newest_given(given_in_force().filter(of_pages))
    found = {row.pk: row for row in FoundRoles.objects.filter(of_pages)}
    found |= {row.pk: row for row in roles_of_stored_poems([page for page in pages if page.pk not in found])}
    read = {}
    for page in pages:
        own = found.get(page.pk)
        quality = own.ocr_quality if own else None
        if row := given.get(page.pk):
            roles = carried_roles(row.roles, moves.since(page.pk, row.text_version), page.text)
            read[page.pk] = PageRoles(roles, _certain(roles), doubt=0, ocr_quality=quality, given=row)
        elif own:
            moved = moves.since(page.pk, own.text_version)
            roles = carried_roles(own.roles, moved, page.text)
            scores = own.verse_scores if moved is None and len(own.verse_scores) == len(roles) else _certain(roles)
            read[page.pk] = PageRoles(roles, scores, doubt=own.doubt, ocr_quality=quality, given=None)
    return read


def _certain(roles: Iterable[Role]) -> list[float]:
    return [float(role in VERSE_ROLES) for role in roles]


def given_in_force() -> QuerySet[GivenRoles]:
    """People's roles that nobody has undone, oldest first."""
    return GivenRoles.objects.filter(correction__undone_by=None).select_related("correction").order_by("pk")


def newest_given(rows: Iterable[GivenRoles]) -> dict[int, GivenRoles]:
    """For each page, the newest roles that their project has not taken back. The rows come oldest first."""
    by_origin = {(row.page_id, row.correction.project): row for row in rows}
    standing = sorted((row for row in by_origin.values() if row.roles is not None), key=lambda row: row.pk)
    return {row.page_id: row for row in standing}


def roles_of_stored_poems(pages: Sequence[Page]) -> list[FoundRoles]:
    """Unsaved roles that would give the poems stored, for books that were searched before roles were kept."""
    if not pages:
        return []
    searched = Page.objects.filter(pk__in=[page.pk for page in pages], book__finding__isnull=False)
    searched_ids = set(searched.values_list("pk", flat=True))
    marked: dict[int, dict[int, tuple[Role, float]]] = {page: {} for page in searched_ids}
    for poem in Poem.objects.filter(parts__page__in=searched_ids).distinct().prefetch_related("parts"):
        verse_roles = iter(_verse_roles(poem.text))
        for part in poem.parts.all():
            lines = marked.setdefault(part.page_id, {})
            lines.update(dict.fromkeys(part.title_lines, (Role.TITLE, 0.0)))
            lines.update({line: (next(verse_roles, Role.VERSE), poem.score) for line in part.lines})
    return [_as_found(page, marked[page.pk]) for page in pages if page.pk in searched_ids]


def _verse_roles(text: str) -> list[Role]:
    later = [Role.VERSE if above else Role.STANZA_START for above, line in pairwise(text.split("\n")) if line]
    return [Role.POEM_START, *later]


def _as_found(page: Page, marked: dict[int, tuple[Role, float]]) -> FoundRoles:
    line_count = max(page.text.count("\n"), *marked, 0) + 1
    lines = [marked.get(line, (Role.OTHER, 0.0)) for line in range(line_count)]
    return FoundRoles(
        page_id=page.pk,
        text_version=0,  # texts had no other versions when such poems were stored
        roles=[role for role, _ in lines],
        verse_scores=[score for _, score in lines],
        doubt=0,
        ocr_quality=ocr_quality(page.text),
    )
