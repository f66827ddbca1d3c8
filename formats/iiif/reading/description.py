"""What a manifest says about its book: title, creator and so on, the credit, and the rights."""

import re
from collections import defaultdict
from collections.abc import Iterable

from formats.iiif.reading.values import Node, all_texts, id_of, nodes, text_of
from formats.json_ld import listed
from formats.languages import language_code
from formats.metadata import Metadata, parse_year
from formats.notes import Notes

# IIIF leaves the labels of metadata to each library.
_LABELS = {
    "title": r"title|titel|titre|titolo|t[ií]tulo",
    "creator": r"(author|creator|auteur|créateur|autor|autore|verfasser|urheber)(s|en|in)?",
    "year": r"year|date|dates|datum|jahr|année|anno|data|fecha|erscheinungs(jahr|datum)|date d'édition"
    r"|(publication|creation) (date|year)|(date|year) (of )?(issued?|created|creation|published|publication)"
    r"|published|created|issued",
    "imprint": r"imprint|publication|publication/creation|publisher|erschienen|entstehung",
    "subject": r"subjects?|keywords?|topics?|sujets?|schlagw(ort|örter)|soggetto|materias?",
    "language": r"languages?|sprachen?|langues?|lingua|idioma|taal",
    "credit": r"attribution|credit( line)?",
    "rights": r"rights( statement)?|licen[cs]e|copyright|terms of use|droits|lizenz|rechte",
}
_SHELFMARK = re.compile(r"shelf ?mark|call number|cote|signatur|segnatura", re.IGNORECASE)
_AUTHORITY_NUMBER = re.compile(r"\s*(?:--\s*)?\((?:GND|VIAF|ISNI):[^)]*\)")
_PLAIN_CREDIT_LABELS = ("", "attribution", "credit", "credit line")
_MOST_STATEMENTS = 10


def describe(manifest: Node, canvases: list[Node], notes: Notes) -> Metadata:
    """A canvas's own credit or rights are added to the book's, so that they are shown too."""
    fields = _fields(manifest, notes)

    def joined(name: str) -> str:
        return "; ".join(dict.fromkeys(filter(None, map(text_of, fields[name]))))

    providers = [text_of(provider.get("label")) for provider in nodes(manifest.get("provider"))]
    dates = [*map(text_of, fields["year"]), text_of(manifest.get("navDate")), joined("imprint")]
    languages = [language_code(text) for value in fields["language"] for text in all_texts(value)]
    known_languages = set(filter(None, languages))
    credit = _credit(manifest) or joined("credit") or "; ".join(filter(None, providers))
    rights = _rights(manifest) or joined("rights")
    return Metadata(
        title=_title(manifest, joined("title")),
        creator=_AUTHORITY_NUMBER.sub("", joined("creator")),
        year=next(filter(None, map(parse_year, dates)), None),
        subject=joined("subject"),
        language=known_languages.pop() if len(known_languages) == 1 else "",
        credit=_statements([credit, *map(_credit, canvases)], notes),
        rights=_statements([rights, *map(_rights, canvases)], notes),
    )


def _title(manifest: Node, catalogued: str) -> str:
    """Some libraries, such as Gallica, label a manifest with the copy's shelfmark."""
    label = text_of(manifest.get("label"))
    for entry in nodes(manifest.get("metadata")):
        # The library's name, before the last comma, may be abbreviated in only one of the two.
        shelfmark = text_of(entry.get("value")).rpartition(",")[2].strip()
        is_shelfmark = shelfmark and any(map(_SHELFMARK.fullmatch, all_texts(entry.get("label"))))
        if is_shelfmark and label.rpartition(",")[2].strip() == shelfmark and catalogued not in label:
            return catalogued
    return label or catalogued


def _fields(manifest: Node, notes: Notes) -> dict[str, list[object]]:
    fields: dict[str, list[object]] = defaultdict(list)
    for entry in nodes(manifest.get("metadata")):
        if name := _field_named(all_texts(entry.get("label"))):
            fields[name].append(entry.get("value"))
        else:
            notes.leave_out("Metadata fields", name=text_of(entry.get("label")))
    return fields


def _field_named(labels: list[str]) -> str:
    for label in labels:
        word = re.sub(r"\(.*?\)|:", "", label).strip().lower()
        for name, pattern in _LABELS.items():
            if re.fullmatch(pattern, word):
                return name
    return ""


def _credit(node: Node) -> str:
    statements = [text_of(node.get("attribution"))]
    for statement in nodes(node.get("requiredStatement")):
        label = text_of(statement.get("label")).rstrip(":")
        value = text_of(statement.get("value"))
        is_plain = label.lower() in _PLAIN_CREDIT_LABELS or not value
        statements.append(value if is_plain else f"{label}: {value}")
    return "; ".join(filter(None, statements))


def _rights(node: Node) -> str:
    stated = listed(node.get("rights") or node.get("license"))
    texts = [(isinstance(each, dict) and id_of(each)) or text_of(each) for each in stated]
    return "; ".join(filter(None, texts))


def _statements(statements: Iterable[str], notes: Notes) -> str:
    distinct = list(dict.fromkeys(filter(None, statements)))
    notes.leave_out("Canvases' own credits or rights", len(distinct[_MOST_STATEMENTS:]))
    return "; ".join(distinct[:_MOST_STATEMENTS])
