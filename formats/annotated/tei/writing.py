"""A whole TEI file of annotated texts."""

from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from formats.annotated.documents import Document
from formats.annotated.tei.stand_off import StandOff
from formats.annotated.tei.text import text_division
from formats.annotated.writing import Writing
from formats.messages import counted
from formats.tei.markup import OPENING, add, element, person_id, serialised
from formats.xml import Element

_ENCODING = (
    "Each div is one annotator's work on one text. A span's label is its type, and its ref points to the entity that "
    "it names. Its ana points to its attributes. A span that crosses another is a span element in standOff, which "
    "points to two anchors and, by corresp, to its entity. The corresp of a relation names the two spans that it joins."
    " Where a label is not one word, n has it exactly."
)


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    kept = list(writing.answered(documents))
    stand_off = StandOff()
    with path.open("wb") as file:
        file.write(OPENING)
        file.write(serialised(_header(kept, writing.licence), depth=1))
        file.write(b"  <text>\n    <body>\n")
        for number, document in enumerate(kept, start=1):
            division = text_division(document, number, stand_off, writing)
            file.write(b"      " + etree.tostring(division, encoding="utf-8") + b"\n")  # an indent would be text
        if not kept:
            file.write(b"      <p/>\n")  # TEI allows no empty body
        file.write(b"    </body>\n  </text>\n")
        if (said := stand_off.element()) is not None:
            file.write(serialised(said, depth=1))
        file.write(b"</TEI>\n")


def _header(documents: list[Document], licence: str) -> Element:
    header = element("teiHeader", lang="en")
    description = add(header, "fileDesc")
    statement = add(description, "titleStmt")
    name = documents[0].name if len(documents) == 1 else ""
    add(statement, "title", name or counted(len(documents), "annotated text"))
    for annotator in dict.fromkeys(document.annotator for document in documents if document.annotator):
        responsibility = add(statement, "respStmt", id=person_id(annotator))
        add(responsibility, "resp", "annotated")
        add(responsibility, "name", annotator)
    publication = add(description, "publicationStmt")
    if licence:
        add(publication, "authority", "The keepers of the project")  # TEI wants one before a licence
        add(add(publication, "availability"), "licence", licence)
    else:
        add(publication, "p", "No publisher or licence is stated.")
    add(add(description, "sourceDesc"), "p", "Converted by Scansion from annotated texts.")
    add(add(header, "encodingDesc"), "p", _ENCODING)
    return header
