"""A corpus as TEI."""

import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version

from django.conf import settings
from django.utils import timezone
from django.utils.encoding import iri_to_uri

from corpus.models import Book, Page
from formats.tei.document import tei_document
from formats.tei.records import Activity, EncodedPoem, Header, PageStart, SourceBook
from poems.export.corpus import PoetryCorpus
from poems.export.line_offsets import line_offsets
from poems.export.reading import ExportedPoem, PageLine, read_poems, read_poems_of_corrected_books


def tei(corpus: PoetryCorpus) -> Iterator[bytes]:
    poems = (_encoded(each, corpus.site_url) for each in read_poems(corpus))
    yield from tei_document(_header(corpus), poems)


def _header(corpus: PoetryCorpus) -> Header:
    counts = corpus.counts()
    chosen = set(corpus.book_ids)
    books = corpus.collection.books.select_related("finding").order_by("pk")
    publication = corpus.publication
    return Header(
        title=f"Poems from {corpus.collection.name}",
        day=timezone.now().date(),
        software_version=".".join(re.findall(r"\d+", version("scansion"))[:3]),  # TEI allows no such suffix as .dev0
        books=[_source(book) for book in books.iterator() if book.pk in chosen],
        extent={"poem": counts.poems, "work": counts.works, "page": counts.pages, "book": counts.books},
        people=_people(corpus),
        selection=corpus.selection(),
        edition=publication.name,
        licence=publication.licence,
        description=publication.description,
        pseudonyms=publication.pseudonyms,
    )


def _people(corpus: PoetryCorpus) -> dict[str, list[Activity]]:
    done = defaultdict(set)
    for exported in read_poems_of_corrected_books(corpus):
        for contribution in exported.contributions:
            done[contribution.person].add(contribution.activity)
    return {person: [each for each in Activity if each in done[person]] for person in sorted(done)}


def _source(book: Book) -> SourceBook:
    return SourceBook(
        identifier=book.identifier,
        title=book.title,
        creator=book.creator,
        year=book.year,
        url=f"{settings.ARCHIVE_URL}/details/{book.archive_id}" if book.archive_id else "",
        finder=book.finding.model,
        credit=book.credit,
        rights=book.rights,
    )


def _encoded(exported: ExportedPoem, site_url: str) -> EncodedPoem:
    poem = exported.poem
    offsets = _verse_offsets(exported)
    pages = [
        PageStart(
            offsets[part.page_id, part.lines[0]],
            part.page.leaf,
            _scan_url(part.page, poem.book, site_url),
            part.page.printed_number,
        )
        for part in exported.parts
    ]
    return EncodedPoem(
        book=poem.book.identifier,
        number=poem.number,
        first_line=exported.parts[0].lines[0],
        title=poem.title,
        text=poem.text,
        pages=pages,
        work=poem.work_id,
        is_excerpt=poem.excerpt,
        is_embedded=poem.embedded,
        author=poem.author,
        author_source=poem.author_source,
        contributions=exported.contributions,
        title_correctors=_title_correctors(exported),
        line_correctors=_line_correctors(exported, offsets),
    )


def _verse_offsets(exported: ExportedPoem) -> dict[PageLine, int]:
    printed = {}
    for part in exported.parts:
        page_lines = dict(enumerate(part.page.text.split("\n")))
        for line in part.lines:
            # Just after new OCR, a page may have fewer lines than its poems, which are not yet assembled again.
            printed[part.page_id, line] = page_lines.get(line, "")
    return dict(zip(printed, line_offsets(list(printed.values()), exported.poem.text), strict=True))


def _scan_url(page: Page, book: Book, site_url: str) -> str:
    if page.scan or page.remote_image:
        return iri_to_uri(f"{site_url}api/pages/{page.pk}/image.jpg?size=full")
    if book.archive_id:
        return f"{settings.ARCHIVE_URL}/download/{book.archive_id}/page/n{page.index}.jpg"
    return ""


def _title_correctors(exported: ExportedPoem) -> list[str]:
    people = {each.person for each in exported.contributions if each.activity == Activity.TITLE}
    for part in exported.parts:
        for line in part.title_lines:
            people.update(exported.text_correctors.get((part.page_id, line), []))
    return sorted(people)


def _line_correctors(exported: ExportedPoem, offsets: dict[PageLine, int]) -> dict[int, list[str]]:
    by_place: dict[int, set[str]] = defaultdict(set)
    text = exported.poem.text
    ends = dict(zip(offsets, [*offsets.values(), len(text)][1:], strict=True))
    for line, people in exported.text_correctors.items():
        if line in offsets:
            first = text.count("\n", 0, offsets[line])
            added_lines = text[offsets[line] : ends[line]].rstrip().count("\n")
            for place in range(first, first + added_lines + 1):
                by_place[place].update(people)
    return {place: sorted(people) for place, people in by_place.items()}
