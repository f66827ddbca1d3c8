"""Aligning a HIPE run with a HIPE gold standard token by token, as HIPE's own scorer does."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from formats.annotated.documents import Document, Place, Span
from formats.annotated.hipe import is_scored
from formats.messages import first_few
from formats.tokens import Token
from measures.aligned_texts import GOLD, PREDICTED, AlignedText, Coverage
from measures.spans import carried_details

RESPELT = "The run spells a token otherwise"
_FEW_TOKENS = 3

# The labels of HIPE-2020 and HIPE-2022. A run's other labels count only if the gold standard has them.
_SUBTYPES = {
    "comp": "demonym function name qualifier title",
    "loc": "add add.elec add.phys adm adm.nat adm.reg adm.sup adm.town admin.sup fac oro "
    "phys phys.astro phys.geo phys.hydro unk",
    "object": "manuscr museum",
    "org": "adm ent ent.pressagency",
    "per": "author",
    "pers": "author coll editor ind ind.articleauthor myth other",
    "prod": "doctr media",
    "time": "date.abs hour.abs",
    "work": "primlit seclit",
}
_TAG_SET = {"building", "date", "humanprod", "scope", "street", *_SUBTYPES}
_TAG_SET |= {f"{label}.{subtype}" for label, subtypes in _SUBTYPES.items() for subtype in subtypes.split()}


@dataclass
class _Position:
    """A token that the scorer reads."""

    extent: Token
    word: str
    spans: list[Span]  # that cover it
    document: int


def without_foreign_labels(gold: Sequence[Document], run: Sequence[Document]) -> tuple[list[Document], list[str]]:
    """The run without the labels that HIPE's scorer ignores, and a warning if it had any."""
    known = _TAG_SET | {span.label.casefold() for each in gold for span in each.spans}
    foreign = Counter(span.label for each in run for span in each.spans if span.label.casefold() not in known)
    if not foreign:
        return list(run), []
    kept = [replace(each, spans=[span for span in each.spans if span.label not in foreign]) for each in run]
    labels = first_few([label for label, _ in foreign.most_common()])
    warning = (
        "Predicted spans not scored because neither HIPE nor the gold standard has their label: "
        f"{foreign.total():,} ({labels}). If it has another name, map it."
    )
    return kept, [warning]


def align_by_position(gold: Sequence[Document], run: Sequence[Document]) -> tuple[list[AlignedText], Coverage] | None:
    """Pair the tokens in order, whatever the run's spacing and documents. None if its tokens are not the gold's."""
    by_document = [list(_positions(each, number)) for number, each in enumerate(gold)]
    given = [position for number, each in enumerate(run) for position in _positions(each, number)]
    if len(given) != sum(map(len, by_document)):
        return None
    remaining = iter(given)
    texts = []
    for number, (document, positions) in enumerate(zip(gold, by_document, strict=True)):
        pairs = [(own, next(remaining)) for own in positions]
        if sum(own.word != theirs.word for own, theirs in pairs) > max(_FEW_TOKENS, len(pairs) / 2):
            return None
        spans = {Span(span.start, span.end, span.label) for span in document.spans}
        tokens = document.tokens or []
        carried = _carried(pairs)
        aligned = AlignedText(document.name, number, document.text, tokens, gold=spans, predicted=set(carried.values()))
        aligned.keep_details(GOLD, document.spans)
        aligned.keep_details(PREDICTED, _details(carried))
        texts.append(aligned)
    size = sum(len(position.word) for positions in by_document for position in positions)
    coverage = Coverage(
        gold_characters=size,
        predicted_characters=size,
        matched_characters=size,
        matched=1,
        gold_left_out=0,
        predicted_left_out=0,
        reworded=0,
        token_edges=0,
        unaligned=[],
    )
    return texts, coverage


def _positions(document: Document, number: int) -> Iterator[_Position]:
    waiting = sorted(document.spans, reverse=True)
    covering: list[Span] = []
    for start, end in document.tokens or []:
        covering = [span for span in covering if span.end > start]
        while waiting and waiting[-1].start < end:
            covering.append(waiting.pop())
        word = document.text[start:end]
        if is_scored(word):
            yield _Position((start, end), word, covering, number)


def _carried(pairs: list[tuple[_Position, _Position]]) -> dict[tuple[int, Span], Span]:
    """The run's spans in one gold document, each by its own document and span.

    The scorer compares their words too, so a respelt span is marked.
    """
    covered: dict[tuple[int, Span], list[tuple[_Position, _Position]]] = {}
    for own, theirs in pairs:
        for span in theirs.spans:
            covered.setdefault((theirs.document, span), []).append((own, theirs))
    carried = {}
    for (document, span), its_pairs in covered.items():
        respelt = any(own.word != theirs.word for own, theirs in its_pairs)
        first = its_pairs[0][0]
        last = its_pairs[-1][0]
        carried[document, span] = Span(first.extent[0], last.extent[1], span.label, note=RESPELT if respelt else "")
    return carried


def _details(carried: dict[tuple[int, Span], Span]) -> Iterator[Span]:
    by_document: dict[int, dict[Span, Place]] = defaultdict(dict)
    for (document, span), placed in carried.items():
        by_document[document][span] = placed.place
    for places in by_document.values():
        yield from carried_details(places, {span.place: place for span, place in places.items()})
