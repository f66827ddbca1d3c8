"""The pages of a batch that is made from a filter or a list."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.batches.reserving import free_pages
from annotations.models import ANSWERED, LABELLED_WORK, WORK, PoolPage, Project, Span, Task, TaskState
from api_base.refusals import Refusal
from corpus.matching import containing, matching
from corpus.models import Book
from corpus.naming import name_key, named
from corpus.texts import page_ids_of
from formats.errors import FormatError
from formats.messages import first_few
from formats.page_lists import ListedPages, read_page_list

PAGE_STATES = ("new", "labelled", "skipped", "any")


@dataclass(frozen=True)
class PageFilter:
    state: str = "new"  # new: nobody has it or has answered it; skipped: by all who saw it
    label: int | None = None  # that someone gave the page or one of its spans
    book: str = ""  # words of its title, creator or identifier
    text: str = ""
    query: str = ""  # in a judging project, the query's text
    from_year: int | None = None
    to_year: int | None = None

    def __str__(self) -> str:
        return "; ".join(f"{name}: {value}" for name, value in vars(self).items() if value)


@dataclass(frozen=True)
class ChosenPages:
    pages: list[int]
    notes: list[str] = field(default_factory=list)


def by_filter(project: Project, wanted: PageFilter, most: int) -> ChosenPages:
    """The first matches in the project's random order, so that they are a fair sample of all the matches."""
    pool = _in_state(project, wanted.state)
    pool = pool.filter(containing(wanted.text, "page__text"))
    pool = pool.filter(matching(wanted.book, "page__book__title", "page__book__creator", "page__book__identifier"))
    if wanted.from_year is not None:
        pool = pool.filter(page__book__year__gte=wanted.from_year)
    if wanted.to_year is not None:
        pool = pool.filter(page__book__year__lte=wanted.to_year)
    if wanted.query:
        topics = (project.source_project or project).topics.all()
        pool = pool.filter(candidate__topic__in=named(topics, wanted.query, "text"))
    if wanted.label:
        marked = Exists(Span.objects.filter(annotation=OuterRef("latest"), label=wanted.label))
        tasks = project.tasks.filter(Q(latest__label=wanted.label) | marked, LABELLED_WORK)
        pool = pool.filter(item__in=tasks.values("draw__item"))
    pages = list(pool.order_by("rank").values_list("item", flat=True)[:most])
    matches = pool.count() if len(pages) == most else len(pages)
    if matches > most:
        return ChosenPages(pages, [f"{matches:,} pages match; these are a random {most:,}."])
    return ChosenPages(pages)


def _in_state(project: Project, state: str) -> QuerySet[PoolPage]:
    def pages(*states: str) -> QuerySet[Task, Any]:
        return project.tasks.filter(state__in=states, trial=WORK).values("draw__item")

    return {
        "new": free_pages(project),
        "labelled": project.pool.filter(item__in=pages(TaskState.LABELLED)),
        "skipped": project.pool.filter(item__in=pages(*ANSWERED)).exclude(item__in=pages(TaskState.LABELLED)),
        "any": project.pool.all(),
    }[state]


def by_ids(project: Project, page_ids: Sequence[int]) -> ChosenPages:
    pooled = set(project.pool.filter(item__in=page_ids).values_list("item", flat=True))
    if unknown := [str(page) for page in page_ids if page not in pooled]:
        raise Refusal(f"These pages are not in the project: {first_few(unknown)}.")
    return ChosenPages(list(dict.fromkeys(page_ids)))


def by_list(project: Project, text: str, most: int) -> ChosenPages:
    """In the list's order. A line that names nothing refuses the whole list, so that no page is silently lost."""
    books = _books_by_name(project)
    leaves_by_book: dict[int, list[tuple[int, int]]] = {}
    pages: dict[int, None] = {}
    try:
        for listed in read_page_list(text):
            # What looks like a leaf number may be the end of a book's name.
            line_is_a_name = name_key(listed.whole_line) in books and name_key(listed.book) not in books
            entry = ListedPages(listed.line, listed.whole_line, None) if line_is_a_name else listed
            book = _one_book(entry, books[name_key(entry.book)])
            if book not in leaves_by_book:
                in_pool = project.pool.filter(page__in=page_ids_of(book)).order_by("page__index", "rank")
                leaves_by_book[book] = list(in_pool.values_list("page__leaf", "item"))
            found = [page for leaf, page in leaves_by_book[book] if not entry.leaves or leaf in entry.leaves]
            if entry.leaves and not found:
                leaves = [leaf for leaf, _ in leaves_by_book[book]]
                missing = f"the project has no leaf {entry.leaves[0]} of {entry.book}"
                raise FormatError(f"{missing}; its leaves run from {min(leaves)} to {max(leaves)}", line=entry.line)
            pages |= dict.fromkeys(found)
            if len(pages) > most:
                raise FormatError(f"a batch may have at most {most:,} pages", line=entry.line)
    except FormatError as error:
        raise Refusal(f"The list, {error.placed_cause}.") from None
    return ChosenPages(list(pages))


def _books_by_name(project: Project) -> dict[str, list[tuple[int, str]]]:
    """By title or identifier: the id and the collection's name of each book that has it."""
    books: dict[str, list[tuple[int, str]]] = defaultdict(list)
    pooled = Book.objects.filter(pk__in=project.pool.values("page__book"))
    for column in ("title", "identifier"):  # identifiers come last, so that they win over another book's title
        by_name = defaultdict(list)
        for book, name, collection in pooled.exclude(**{column: ""}).values_list("pk", column, "collection__name"):
            by_name[name_key(name)].append((book, collection))
        books.update(by_name)
    return books


def _one_book(entry: ListedPages, namesakes: list[tuple[int, str]]) -> int:
    books = [book for book, collection in namesakes if entry.collection == collection]
    if not books:
        books = [book for book, collection in namesakes if name_key(entry.collection) in ("", name_key(collection))]
    if len(books) > 1:
        raise FormatError(
            f"{entry.book} names several books; give its identifier, or add a collection column", line=entry.line
        )
    if not books:
        raise FormatError(f"the project has no book with the identifier or title {entry.book[:60]!r}", line=entry.line)
    return books[0]
