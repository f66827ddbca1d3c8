"""Reading a corpus's poems with their pages and their correctors. Only one book is in memory at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from api_base.consistent_reads import consistent_read
from corpus.text_versions.reading import correctors
from formats.tei.records import Activity, Contribution
from poems.corrections.credits import Credit, poem_credits
from poems.export.corpus import PoetryCorpus
from poems.models import Correction, Poem, PoemPart

PageLine = tuple[int, int]  # a page's id, and a line's number on it


@dataclass
class ExportedPoem:
    """People are named as the corpus presents them, which may be by pseudonyms."""

    poem: Poem
    parts: list[PoemPart]
    contributions: list[Contribution]
    text_correctors: dict[PageLine, list[str]]  # of the lines of its verse, title and author

    @property
    def check(self) -> Contribution | None:
        return next((each for each in self.contributions if each.activity == Activity.CHECK), None)

    @property
    def corrected_by(self) -> list[str]:
        return sorted({each.person for each in self.contributions if each.activity != Activity.CHECK})


def read_poems(corpus: PoetryCorpus) -> Iterator[ExportedPoem]:
    for done, book_id in enumerate(corpus.book_ids):
        corpus.on_book(done / len(corpus.book_ids))
        yield from _read_book(corpus, book_id)


def read_poems_of_corrected_books(corpus: PoetryCorpus) -> Iterator[ExportedPoem]:
    """The poems that anyone may have worked on. Most books of a large collection have none, and are not read."""
    books = corpus.collection.books
    corrected = {
        *books.filter(poem_corrections__isnull=False).values_list("pk", flat=True).distinct(),
        *books.filter(pages__text_version__gt=0).values_list("pk", flat=True).distinct(),
    }
    for book_id in corpus.book_ids:
        if book_id in corrected:
            yield from _read_book(corpus, book_id)


@consistent_read()
def _read_book(corpus: PoetryCorpus, book_id: int) -> list[ExportedPoem]:
    chosen = corpus.poems.filter(book=book_id).order_by("number")
    poems = list(chosen.select_related("checked_by").prefetch_related("book__finding", "parts__page"))
    credits = poem_credits(book_id) if Correction.objects.filter(book=book_id).exists() else {}
    changed_pages = {part.page_id for poem in poems for part in poem.parts.all() if part.page.text_version}
    by_line = {
        (page_id, line): sorted(map(corpus.person_name, usernames))
        for page_id, lines in correctors(changed_pages).items()
        for line, usernames in lines.items()
    }
    exported = []
    for poem in poems:
        parts = list(poem.parts.all())
        its_correctors = {line: by_line[line] for line in _all_lines(parts) if line in by_line}
        contributions = _contributions(corpus, poem, credits.get(poem.pk, []), its_correctors.values())
        exported.append(ExportedPoem(poem, parts, contributions, its_correctors))
    return exported


def _all_lines(parts: list[PoemPart]) -> list[PageLine]:
    return [(part.page_id, line) for part in parts for line in (*part.title_lines, *part.lines, *part.author_lines)]


def _contributions(
    corpus: PoetryCorpus, poem: Poem, credits: list[Credit], text_correctors: Iterable[list[str]]
) -> list[Contribution]:
    """Only days are given, since working hours could tell who is behind a pseudonym."""
    found = [Contribution(corpus.person_name(each.by), Activity(each.what), each.at.date()) for each in credits]
    of_text = {person for people in text_correctors for person in people}
    found += [Contribution(person, Activity.TEXT) for person in sorted(of_text)]
    if poem.checked_by and poem.checked_at:
        checker = corpus.person_name(poem.checked_by.username)
        found.append(Contribution(checker, Activity.CHECK, poem.checked_at.date()))
    return found
