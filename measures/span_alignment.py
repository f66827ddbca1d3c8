"""Placing a run's spans on a gold standard's texts, however the two are named, ordered and cut into documents."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
import regex

from formats.annotated.documents import Document, Place, Span, TokenScores
from formats.errors import FormatError
from formats.mentions import one_line
from formats.tokens import Token, tokenize
from measures.aligned_texts import GOLD, PREDICTED, AlignedText, Coverage, Unaligned
from measures.alignment import Alignment
from measures.diffing import anchors
from measures.folding import fold
from measures.spans import carried_details, comparable_with_details, moved_spans, without_details

_LEAST_SHARED = 0.2  # of the shorter side
_LONG_ENOUGH = 200  # tokens in a document that both have, to show that the two belong together
_ANCHOR = 16  # characters in the substrings by which documents are put in order
_QUOTED = 160  # characters shown of a passage that could not be aligned
_MARKS = regex.compile(r"\W*|['\u2019][sS]\W*")


def align_spans(
    gold: Sequence[Document], predicted: Sequence[Document], lacking_is_missed: bool
) -> tuple[list[AlignedText], Coverage]:
    """Identical documents are paired directly. The rest are joined end to end on each side, and aligned."""
    pairs = _identical_documents(gold, predicted)
    identical = [_paired(number, gold[number], predicted[pairs[number]]) for number in sorted(pairs)]
    identical_characters = sum(len("".join(each.text.split())) for each in identical)

    other_gold = [number for number in range(len(gold)) if number not in pairs]
    other_predicted = sorted(set(range(len(predicted))) - set(pairs.values()))
    other_gold = in_order(gold, other_gold, [predicted[number] for number in other_predicted])
    other_predicted = in_order(predicted, other_predicted, [gold[number] for number in other_gold])
    aligner = _Aligner(Joined(GOLD, gold, other_gold), Joined(PREDICTED, predicted, other_predicted), lacking_is_missed)

    coverage = aligner.coverage(identical_characters)
    if coverage.matched < _LEAST_SHARED and not any(len(each.tokens) >= _LONG_ENOUGH for each in identical):
        raise FormatError(f"they are not the same text: only {coverage.matched:.0%} of the shorter could be aligned")
    return sorted(identical + aligner.texts(), key=lambda each: each.number), coverage


def _paired(number: int, gold: Document, predicted: Document) -> AlignedText:
    gold_spans = comparable_with_details(gold.spans, gold.text)
    predicted_spans = comparable_with_details(predicted.spans, gold.text)
    aligned = AlignedText(
        document=gold.name,
        number=number,
        text=gold.text,
        tokens=gold.tokens or tokenize(gold.text),
        gold=without_details(gold_spans),
        predicted=without_details(predicted_spans),
        scores=predicted.token_scores,
    )
    aligned.keep_details(GOLD, gold_spans)
    aligned.keep_details(PREDICTED, predicted_spans)
    return aligned


def _identical_documents(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[int, int]:
    """For each gold document, the number of a predicted one with the same text and tokens.

    The same name is preferred.
    """
    pairs: dict[int, int] = {}
    identities: tuple[Callable[[Document], object], ...] = (
        lambda each: (each.name, each.text, *(each.tokens or ())),
        lambda each: (each.text, *(each.tokens or ())),
    )
    for identity in identities:
        waiting = defaultdict(list)
        for number in sorted(set(range(len(predicted))) - set(pairs.values()), reverse=True):
            waiting[identity(predicted[number])].append(number)
        for number, each in enumerate(gold):
            if number in pairs:
                continue
            if found := waiting.get(identity(each)):
                pairs[number] = found.pop()
    return pairs


def in_order(documents: Sequence[Document], numbers: list[int], others: Sequence[Document]) -> list[int]:
    """The `numbers` in the order in which their documents' words come in `others`.

    A document that cannot be placed stays behind the one before it.
    """
    if len(numbers) < 2:
        return numbers
    keys = [fold(documents[number].text).key for number in numbers]
    other_keys = [fold(each.text).key for each in others]
    own, theirs = anchors("".join(keys), "".join(other_keys), _ANCHOR)
    # A document that is too short for anchors may still equal one of the others.
    starts_by_key = dict(zip(other_keys, accumulate(map(len, other_keys), initial=0), strict=False))
    places = {}
    place = 0.0
    for number, key, (start, end) in zip(numbers, keys, pairwise(accumulate(map(len, keys), initial=0)), strict=True):
        found = theirs[own.searchsorted(start) : own.searchsorted(end - _ANCHOR, "right")]
        place = float(np.median(found)) if len(found) else starts_by_key.get(key, place)
        places[number] = place
    return sorted(numbers, key=places.__getitem__)


class Joined:
    """One side's documents, joined end to end as one text."""

    def __init__(self, side: str, documents: Sequence[Document], numbers: list[int]) -> None:
        self.side = side
        self.numbers = numbers
        self.documents = [documents[number] for number in numbers]
        self.text = "\n".join(each.text for each in self.documents)
        self.starts = list(accumulate((len(each.text) + 1 for each in self.documents), initial=0))

    def place_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    @cached_property
    def spans(self) -> list[Span]:
        """With their details."""
        joined = []
        for each, shift in zip(self.documents, self.starts, strict=False):
            spans = sorted(comparable_with_details(each.spans, each.text))
            joined += moved_spans([(span, Place(shift + span.start, shift + span.end, span.label)) for span in spans])
        return joined

    @cached_property
    def _lengths(self) -> list[int]:
        return [len(each.text.rstrip()) for each in self.documents]

    def in_document(self, span: Span | Place) -> tuple[int, Place]:
        """Its document, and its place in that document's own offsets. One that runs into the next document is cut."""
        number = self.place_of(span.start)
        shift = self.starts[number]
        return number, Place(span.start - shift, min(span.end - shift, self._lengths[number]), span.label)

    def by_document(self, spans: set[Span]) -> list[set[Span]]:
        found: list[set[Span]] = [set() for _ in self.documents]
        for number, place in map(self.in_document, spans):
            found[number].add(Span(*place))
        return found

    def own_tokens(self) -> list[Token]:
        placed = zip(self.documents, self.starts, strict=False)
        return [(shift + start, shift + end) for each, shift in placed for start, end in each.tokens or ()]

    def unaligned(self, start: int, end: int, label: str = "") -> Iterator[Unaligned]:
        for place in range(self.place_of(start), self.place_of(end - 1) + 1):
            each = self.documents[place]
            shift = self.starts[place]
            first = max(0, start - shift)
            if piece := each.text[first : end - shift]:
                yield Unaligned(
                    side=self.side,
                    document=each.name,
                    start=first,
                    characters=len(piece),
                    text=one_line(piece[:_QUOTED]),
                    label=label,
                )


class _Aligner:
    """Places both sides' spans on the joined gold text, and keeps track of what cannot be placed."""

    def __init__(self, gold: Joined, run: Joined, lacking_is_missed: bool) -> None:
        self._gold = gold
        self._run = run
        self._lacking_is_missed = lacking_is_missed
        self._alignment = Alignment(run.text, gold.text)
        self._spans: dict[str, set[Span]] = {GOLD: set(), PREDICTED: set()}
        self._lacking: set[Span] = set()  # gold spans whose words the run lacks
        self._places: dict[str, dict[Place, Place]] = {GOLD: {}, PREDICTED: {}}  # where each span went, for its details
        self._unaligned: list[Unaligned] = []
        self._reworded: set[Token] = set()
        self._cut_edges = np.zeros(len(gold.text), bool)  # the surviving ends of spans that a gap cut

        self._place(gold, self._alignment.target_gaps(), self._alignment.round_trip)
        self._place(run, self._alignment.source_gaps(), self._alignment.carry)
        moves = self._forgiving_tokenisation()
        for own, (start, end, label) in self._places[PREDICTED].items():
            self._places[PREDICTED][own] = Place(*moves.get((start, end), (start, end)), label)
        forgiven = {Span(*place) for place in self._places[PREDICTED].values()}
        self._token_edges = len(forgiven - self._spans[PREDICTED])
        self._spans[PREDICTED] = forgiven
        self._drop_remains(GOLD, PREDICTED)
        self._drop_remains(PREDICTED, GOLD)

    def _place(self, joined: Joined, gaps: list[Token], to_gold: Callable[[int, int], Token | None]) -> None:
        for start, end in gaps:
            self._unaligned += joined.unaligned(start, end)
        for span in joined.spans:
            if extent := to_gold(span.start, span.end):
                self._spans[joined.side].add(Span(*extent, span.label))
                self._places[joined.side][span.place] = Place(*extent, span.label)
                own_words = joined.text[span.start : span.end]
                gold_words = self._gold.text[slice(*extent)]
                if own_words != gold_words and fold(own_words).key != fold(gold_words).key:
                    self._reworded.add(extent)
            elif joined.side == GOLD and self._lacking_is_missed:
                self._lacking.add(Span(*span.place))
                self._places[GOLD][span.place] = span.place
            else:
                self._unaligned += joined.unaligned(span.start, span.end, span.label)
                for edge in (span.start, span.end - 1):
                    if found := to_gold(edge, edge + 1):
                        self._cut_edges[slice(*found)] = True

    def _forgiving_tokenisation(self) -> dict[Token, Token]:
        """Where to move the predicted spans that differ from a gold span only by tokenisation.

        A tagger cannot cut its own tokens. Nor is it wrong to omit an 's or punctuation that the gold's token includes.
        """
        predicted = self._spans[PREDICTED]
        gold_extents = {(span.start, span.end) for span in self._spans[GOLD]}
        predicted_extents = {(span.start, span.end) for span in predicted}
        missed = sorted(gold_extents - predicted_extents)
        wrong = sorted(predicted_extents - gold_extents)
        if not missed or not wrong:
            return {}
        text = self._gold.text
        gold_tokens = self._gold.own_tokens()
        run_tokens = [extent for token in self._run.own_tokens() if (extent := self._alignment.carry(*token))]
        by_run_extent = {_widened(extent, run_tokens): extent for extent in missed}
        moves = {}
        for start, end in wrong:
            target = by_run_extent.pop((start, end), None)
            first, last = _widened((start, end), gold_tokens)
            if not target and _MARKS.fullmatch(text[first:start]) and _MARKS.fullmatch(text[end:last]):
                target = by_run_extent.pop((first, last), None)
            if target:
                moves[start, end] = target
        return moves

    def _drop_remains(self, side: str, other_side: str) -> None:
        """A span that marks what is left of one that a gap cut is not an error, so it is not scored."""
        for span in sorted(self._spans[side] - self._spans[other_side]):
            if self._cut_edges[span.start : span.end].any():
                self._spans[side].remove(span)
                pieces = self._gold.unaligned(span.start, span.end, span.label)
                self._unaligned += [replace(piece, side=side) for piece in pieces]

    def coverage(self, identical_characters: int) -> Coverage:
        gold_characters = identical_characters + self._alignment.target_length
        predicted_characters = identical_characters + self._alignment.source_length
        matched = identical_characters + self._alignment.matched
        left_out = Counter(each.side for each in self._unaligned if each.label)
        return Coverage(
            gold_characters=gold_characters,
            predicted_characters=predicted_characters,
            matched_characters=matched,
            matched=matched / (min(gold_characters, predicted_characters) or 1),
            gold_left_out=left_out[GOLD],
            predicted_left_out=left_out[PREDICTED],
            reworded=len(self._reworded),
            token_edges=self._token_edges,
            unaligned=self._unaligned,
        )

    def texts(self) -> list[AlignedText]:
        """The gold documents, separate again. Unless lacking text counts as missed, only shared tokens are kept."""
        gold = self._gold.by_document(self._spans[GOLD] | self._lacking)
        predicted = self._gold.by_document(self._spans[PREDICTED])
        lacking = self._gold.by_document(self._lacking)
        gold_details = self._details(self._gold)
        predicted_details = self._details(self._run)
        scores = self._scores()
        texts = []
        for place, document in enumerate(self._gold.documents):
            tokens = document.tokens or tokenize(document.text)
            if not self._lacking_is_missed:
                shift = self._gold.starts[place]
                tokens = [(start, end) for start, end in tokens if self._alignment.reaches(shift + start, shift + end)]
            if tokens:
                texts.append(
                    AlignedText(
                        document=document.name,
                        number=self._gold.numbers[place],
                        text=document.text,
                        tokens=tokens,
                        gold=gold[place],
                        predicted=predicted[place],
                        lacking=lacking[place],
                        scores=scores[place],
                    )
                )
                texts[-1].keep_details(GOLD, gold_details[place])
                texts[-1].keep_details(PREDICTED, predicted_details[place])
        return texts

    def _scores(self) -> list[TokenScores]:
        """The run's token scores, by gold document and in its offsets."""
        labels = {label for each in self._run.documents if each.token_scores for label in each.token_scores.labels}
        placed = [TokenScores([], {label: [] for label in labels}) for _ in self._gold.documents]
        for document, shift in zip(self._run.documents, self._run.starts, strict=False):
            given = document.token_scores or TokenScores([], {})
            for number, (start, end) in enumerate(given.tokens):
                if extent := self._alignment.carry(shift + start, shift + end):
                    gold_number, place = self._gold.in_document(Place(*extent, ""))
                    placed[gold_number].tokens.append((place.start, place.end))
                    for label, scores in placed[gold_number].labels.items():
                        scores.append(given.labels[label][number] if label in given.labels else 0.0)
        return placed

    def _details(self, joined: Joined) -> dict[int, list[Span]]:
        """One side's spans with their details, by gold document and in its offsets."""
        if not any(span.has_details for span in joined.spans):
            return defaultdict(list)
        spans = defaultdict(list)
        new_places: dict[int, dict[Place, Place]] = defaultdict(dict)
        for span in joined.spans:
            if placed := self._places[joined.side].get(span.place):
                number, place = self._gold.in_document(placed)
                spans[number].append(span)
                new_places[number][span.place] = place
        return defaultdict(list, {number: carried_details(spans[number], new_places[number]) for number in spans})


def _widened(extent: Token, tokens: Sequence[Token]) -> Token:
    """The range, widened to the edges of any tokens that it cuts."""
    first = bisect_right(tokens, extent[0], key=lambda token: token[1])
    last = bisect_left(tokens, extent[1], key=lambda token: token[0]) - 1
    return (min(extent[0], tokens[first][0]), max(extent[1], tokens[last][1])) if first <= last else extent
