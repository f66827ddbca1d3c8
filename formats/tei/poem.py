"""One poem as a div: its title, its stanzas with their page beginnings, and a record of its source and correctors."""

from collections import deque
from collections.abc import Container, Iterable, Sequence

from formats.tei.markup import ACTIVITY_WORDS, add, book_id, element, person_id, poem_id, xml_text
from formats.tei.records import EncodedPoem, PageStart
from formats.xml import Element

_ATTRIBUTIONS = {
    "signature": "The author is named in a signature below the poem.",
    "heading": "The author is named in a heading above the poem.",
    "book": "The author is the creator of the book, which appears to be by one poet.",
    "person": "The author was given by a person.",
}


def poem_division(poem: EncodedPoem, declared_people: Container[str]) -> Element:
    """Only the people whom the header declares are pointed to. Someone else may correct a poem during an export."""
    first_page = poem.pages[0]
    division = element(
        "div",
        type="poem",
        subtype="embedded" if poem.is_embedded else None,
        id=poem_id(poem.book, first_page.leaf, poem.first_line),
        n=poem.number,
    )
    _add_page_start(division, first_page)
    if poem.title:
        add(division, "head", poem.title, resp=_pointers(poem.title_correctors, declared_people))
    _add_verse(division, poem, declared_people)
    add(division, "note", type="record", resp="#scansion").append(_record(poem, declared_people))
    return division


def _add_verse(division: Element, poem: EncodedPoem, declared_people: Container[str]) -> None:
    later_pages = deque(poem.pages[1:])
    stanza = None
    number = 0
    end = -1
    for place, text in enumerate(poem.text.split("\n")):
        start = end + 1
        end = start + len(text)
        if not text:
            stanza = None
            continue
        while later_pages and later_pages[0].offset <= start:
            _add_page_start(division if stanza is None else stanza, later_pages.popleft())
        if stanza is None:
            stanza = add(division, "lg", type="stanza")
        number += 1
        line = add(stanza, "l", n=number, resp=_pointers(poem.line_correctors.get(place, ()), declared_people))
        pages_within = []
        while later_pages and later_pages[0].offset < end:
            pages_within.append(later_pages.popleft())
        _fill_line(line, text, start, pages_within)
    for page in later_pages:
        _add_page_start(division, page)


def _fill_line(line: Element, text: str, start: int, pages: Sequence[PageStart]) -> None:
    """`pages` begin within the line, which was turned over at the foot of a page."""
    cuts = [page.offset - start for page in pages]
    ends = [*cuts, len(text)]
    line.text = xml_text(text[: ends[0]])
    for page, cut, end in zip(pages, cuts, ends[1:], strict=True):
        mark = _add_page_start(line, page)
        mark.tail = xml_text(text[cut:end])
        if not text[cut - 1].isspace() and not text[cut].isspace():
            mark.set("break", "no")


def _add_page_start(parent: Element, page: PageStart) -> Element:
    if page.printed_number:
        return add(parent, "pb", n=page.printed_number, type="printed", subtype=f"leaf-{page.leaf}", facs=page.scan_url)
    return add(parent, "pb", n=page.leaf, type="leaf", facs=page.scan_url)


def _record(poem: EncodedPoem, declared_people: Container[str]) -> Element:
    record = element("bibl")
    if poem.author:
        add(record, "author", poem.author)
    if poem.author and poem.author_source:
        add(record, "note", _ATTRIBUTIONS[poem.author_source], type="attribution", subtype=poem.author_source)
    add(record, "ref", poem.book, type="source", target=f"#{book_id(poem.book)}")
    first = poem.pages[0].leaf
    last = poem.pages[-1].leaf
    leaves = f"leaf {first}" if first == last else f"leaves {first} to {last}"
    add(record, "biblScope", leaves, unit="leaf", **{"from": first, "to": last})
    _add_printed_pages(record, poem.pages[0].printed_number, poem.pages[-1].printed_number)
    if poem.work is not None:
        add(record, "idno", str(poem.work), type="work")
    if poem.is_excerpt:
        add(record, "note", "This printing is an excerpt of the work.", type="excerpt")
    for contribution in poem.contributions:
        responsibility = add(record, "respStmt")
        activity = contribution.activity
        add(responsibility, "resp", ACTIVITY_WORDS[activity], key=activity, when=contribution.day)
        add(responsibility, "name", contribution.person, ref=_pointers([contribution.person], declared_people))
    return record


def _add_printed_pages(record: Element, first: str, last: str) -> None:
    if first and last:
        pages = first if first == last else f"{first} to {last}"
        add(record, "biblScope", pages, unit="page", **{"from": first.replace(" ", ""), "to": last.replace(" ", "")})


def _pointers(people: Iterable[str], declared_people: Container[str]) -> str:
    return " ".join(f"#{person_id(person)}" for person in people if person in declared_people)
