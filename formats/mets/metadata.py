"""What a METS file says of its book: a record in MODS, MARC or Dublin Core, and the terms of use."""

import re

from formats.languages import language_code
from formats.metadata import Metadata, parse_year
from formats.xml import Element, tidy_text, tidy_texts

_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_DFG_VIEWER = "{http://dfg-viewer.de/}"
_HREF = "{http://www.w3.org/1999/xlink}href"
_AUTHOR_ROLES = {"aut", "author", "cre", "creator", "verfasser", "verfasserin"}
_EDITOR_ROLES = {"edt", "editor", "com", "compiler"}
# A catalogue closes each part of a record with a mark. A point after an initial is not one.
_CLOSING_MARK = re.compile(r"(?:\s*[,/:;=]|(?<=[\w\])]{2})\.)$")


def mets_metadata(mets: Element) -> Metadata:
    metadata = Metadata()
    for section in _sections_on_the_book(mets):
        for mods in section.iter("{*}mods"):
            metadata = metadata.filled_from(_from_mods(mods))
        for marc in section.iterfind(".//{*}datafield[1]/.."):
            metadata = metadata.filled_from(_from_marc(marc))
        metadata = metadata.filled_from(_from_dublin_core(section))
    terms = Metadata(
        title=" ".join(mets.get("LABEL", "").split()),
        credit="; ".join(tidy_texts(mets.iter(f"{_DFG_VIEWER}owner", "{*}RightsHolderName"))),
        rights=" ".join(tidy_texts(mets.iter(f"{_DFG_VIEWER}license", "{*}RightsDeclaration"))),
    )
    return Metadata(credit=terms.credit).filled_from(metadata).filled_from(terms)


def _sections_on_the_book(mets: Element) -> list[Element]:
    """The records that a structMap's outermost described division names. Others are of chapters or articles.

    A division that points to another METS is the series, which comes after the volume within it.
    """
    sections = {section.get("ID"): section for section in mets.iter("{*}dmdSec", "{*}md")}
    of_volume: list[str] = []
    of_series: list[str] = []
    for structure in mets.iter("{*}structMap"):
        for division in structure.iter("{*}div"):
            ids = (division.get("DMDID") or division.get("MDID", "")).split()
            if division.find("{*}mptr") is not None:
                of_series += ids
            elif ids or len(division.findall("{*}div")) != 1:
                of_volume += ids
                break
    of_parts = {each for value in mets.xpath(".//@DMDID | .//@MDID") for each in value.split()}
    unnamed = [each for each in sections if each not in of_parts]
    return [sections[each] for each in dict.fromkeys([*of_volume, *of_series, *unnamed]) if each in sections]


def _from_mods(mods: Element) -> Metadata:
    origins = [each for each in mods.iterfind("{*}originInfo") if not _is_digitisation(each)]
    dates = [date for name in ("dateIssued", "dateCreated") for each in origins for date in each.iter(f"{{*}}{name}")]
    conditions = [each for each in mods.iterfind("{*}accessCondition") if "restriction" not in each.get("type", "")]
    return Metadata(
        title=_mods_title(mods),
        creator=_mods_creator(mods),
        year=next(filter(None, map(parse_year, tidy_texts(dates))), None),
        subject="; ".join(tidy_texts(mods.iterfind("{*}subject/{*}topic"))),
        language=_one_language(tidy_texts(mods.iterfind("{*}language/{*}languageTerm"))),
        credit="; ".join(tidy_texts(mods.iterfind("{*}location/{*}physicalLocation"))),
        rights=" ".join(dict.fromkeys(each.get(_HREF) or tidy_text(each) for each in conditions)),
    )


def _is_digitisation(origin: Element) -> bool:
    edition = tidy_text(origin.find("{*}edition")).lower()
    return origin.get("eventType", "").startswith("digiti") or edition.startswith("[electronic ed")


def _mods_title(mods: Element) -> str:
    """A volume with no title of its own takes that of the whole work."""
    titles = mods.findall("{*}titleInfo") or mods.findall("{*}relatedItem[@type='host']/{*}titleInfo")
    if not titles:
        return ""
    info = min(titles, key=lambda title: title.get("type") is not None)
    article = tidy_text(info.find("{*}nonSort"))
    space = "" if article.endswith(("'", "\u2019")) else " "
    title = f"{article}{space}{tidy_text(info.find('{*}title'))}".strip()
    title = ": ".join([title, *tidy_texts(info.iterfind("{*}subTitle"))])
    return ", ".join([title, *tidy_texts(info.iter("{*}partNumber", "{*}partName"))])


def _mods_creator(mods: Element) -> str:
    """Names may also be those of printers, owners and funders."""
    roles = {
        name: {role.lower().rstrip(".") for role in tidy_texts(name.iterfind("{*}role/{*}roleTerm"))}
        for name in mods.iterfind("{*}name")
    }
    authors = [name for name, its in roles.items() if its & _AUTHOR_ROLES or not its]
    editors = [name for name, its in roles.items() if its & _EDITOR_ROLES]
    return "; ".join(filter(None, map(_mods_name, authors or editors)))


def _mods_name(name: Element) -> str:
    parts = [part for part in name.iterfind("{*}namePart") if part.get("type") in (None, "family", "given")]
    parts.sort(key=lambda part: part.get("type") == "given")
    return ", ".join(tidy_texts(parts)) or tidy_text(name.find("{*}displayForm"))


def _from_marc(record: Element) -> Metadata:
    def fields(tags: str, codes: str) -> list[str]:
        """Each field with one of these tags, as the text of these subfields."""
        found = [field for tag in tags.split() for field in record.iterfind(f"{{*}}datafield[@tag='{tag}']")]
        texts = [" ".join(tidy_texts(part for part in field if part.get("code") in list(codes))) for field in found]
        return [_CLOSING_MARK.sub("", text) for text in texts if text]

    fixed = record.findtext("{*}controlfield[@tag='008']") or ""
    return Metadata(
        title=" ".join(fields("245", "abnp")),
        creator="; ".join(fields("100 110 111", "a") or fields("700", "a")),
        year=parse_year(" ".join(fields("260 264", "c"))) or parse_year(fixed[7:11]),
        subject="; ".join(dict.fromkeys(fields("650 651", "a"))),
        language=language_code(fixed[35:38]) or _one_language(fields("041", "a")),
        rights=" ".join(fields("540", "u") or fields("540", "a")),
    )


def _from_dublin_core(section: Element) -> Metadata:
    def values(name: str) -> list[str]:
        return tidy_texts(section.iter(f"{_DUBLIN_CORE}{name}"))

    return Metadata(
        title=next(iter(values("title")), ""),
        creator="; ".join(values("creator")),
        year=parse_year(" ".join(values("date"))),
        subject="; ".join(values("subject")),
        language=_one_language(values("language")),
        rights=" ".join(values("rights")),
    )


def _one_language(names: list[str]) -> str:
    codes = set(filter(None, map(language_code, names)))
    return codes.pop() if len(codes) == 1 else ""
