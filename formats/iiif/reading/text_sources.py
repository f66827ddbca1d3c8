"""Where a manifest says that a canvas's text can be had."""

import re
from dataclasses import dataclass, field
from enum import Enum

from formats.iiif.reading.paintings import bodies_of, choices_in, painting_annotations
from formats.iiif.reading.values import Node, address_of, all_texts, nodes, text_of, type_of
from formats.json_ld import listed
from formats.notes import Notes

_OCR_SIGNS = re.compile(r"(?<![a-z])(alto|hocr|abbyy|pagexml|page xml)(?![a-z])|primaresearch\.org/page")
_NO_TRANSCRIPTION = re.compile(r"translat|übersetz|traduc|citation|metadata|bibtex|endnote|\bris\b|marc\b")
_TEXT_MOTIVATIONS = ("supplementing", "painting", "transcribing")


class SourceKind(Enum):
    """The best comes first."""

    OCR = "OCR files"
    ANNOTATIONS = "text annotations"
    XML = "XML files that may be OCR"
    PLAIN = "plain text files"


@dataclass(frozen=True)
class TextSource:
    kind: SourceKind
    urls: list[str]  # one file, or any number of pages of annotations
    annotations: list[Node] = field(default_factory=list)  # those that are written out in the manifest


def text_sources(node: Node, base: str, notes: Notes) -> list[TextSource]:
    """The sources of a canvas or of a whole manifest, with the best first."""
    pages = nodes(node.get("annotations")) + nodes(node.get("otherContent"))
    annotations = [annotation for page in pages for annotation in annotations_in(page)]
    annotations += [annotation for annotation in painting_annotations(node) if written_body(annotation)]
    referenced = [address for page in pages if not annotations_in(page) and (address := address_of(page, base))]
    written = [annotation for annotation in annotations if is_transcription(annotation) and written_body(annotation)]

    sources = [TextSource(SourceKind.ANNOTATIONS, referenced, written)] if referenced or written else []
    links = nodes(node.get("seeAlso")) + nodes(node.get("rendering"))
    for annotation in annotations:
        if not is_transcription(annotation):
            notes.leave_out("Annotations that are not the page's text", name=motivation_of(annotation))
        elif not written_body(annotation):
            links += [option for body in bodies_of(annotation) for option in choices_in(body)]
    for link in links:
        kind = _kind_of(link, base)
        if kind:
            sources.append(TextSource(kind, [address_of(link, base)]))
        else:
            notes.leave_out("Linked files that are not OCR", name=text_of(link.get("format")))
    return sorted(sources, key=lambda source: list(SourceKind).index(source.kind))


def annotations_in(page: Node) -> list[Node]:
    return nodes(page.get("items") or page.get("resources"))


def motivation_of(annotation: Node) -> str:
    return " ".join(str(each).rpartition(":")[2] for each in listed(annotation.get("motivation")))


def is_transcription(annotation: Node) -> bool:
    motivations = motivation_of(annotation).split()
    return not motivations or any(each in _TEXT_MOTIVATIONS for each in motivations)


def written_body(annotation: Node) -> Node | None:
    """The annotation's first body whose text is written out in it, with that text under `value`."""
    options = [option for body in bodies_of(annotation) for option in choices_in(body)]
    for body in (*options, {"value": annotation.get("bodyValue")}):
        text = body.get("value", body.get("chars"))
        if isinstance(text, str) and body.get("purpose", "transcribing") in _TEXT_MOTIVATIONS:
            return body | {"value": text}
    return None


def _kind_of(link: Node, base: str) -> SourceKind | None:
    address = address_of(link, base).lower()
    media_type = text_of(link.get("format")).lower()
    profile = text_of(link.get("profile")).lower()
    label = " ".join(all_texts(link.get("label"))).lower()
    is_markup = not media_type or media_type.startswith("text/") or "xml" in media_type or "hocr" in media_type
    if not address or "#char=" in address or not is_markup or type_of(link) in ("image", "sound", "video"):
        return None
    path = address.partition("?")[0]
    file_name = path.rpartition("/")[2]
    is_plain = media_type.startswith("text/plain") or (not media_type and path.endswith(".txt"))
    if _OCR_SIGNS.search(f"{media_type} {profile}") or (not is_plain and _OCR_SIGNS.search(f"{label} {file_name}")):
        return SourceKind.OCR
    if _NO_TRANSCRIPTION.search(label):
        return None
    if is_plain:
        return SourceKind.PLAIN
    is_xml = media_type.startswith(("text/xml", "application/xml")) or (not media_type and path.endswith(".xml"))
    return SourceKind.XML if is_xml and not profile else None
