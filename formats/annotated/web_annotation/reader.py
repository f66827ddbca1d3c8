"""Reading Web Annotations as documents: one for each text and author."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from formats.annotated.documents import OUTSIDE, Document, Span
from formats.annotated.reading import Reading
from formats.annotated.records import Record, parse_each, records
from formats.annotated.spans_by_id import SpansById
from formats.annotated.web_annotation.anchoring import is_off_its_position, ranges_marked
from formats.annotated.web_annotation.bodies import Bodies, author_of, bodies_of, time_of
from formats.annotated.web_annotation.shapes import QUOTE, Target, annotations_in, id_of, targets_of
from formats.annotated.web_annotation.texts import file_name_of, text_files, texts_of
from formats.errors import FormatError
from formats.json_ld import listed
from formats.notes import Notes
from formats.text import read_text

_UNTAGGED = "UNTAGGED"
_USED_KEYS = {"body", "bodyValue", "target", "motivation", "creator", "created", "modified"}
_USED_KEYS |= {"tags", "text", "user", "updated"}
_BOOKKEEPING = {"@context", "id", "@id", "type", "@type", "generator", "generated"}
_BOOKKEEPING |= {"uri", "group", "permissions", "document", "links", "user_info", "hidden", "flagged"}  # Hypothesis's


def read(path: Path, reading: Reading) -> Iterator[Document]:
    found = _annotations(path, reading)
    if not found:
        raise FormatError("it holds no annotations")
    reader = _Reader(path, texts_of(path, _targets(found)), reading)
    list(parse_each(found, reader.check_positions))
    list(parse_each(found, reader.read_annotation))
    list(parse_each(found, reader.read_relation))
    yield from reader.documents()


def texts_read_with(path: Path) -> list[Path]:
    """The text files that reading this one opens."""
    return list(text_files(path, _targets(_annotations(path, Notes()))).values())


def _annotations(path: Path, notes: Notes) -> list[tuple[int, Record]]:
    """Each with the line on which its record starts."""
    found = list(records(read_text(path)))
    groups = parse_each(found, lambda record: [list(annotations_in(record, notes))])
    return [(line, each) for (line, _), group in zip(found, groups, strict=True) for each in group]


def _targets(found: list[tuple[int, Record]]) -> list[Target]:
    return list(parse_each(found, targets_of))


def _is_relation(annotation: Record) -> bool:
    targets = targets_of(annotation)
    is_linking = "linking" in listed(annotation.get("motivation"))
    return is_linking and len(targets) == 2 and not any(target.selectors for target in targets)


class _Reader:
    """Its methods return a list, as `parse_each` needs."""

    def __init__(self, path: Path, texts: dict[str, tuple[str, str]], reading: Reading) -> None:
        self._path = path
        self._texts = texts
        self._reading = reading
        self._documents: dict[tuple[str, str], Document] = {}  # by source and author
        self._spans: dict[tuple[str, str], SpansById] = defaultdict(lambda: SpansById(reading))
        self._spans_with: dict[str, SpansById] = {}  # by the id of an annotation
        self._miscounted: set[str] = set()  # the sources in which positions cannot be trusted

    def check_positions(self, annotation: Record) -> list[Document]:
        for target in targets_of(annotation):
            if target.source in self._texts and is_off_its_position(target, self._texts[target.source][1]):
                self._miscounted.add(target.source)
        return []

    def read_annotation(self, annotation: Record) -> list[Document]:
        if _is_relation(annotation):
            return []
        if annotation.get("references") or "replying" in listed(annotation.get("motivation")):
            self._reading.leave_out("Replies")
            return []
        targets = targets_of(annotation)
        usable = [each for each in targets if each.marks_words or (not each.selectors and each.source in self._texts)]
        if not usable:
            kinds = [kind for target in targets for kind in target.selectors]
            self._reading.leave_out("Annotations that mark no words", name=kinds[0] if kinds else "")
            return []
        self._reading.leave_out("Targets that are not words, such as boxes", len(targets) - len(usable))
        self._reading.leave_out_keys("Keys of annotations", annotation, _USED_KEYS | _BOOKKEEPING)
        bodies = bodies_of(annotation, self._reading)
        return [self._read_target(annotation, target, bodies) for target in usable]

    def _read_target(self, annotation: Record, target: Target, bodies: Bodies) -> Document:
        if target.source not in self._texts:
            raise self._text_missing(target.source)
        name, text = self._texts[target.source]
        author = author_of(annotation)
        key = (target.source, author)
        document = self._documents.setdefault(key, Document(text, name=name, annotator=author))
        document.time = max(document.time, time_of(annotation))
        if target.marks_words:
            self._spans[key].add(id_of(annotation), self._spans_of(target, text, bodies))
            self._spans_with[id_of(annotation)] = self._spans[key]
        else:
            self._describe(document, bodies)
        return document

    def _text_missing(self, source: str) -> FormatError:
        if not source:
            return FormatError(f"it does not hold its text; put that beside it as {self._path.stem}.txt")
        return FormatError(
            f"it does not hold its text; put that beside it as {file_name_of(source)[:200]}, "
            f"or as {self._path.stem}.txt if it annotates only one"
        )

    def _spans_of(self, target: Target, text: str, bodies: Bodies) -> list[Span]:
        if target.source in self._miscounted and QUOTE not in target.selectors:
            self._reading.leave_out("Annotations with no quote, in a text that other positions do not fit")
            return []
        ranges = ranges_marked(target, text, self._reading)
        if ranges and not bodies.labels and _UNTAGGED not in self._reading.mapping:
            self._reading.note(f"Annotations with no tag, labelled {_UNTAGGED}")
        if ranges and len(bodies.labels) > 1:
            self._reading.note("Annotations with several tags, read as a span for each")
        for link in bodies.links[1:]:
            self._reading.leave_out("Further links of one span", name=link)
        details = {"note": "; ".join(bodies.notes), "link": bodies.links[0] if bodies.links else ""}
        return [
            span
            for start, end in ranges
            for label in bodies.labels or [_UNTAGGED]
            for span in self._reading.spans(text, start, end, label, **details)
        ]

    def _describe(self, document: Document, bodies: Bodies) -> None:
        """Read an annotation of a whole text."""
        document.comment = "\n".join(filter(None, [document.comment, *bodies.notes]))
        self._reading.leave_out("Links of whole texts", len(bodies.links))
        for label in map(self._reading.label, bodies.labels):
            if document.page_label not in ("", label):
                self._reading.leave_out("Further class labels", name=label)
            elif label != OUTSIDE:
                document.page_label = label

    def read_relation(self, annotation: Record) -> list[Document]:
        if _is_relation(annotation):
            source, target = (each.source for each in targets_of(annotation))
            for label in bodies_of(annotation, self._reading).labels or [""]:
                if source in self._spans_with:
                    self._spans_with[source].relate(source, target, label)
                else:
                    self._reading.leave_out("Relations", name=label)
        return []

    def documents(self) -> Iterator[Document]:
        if not self._documents:
            raise FormatError("none of its annotations has a TextQuoteSelector or a TextPositionSelector")
        for key, document in self._documents.items():
            document.spans = self._spans[key].spans()
            yield document
