"""The teiHeader: what the file is, where its poems come from, how they were made, and by whom."""

from formats.messages import counted
from formats.tei.markup import ACTIVITY_WORDS, add, book_id, element, person_id
from formats.tei.records import Header, SourceBook
from formats.xml import Element

_CORRECTION = (
    "The text was read from scans by OCR, or came from a file of plain text. A model found each poem's bounds, "
    "stanzas and title, and its author was taken from the book by rule. The record that closes each poem says who has "
    "corrected or checked it. A poem whose record names no checker may have errors of any of these kinds. A line or "
    "heading that people have corrected names them in its resp attribute."
)
_NORMALIZATION = (
    "Spelling and punctuation are left as they were read. Running heads, footnotes and their marks, and the numbers "
    "of lines and stanzas are left out where they were recognised, and misread drop capitals are mended. "
    "A first word in small capitals is given in ordinary case. "
    "A character that XML cannot hold is replaced by U+FFFD."
)
_HYPHENATION = "A turned-over line is joined to the line that it ends, and a word that was broken there is made whole."
_SEGMENTATION = (
    "Each poem has a pb for every page that it stands on. The first opens the poem, even where the page began with "
    "something else, so that a poem can be taken out on its own. The others are where the page turns. The n of a pb "
    "of the type printed is the printed page number, and its subtype gives the leaf's number in the scanner's files. "
    "Where no printed number is known, the type is leaf, and n is the leaf's number."
)
_REFERENCES = (
    "A poem's xml:id is made of its book's identifier, the leaf on which its verse begins, and the number of that "
    "line on the leaf, from 0. Its n is its place among all the poems of its book. Printings of one poem share an "
    "idno of the type work."
)


def tei_header(header: Header) -> Element:
    root = element("teiHeader", lang="en")
    root.append(_file_description(header))
    root.append(_encoding_description(header))
    if header.description.strip():
        abstract = add(add(root, "profileDesc"), "abstract")
        for paragraph in filter(str.strip, header.description.split("\n\n")):
            add(abstract, "p", paragraph.strip())
    return root


def _file_description(header: Header) -> Element:
    description = element("fileDesc")
    description.append(_title_statement(header))
    if header.edition:
        add(add(description, "editionStmt"), "edition", header.edition)
    extent = add(description, "extent")
    for unit, quantity in header.extent.items():
        add(extent, "measure", counted(quantity, unit), unit=unit, quantity=quantity)
    description.append(_publication_statement(header))
    if header.pseudonyms:
        add(add(description, "notesStmt"), "note", "Those who corrected or checked poems appear under pseudonyms.")
    sources = add(description, "sourceDesc")
    if header.books:
        add(sources, "listBibl").extend(map(_source, header.books))
    else:
        add(sources, "p", "There are no poems, and so no sources.")
    return description


def _title_statement(header: Header) -> Element:
    statement = element("titleStmt")
    add(statement, "title", header.title)
    software = add(statement, "respStmt")
    add(software, "resp", "found the poems and encoded them")
    add(software, "name", "Scansion", type="software", ref="#scansion")
    for person, activities in header.people.items():
        responsibility = add(statement, "respStmt", id=person_id(person))
        for activity in activities:
            add(responsibility, "resp", ACTIVITY_WORDS[activity], key=activity)
        add(responsibility, "name", person, type="person")
    return statement


def _publication_statement(header: Header) -> Element:
    statement = element("publicationStmt")
    add(statement, "authority", "The keepers of the collection")
    day = header.day.isoformat()
    add(statement, "date", day, when=day)
    if header.licence:
        add(add(statement, "availability"), "licence", header.licence)
    else:
        add(add(statement, "availability", status="unknown"), "p", "No licence is stated.")
    return statement


def _source(book: SourceBook) -> Element:
    source = element("bibl", id=book_id(book.identifier))
    if book.title:
        add(source, "title", book.title, level="m")
    if book.creator:
        add(source, "author", book.creator, role="creator")  # as catalogued, so perhaps an editor
    if book.year is not None:
        is_iso_year = 1 <= book.year <= 9999
        add(source, "date", str(book.year), when=f"{book.year:04}" if is_iso_year else None)
    add(source, "idno", book.identifier, type="identifier")
    if book.url:
        add(source, "idno", book.url, type="URI")
    if book.finder:
        add(source, "note", f"Its poems were found by {book.finder}.", type="finder")
    if book.credit:
        add(source, "note", book.credit, type="credit")
    if book.rights:
        add(source, "note", book.rights, type="rights")
    return source


def _encoding_description(header: Header) -> Element:
    description = element("encodingDesc")
    add(add(description, "samplingDecl"), "p", header.selection)
    practice = add(description, "editorialDecl")
    add(add(practice, "correction", method="silent"), "p", _CORRECTION)
    add(add(practice, "normalization", method="silent"), "p", _NORMALIZATION)
    add(add(practice, "hyphenation", eol="hard"), "p", _HYPHENATION)
    add(add(practice, "segmentation"), "p", _SEGMENTATION)
    add(add(description, "refsDecl"), "p", _REFERENCES)
    applications = add(description, "appInfo")
    application = add(applications, "application", id="scansion", ident="Scansion", version=header.software_version)
    add(application, "label", "Scansion")
    return description
