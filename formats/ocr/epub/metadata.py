"""What an EPUB's package document says of its book, in Dublin Core."""

import re

from formats.languages import language_code
from formats.metadata import Metadata, parse_year
from formats.xml import Element, local_name, tidy_text, tidy_texts

_BOOK_EVENTS = ("original-publication", "publication", "")
_RECENT_TIMESTAMP = re.compile(r"2[0-9]{3}-.*T")  # the moment at which a program made the file


def package_metadata(package: Element) -> Metadata:
    creators = _fields(package, "creator")
    authors = [creator for creator in creators if _property(creator, "role") in ("aut", "")]
    titles = sorted(_fields(package, "title"), key=lambda title: _property(title, "title-type") != "main")
    languages = {language_code(tidy_text(language)) for language in _fields(package, "language")}
    return Metadata(
        title=tidy_text(titles[0]) if titles else "",
        creator="; ".join(tidy_texts(authors or creators)),
        year=_year(package),
        subject="; ".join(tidy_texts(_fields(package, "subject"))),
        language=languages.pop() if len(languages) == 1 else "",
        rights=" ".join(tidy_texts(_fields(package, "rights"))),
    )


def _fields(package: Element, name: str) -> list[Element]:
    return [field for field in package.iterfind("{*}metadata//*") if local_name(field).lower() == name]


def _property(field: Element, name: str) -> str:
    """EPUB 2 has it as an attribute, and EPUB 3 as a meta that refines the field."""
    for meta in field.iterfind("../{*}meta"):
        if meta.get("property") == name and meta.get("refines") == f"#{field.get('id')}":
            return tidy_text(meta)
    return field.get(f"{{http://www.idpf.org/2007/opf}}{name}", "")


def _year(package: Element) -> int | None:
    """Project Gutenberg's date is that of the e-book, which says nothing of the work."""
    if any("gutenberg.org" in text for text in tidy_texts(_fields(package, "identifier"))):
        return None
    dates = [date for date in _fields(package, "date") if not _RECENT_TIMESTAMP.match(tidy_text(date))]
    years = (
        parse_year(tidy_text(date)) for event in _BOOK_EVENTS for date in dates if _property(date, "event") == event
    )
    return next(filter(None, years), None)
