"""Drawing each source's network of characters on one gold standard's texts, and comparing them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from django.utils.text import capfirst
from more_itertools import map_reduce

from evaluation.characters import cast_of, character_labels
from evaluation.models import Source
from evaluation.storage import documents_of
from formats.annotated.documents import Document, Span
from formats.errors import FormatError
from jobs.progress import ProgressCallback
from measures.aligned_texts import PREDICTED, AlignedText
from measures.character_matching import match_characters
from measures.comparison import Rules
from measures.network_changes import BookNetworks, Cast, NetworkOverlap, OtherCast, added_up, book_networks
from measures.span_alignment import align_spans
from measures.spans import comparable_with_details
from measures.windows import chapter_starts, sentence_starts

_MOST_BOOKS = 50  # whose ranks are stored; the overlap figures cover all
_PAGE_BREAK = "\n\n"


@dataclass
class NetworkSource:
    id: int
    name: str
    labels: list[str]  # that are taken for characters
    spans: int
    left_out: int  # of those spans: pronouns and descriptions with no link
    linked: int  # of those spans; the rest were grouped by their names
    refusal: str  # why it cannot be compared


@dataclass
class WindowNetworks:
    overlaps: list[NetworkOverlap]
    books: list[BookNetworks]


@dataclass
class StoredNetworks:
    sources: list[NetworkSource]  # the gold standard first
    book_count: int
    windows: dict[str, WindowNetworks]


@dataclass
class _ReadSource:
    about: NetworkSource
    documents: list[Document]  # with only the spans of characters
    entity_names: dict[str, str]


class _Book:
    """The gold standard's texts of one name, joined, with every source's characters on them."""

    def __init__(self, pages: dict[int, Document]) -> None:
        """The pages go by their numbers in the gold standard."""
        self._pages = pages
        self.text = _PAGE_BREAK.join(page.text for page in pages.values())
        lengths = (len(page.text) + len(_PAGE_BREAK) for page in pages.values())
        self.page_starts = dict(zip(pages, accumulate(lengths, initial=0), strict=False))
        self.gold = Cast(mentions=[], names=[])
        self.others: list[OtherCast] = []

    @cached_property
    def _length(self) -> int:
        return len("".join(self.text.split()))

    def add_gold(self, source: _ReadSource) -> None:
        pages = self._pages.items()
        self.gold = self._cast(
            source, {number: comparable_with_details(page.spans, page.text) for number, page in pages}
        )

    def add_other(self, source: _ReadSource, pages: Sequence[AlignedText]) -> None:
        cast = self._cast(source, {page.number: page.with_details(PREDICTED) for page in pages})
        is_shared = bytearray(len(self.text))
        for page in pages:
            shift = self.page_starts[page.number]
            for start, end in page.tokens:
                is_shared[shift + start : shift + end] = b"\1" * (end - start)
        gold_mentions = [each for each in self.gold.mentions if any(is_shared[each.start : each.end])]
        other = OtherCast(
            mentions=cast.mentions,
            names=cast.names,
            source=source.about.id,
            gold_mentions=gold_mentions,
            text_length=self._length,
            shared_length=min(self._length, is_shared.count(1)),
            matching=match_characters(gold_mentions, cast.mentions),
        )
        self.others.append(other)

    def _cast(self, source: _ReadSource, by_page: dict[int, Iterable[Span]]) -> Cast:
        spans = sorted(
            Span(self.page_starts[page] + span.start, self.page_starts[page] + span.end, span.label, link=span.link)
            for page, its_spans in by_page.items()
            for span in its_spans
        )
        cast = cast_of(self.text, spans, source.entity_names)
        source.about.spans += len(spans)
        source.about.left_out += len(spans) - len(cast.mentions)
        source.about.linked += sum(bool(span.link) for span in spans)
        return cast


WINDOWS: dict[str, Callable[[_Book], list[int]]] = {
    "sentence": lambda book: sentence_starts(book.text),
    "page": lambda book: list(book.page_starts.values()),
    "chapter": lambda book: chapter_starts(book.text),
}


def compare_networks(gold: Source, others: Sequence[Source], rules: Rules, report: ProgressCallback) -> StoredNetworks:
    spellings: dict[str, str] = {}
    standard = _characters_only(gold, rules, spellings)
    pages: dict[str, dict[int, Document]] = defaultdict(dict)
    for number, document in enumerate(standard.documents):
        pages[document.name][number] = document
    books = {name: _Book(its_pages) for name, its_pages in pages.items()}
    steps = len(others) + 2
    for name, book in books.items():
        report(0, f"Grouping the names of {gold} in {name}")
        book.add_gold(standard)

    sources = [standard.about]
    for done, other in enumerate(others, start=1):
        report(done / steps, f"Grouping the names of {other}")
        source = _characters_only(other, rules, spellings)
        sources.append(source.about)
        try:
            texts, _ = align_spans(standard.documents, source.documents, lacking_is_missed=False)
        except FormatError as error:
            source.about.refusal = f"{capfirst(error.cause)}."
            continue
        for name, its_pages in map_reduce(texts, lambda page: page.document).items():
            if name not in other.learned_books:
                report(done / steps, f"Grouping the names of {other} in {name}")
                books[name].add_other(source, its_pages)

    report(1 - 1 / steps, "Comparing the networks")
    windows = {}
    for window, starts_of in WINDOWS.items():
        starts = {name: starts_of(book) for name, book in books.items()}
        if window == "sentence" or any(len(its_starts) > 1 for its_starts in starts.values()):
            windows[window] = _window_networks(gold.pk, books, starts)
    return StoredNetworks(sources, len(books), windows)


def _characters_only(source: Source, rules: Rules, spellings: dict[str, str]) -> _ReadSource:
    """Labels that the evaluation names are all taken, so that it can compare networks of places too."""
    documents = list(rules.applied(documents_of(source), spellings))
    found = {span.label for each in documents for span in each.spans}
    labels = sorted(found) if rules.labels else character_labels(found)
    documents = [replace(each, spans=[span for span in each.spans if span.label in labels]) for each in documents]
    about = NetworkSource(source.pk, source.name, labels, spans=0, left_out=0, linked=0, refusal="")
    names = {link: entity.name for each in documents for link, entity in each.entities.items()}
    return _ReadSource(about, documents, names)


def _window_networks(gold_id: int, books: dict[str, _Book], starts: dict[str, list[int]]) -> WindowNetworks:
    compared = [book_networks(name, gold_id, book.gold, book.others, starts[name]) for name, book in books.items()]
    largest = set(sorted(books, key=lambda name: -len(books[name].gold.mentions))[:_MOST_BOOKS])
    overlaps = added_up(overlap for book in compared for overlap in book.overlaps)
    return WindowNetworks(overlaps, [book for book in compared if book.name in largest])
