"""What a teiHeader says of its book."""

from formats.languages import language_code
from formats.metadata import Metadata, parse_year
from formats.xml import XML_LANG, Element, local_name, tidy_text, tidy_texts

_NOT_OF_A_NAME = frozenset({"idno", "note", "affiliation", "email", "birth", "death"})
# A date within one of these is of a life, of the subject, or of the copy's history.
_NOT_OF_THE_EDITION = tuple(
    f"{{*}}{name}"
    for name in ("author", "editor", "respStmt", "persName", "name", "title", "series", "provenance", "acquisition")
)


def header_metadata(tei: Element) -> Metadata:
    """The year is that of the source, since the file's own date is when it was encoded."""
    header = tei.find("{*}teiHeader")
    if header is None:
        return Metadata()
    authors = _first_found(header, "{*}fileDesc/{*}titleStmt/{*}author", ".//{*}sourceDesc//{*}author")
    availability = "{*}fileDesc/{*}publicationStmt/{*}availability"
    terms = header.findall(f"{availability}/{{*}}licence")
    terms = terms or [each for each in header.iterfind(availability) if each.get("status") != "unknown"]
    return Metadata(
        title=_title(header),
        creator="; ".join(dict.fromkeys(filter(None, map(name_in, authors)))),
        year=_year(header),
        subject="; ".join(tidy_texts(header.iterfind(".//{*}keywords//{*}term"))),
        language=_language(tei),
        credit=_note_on_source(header, "credit"),
        rights=_note_on_source(header, "rights") or " ".join(each.get("target") or tidy_text(each) for each in terms),
    )


def name_in(element: Element) -> str:
    """A name whose parts are elements may have no spaces between them."""
    inner = element.find("{*}persName")
    if inner is not None:
        return name_in(inner)
    pieces = [element.text or ""]
    for part in element:
        if local_name(part) not in _NOT_OF_A_NAME:
            comma = "," if _follows_surname(part) else ""
            pieces = ["".join(pieces).rstrip(), f"{comma} {tidy_text(part)}"]
        pieces.append(part.tail or "")
    return " ".join("".join(pieces).split())


def _follows_surname(part: Element) -> bool:
    """Whether it is a forename that comes second, with no punctuation before it."""
    previous = part.getprevious()
    if previous is None or (previous.tail or "").strip():
        return False
    return (local_name(previous), local_name(part)) == ("surname", "forename") and tidy_text(previous)[-1:] != ","


def _first_found(header: Element, *paths: str) -> list[Element]:
    return next(filter(None, map(header.findall, paths)), [])


def _note_on_source(header: Element, kind: str) -> str:
    """An export of poems has each library's terms, which outrank the licence of the export."""
    return tidy_text(header.find(f"{{*}}fileDesc/{{*}}sourceDesc/{{*}}bibl/{{*}}note[@type='{kind}']"))


def _title(header: Element) -> str:
    titles = header.findall("{*}fileDesc/{*}titleStmt/{*}title")
    main = [title for title in titles if title.get("type") == "main"]
    return next(iter(tidy_texts(main or titles)), "")


def _year(header: Element) -> int | None:
    """The earliest of the sources' dates, since they may include a reprint or a digital copy."""
    for path in (".//{*}sourceDesc//{*}date", ".//{*}creation//{*}date"):
        dates = [date for date in header.iterfind(path) if not list(date.iterancestors(*_NOT_OF_THE_EDITION))]
        years = [year for date in dates if (year := parse_year(date.get("when") or tidy_text(date)))]
        if years:
            return min(years)
    return None


def _language(tei: Element) -> str:
    """A header lists every language that occurs, so it tells the book's only if it lists one."""
    listed = {language_code(each.get("ident", "")) for each in tei.iterfind("{*}teiHeader//{*}langUsage/{*}language")}
    stated = [each.get(XML_LANG, "") for each in (*tei.iterfind("{*}text"), *tei.iterfind("{*}text/{*}body"))]
    if len(listed) == 1:
        stated += listed
    stated.append(tei.get(XML_LANG, ""))
    return next(filter(None, map(language_code, stated)), "")
