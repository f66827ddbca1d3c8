"""Dividing a TEI file that holds several books: a teiCorpus, or an export of poems."""

from copy import deepcopy

from formats.errors import FormatError
from formats.ocr.tei.exports import POEMS_SIGN, exported_books
from formats.tei.markup import add, element
from formats.xml import XML_ID, Element, local_name, tidy_text

TEI_ROOTS = ("tei", "tei.2", "teicorpus", "teicorpus.2")  # in lower case


def may_hold_several(head: str) -> bool:
    """From the start of the file alone."""
    return "teiCorpus" in head or POEMS_SIGN in head


def books_in(root: Element, name: str) -> dict[str, Element]:
    """Each book's name and its TEI element. `name` is the file's. The books' texts are moved, and not copied."""
    if local_name(root).lower() not in TEI_ROOTS:
        raise FormatError(f"it is not TEI, since it begins with <{local_name(root)}>")
    if divisions := exported_books(root):
        sources = {f"#{source.get(XML_ID)}": source for source in root.iterfind("{*}teiHeader//{*}listBibl/{*}bibl")}
        members = [_book_of_poems(root, each, sources.get(each.get("source", ""))) for each in divisions]
    else:
        texts = [each for each in root.iter("{*}TEI", "{*}TEI.2") if each.find("{*}text") is not None]
        if not texts or texts == [root]:
            return {name: root}
        members = [(f"{name}-{each.get(XML_ID) or number}", each) for number, each in enumerate(texts, start=1)]
    books: dict[str, Element] = {}
    for number, (wanted, member) in enumerate(members, start=1):
        books[wanted if wanted and wanted not in books else f"{wanted or name}-{number}"] = member
    return books


def _book_of_poems(export: Element, division: Element, source: Element | None) -> tuple[str, Element]:
    source = element("bibl") if source is None else source
    book = element("TEI")
    description = add(add(book, "teiHeader"), "fileDesc")
    add(add(description, "titleStmt"), "title", tidy_text(source.find("{*}title")))
    description.extend(map(deepcopy, export.iterfind("{*}teiHeader/{*}fileDesc/{*}publicationStmt")))
    add(description, "sourceDesc").append(deepcopy(source))
    add(book, "text").append(division)
    return tidy_text(source.find("{*}idno[@type='identifier']")), book
