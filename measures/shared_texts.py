"""Finding the texts that several people's files share, and placing their spans on one copy of each."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from formats.annotated.documents import Document, Place, Span
from formats.notes import Notes
from formats.tokens import Token, tokenize
from measures.alignment import Alignment
from measures.spans import moved_spans

_ALIKE_PERCENT = 85
_LONG_ENOUGH = 200  # shorter texts that differ by a word are as likely two texts as one

Copies = dict[str, Document]  # by annotator


@dataclass
class SharedText:
    text: str
    tokens: list[Token]
    spans: dict[str, list[Span]]


def shared_documents(people: Mapping[str, Sequence[Document]], notes: Notes) -> list[Copies]:
    groups = _grouped(people)
    if all(len(copies) == 1 for copies in groups):  # one file may hold by paragraph what another holds whole
        groups = _grouped({person: [_joined(documents)] for person, documents in people.items()})
    notes.note("Texts left out because only one person has them", sum(len(copies) == 1 for copies in groups))
    return [copies for copies in groups if len(copies) > 1]


def _identity(document: Document) -> Hashable:
    place = [document.meta.get(key) for key in ("book", "leaf", "page_index")]
    return "".join(document.text.split()) or repr(place)


def _grouped(people: Mapping[str, Sequence[Document]]) -> list[Copies]:
    groups: dict[tuple[Hashable, int], Copies] = {}
    for person, documents in people.items():
        seen: Counter[Hashable] = Counter()
        loose = []
        for document in documents:
            identity = _identity(document)
            seen[identity] += 1
            key = (identity, seen[identity])
            if key in groups:
                groups[key][person] = document
            else:
                loose.append((key, document))
        # A text that equals nobody else's may still be another copy of one that this person lacks.
        lacking = {key: str(key[0]) for key in groups if person not in groups[key] and len(str(key[0])) > _LONG_ENOUGH}
        for key, document in loose:
            if near := process.extractOne(str(key[0]), lacking, scorer=fuzz.ratio, score_cutoff=_ALIKE_PERCENT):
                _, _, near_key = near
                del lacking[near_key]
                groups[near_key][person] = document
            else:
                groups[key] = {person: document}
    return list(groups.values())


def _joined(documents: Sequence[Document]) -> Document:
    whole = Document("\n".join(document.text for document in documents))
    shift = 0
    tokens = []
    for document in documents:
        moves = [(span, Place(span.start + shift, span.end + shift, span.label)) for span in document.spans]
        whole.spans += moved_spans(moves)
        tokens += [(start + shift, end + shift) for start, end in document.tokens or []]
        shift += len(document.text) + 1
    whole.tokens = tokens if all(document.tokens for document in documents) else None
    whole.meta = documents[0].meta
    return whole


def on_one_text(copies: Copies, notes: Notes) -> SharedText:
    """Place everyone's spans on the first copy that brings its own tokens. What any copy lacks is left out."""
    reference = next((document for document in copies.values() if document.tokens), next(iter(copies.values())))
    alignments = {
        person: Alignment(each.text, reference.text) for person, each in copies.items() if each.text != reference.text
    }
    if any(each.shared < 1 for each in alignments.values()):
        notes.note("Texts that differ between files, and were aligned")

    def in_all(extent: Token | None) -> bool:
        return extent is not None and all(alignment.reaches(*extent) for alignment in alignments.values())

    tokens = reference.tokens or tokenize(reference.text)
    shared = SharedText(reference.text, list(filter(in_all, tokens)), {})
    notes.note("Tokens left out because some file lacks them", len(tokens) - len(shared.tokens))
    for person, document in copies.items():
        moves = []
        for span in document.spans:
            extent = alignments[person].carry(span.start, span.end) if person in alignments else (span.start, span.end)
            if extent and in_all(extent):
                moves.append((span, Place(*extent, span.label)))
            else:
                notes.note("Spans left out because some file lacks their words")
        shared.spans[person] = moved_spans(moves)
    return shared
