"""Laying a run's spans on a gold standard's texts, however the two are named, ordered and cut into documents."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
import regex

from formats.annotated.documents import Document, Span
from formats.errors import FormatError
from formats.mentions import one_line
from formats.tokens import Token, tokenize
from measures.aligned_texts import GOLD, PREDICTED, AlignedText, Coverage, Unaligned
from measures.alignment import Alignment
from measures.diffing import anchors
from measures.folding import fold
from measures.spans import comparable

_LEAST_SHARED = 0.2  # of the shorter side
_LONG_ENOUGH = 200  # tokens in a document that both have, to show that the two belong together
_ANCHOR, _QUOTED = 16, 160
_MARKS = regex.compile(r"\W*|['\u2019][sS]\W*")


def align_spans(
    gold: Sequence[Document], predicted: Sequence[Document], lacking_is_missed: bool
) -> tuple[list[AlignedText], Coverage]:
    laid = list[AlignedText]()
    twins, other_gold = _twins(gold, predicted), list[int]()
    for number, each in enumerate(gold):
        if number in twins:
            spans = (comparable(one.spans, each.text) for one in (each, predicted[twins[number]]))
            laid.append(AlignedText(each.name, number, each.text, each.tokens or tokenize(each.text), *spans))
        else:
            other_gold.append(number)
    same = sum(len("".join(each.text.split())) for each in laid)
    others = sorted(set(range(len(predicted))) - set(twins.values()))
    other_gold = _in_order(gold, other_gold, [predicted[number] for number in others])
    others = _in_order(predicted, others, [gold[number] for number in other_gold])
    aligned, coverage = _aligned(
        _Joined(GOLD, gold, other_gold), _Joined(PREDICTED, predicted, others), same, lacking_is_missed
    )
    if coverage.matched < _LEAST_SHARED and not any(len(each.tokens) >= _LONG_ENOUGH for each in laid):
        raise FormatError(f"they are not the same text: only {coverage.matched:.0%} of the shorter could be aligned")
    return sorted(laid + aligned, key=lambda each: each.number), coverage


def _twins(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[int, int]:
    """Those with the very same text and tokens, by their numbers. A namesake is preferred."""
    twins: dict[int, int] = {}
    identities: tuple[Callable[[Document], object], ...] = (
        lambda each: (each.name, each.text, *(each.tokens or ())),
        lambda each: (each.text, *(each.tokens or ())),
    )
    for identity in identities:
        waiting = defaultdict(list)
        for number in sorted(set(range(len(predicted))) - set(twins.values()), reverse=True):
            waiting[identity(predicted[number])].append(number)
        for number, each in enumerate(gold):
            if number not in twins and (found := waiting.get(identity(each))):
                twins[number] = found.pop()
    return twins


def _in_order(documents: Sequence[Document], numbers: list[int], others: Sequence[Document]) -> list[int]:
    """As their words come in the others. One that cannot be placed stays behind the one before it."""
    if len(numbers) < 2:
        return numbers
    keys = [fold(documents[number].text).key for number in numbers]
    other_keys = [fold(each.text).key for each in others]
    own, theirs = anchors("".join(keys), "".join(other_keys), _ANCHOR)
    wholes = dict(zip(other_keys, accumulate(map(len, other_keys), initial=0), strict=False))
    places, place = {}, 0.0
    for number, key, (start, end) in zip(numbers, keys, pairwise(accumulate(map(len, keys), initial=0)), strict=True):
        found = theirs[own.searchsorted(start) : own.searchsorted(end - _ANCHOR, "right")]
        places[number] = place = float(np.median(found)) if len(found) else wholes.get(key, place)
    return sorted(numbers, key=places.__getitem__)


class _Joined:
    """Documents, end to end."""

    def __init__(self, side: str, documents: Sequence[Document], numbers: list[int]) -> None:
        self.side, self.numbers, self.documents = side, numbers, [documents[number] for number in numbers]
        self.text = "\n".join(each.text for each in self.documents)
        self.starts = list(accumulate((len(each.text) + 1 for each in self.documents), initial=0))

    def place_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def spans(self) -> Iterator[Span]:
        for each, shift in zip(self.documents, self.starts, strict=False):
            yield from (
                Span(shift + s.start, shift + s.end, s.label) for s in sorted(comparable(each.spans, each.text))
            )

    def own_tokens(self) -> list[Token]:
        placed = zip(self.documents, self.starts, strict=False)
        return [(shift + start, shift + end) for each, shift in placed for start, end in each.tokens or ()]

    def unaligned(self, start: int, end: int, label: str = "") -> Iterator[Unaligned]:
        for place in range(self.place_of(start), self.place_of(end - 1) + 1):
            each, shift = self.documents[place], self.starts[place]
            if piece := each.text[(first := max(0, start - shift)) : end - shift]:
                yield Unaligned(self.side, each.name, first, len(piece), one_line(piece[:_QUOTED]), label)


def _aligned(gold: _Joined, run: _Joined, same: int, lacking_is_missed: bool) -> tuple[list[AlignedText], Coverage]:
    """`same` is how many characters needed no aligning."""
    alignment, unaligned = Alignment(run.text, gold.text), list[Unaligned]()
    kept: dict[str, set[Span]] = {GOLD: set(), PREDICTED: set()}
    cut, reworded = np.zeros(len(gold.text), bool), set[Token]()
    lacking = set[Span]()
    for side, joined, move in ((1, gold, alignment.settle), (0, run, alignment.carry)):
        unaligned += [piece for gap in alignment.gaps(side) for piece in joined.unaligned(*gap)]
        for span in joined.spans():
            if extent := move(span.start, span.end):
                kept[joined.side].add(Span(*extent, span.label))
                own, theirs = joined.text[span.start : span.end], gold.text[slice(*extent)]
                reworded.update([extent] if own != theirs and fold(own).key != fold(theirs).key else [])
            elif side and lacking_is_missed:
                lacking.add(span)
            else:
                unaligned += joined.unaligned(span.start, span.end, span.label)
                for end in filter(None, (move(span.start, span.start + 1), move(span.end - 1, span.end))):
                    cut[slice(*end)] = True
    predicted = _forgiving_tokens(kept[GOLD], kept[PREDICTED], gold, run, alignment)
    token_edges, kept[PREDICTED] = len(predicted - kept[PREDICTED]), predicted
    for whose, other in ((GOLD, PREDICTED), (PREDICTED, GOLD)):  # what is left of a span that a gap cut is no error
        for span in sorted(span for span in kept[whose] - kept[other] if cut[span.start : span.end].any()):
            kept[whose].remove(span)
            unaligned += (replace(each, side=whose) for each in gold.unaligned(span.start, span.end, span.label))
    kept[GOLD] |= lacking
    lost, matched = [each.side for each in unaligned if each.label], same + alignment.matched
    coverage = Coverage(
        gold_characters=same + alignment.lengths[1],
        predicted_characters=same + alignment.lengths[0],
        matched_characters=matched,
        matched=matched / (same + min(alignment.lengths) or 1),
        gold_left_out=lost.count(GOLD),
        predicted_left_out=lost.count(PREDICTED),
        reworded=len(reworded),
        token_edges=token_edges,
        unaligned=unaligned,
    )
    return _in_their_documents(gold, None if lacking_is_missed else alignment, kept | {"lacking": lacking}), coverage


def _in_their_documents(gold: _Joined, alignment: Alignment | None, by_side: dict[str, set[Span]]) -> list[AlignedText]:
    """With an alignment, only the tokens that it reaches. A span that runs on into the next document is cut."""
    laid = []
    for number, each, shift in zip(gold.numbers, gold.documents, gold.starts, strict=False):
        tokens = each.tokens or tokenize(each.text)
        tokens = [(a, b) for a, b in tokens if alignment.reaches(shift + a, shift + b)] if alignment else tokens
        laid.append(AlignedText(each.name, number, each.text, tokens, set(), set()))
    lengths = [len(each.text.rstrip()) for each in laid]
    for whose, spans in by_side.items():
        for span in spans:
            one, shift = laid[place := gold.place_of(span.start)], gold.starts[place]
            getattr(one, whose).add(Span(span.start - shift, min(span.end - shift, lengths[place]), span.label))
    return [each for each in laid if each.tokens]


def _forgiving_tokens(
    right: set[Span], given: set[Span], gold: _Joined, run: _Joined, alignment: Alignment
) -> set[Span]:
    """A tagger cannot cut its own tokens, nor is it wrong to leave out an 's or a mark that the gold's token holds."""
    right_extents, given_extents = ({(span.start, span.end) for span in spans} for spans in (right, given))
    missed, wrong = sorted(right_extents - given_extents), given_extents - right_extents
    if not (missed and wrong):
        return given
    its_tokens, gold_tokens = run.own_tokens(), gold.own_tokens()
    carried = list(filter(None, (alignment.carry(*token) for token in its_tokens)))
    meant = {_grown(extent, carried): extent for extent in missed}
    moves = {}
    for start, end in sorted(wrong):
        first, last = _grown((start, end), gold_tokens)
        only_marks = _MARKS.fullmatch(gold.text[first:start]) and _MARKS.fullmatch(gold.text[end:last])
        if target := meant.pop((start, end), None) or (meant.pop((first, last), None) if only_marks else None):
            moves[start, end] = target
    return {Span(*moves.get((span.start, span.end), (span.start, span.end)), span.label) for span in given}


def _grown(extent: Token, tokens: Sequence[Token]) -> Token:
    """To the edges of the tokens that it cuts."""
    first = bisect_right(tokens, extent[0], key=lambda token: token[1])
    last = bisect_left(tokens, extent[1], key=lambda token: token[0]) - 1
    return (min(extent[0], tokens[first][0]), max(extent[1], tokens[last][1])) if first <= last else extent
