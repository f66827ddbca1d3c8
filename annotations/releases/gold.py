"""A release's gold answers, how they were decided, and how their pages were chosen."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from enum import StrEnum

from django.db.models import Exists, OuterRef
from more_itertools import chunked

from annotations.adjudication.cases import Case, Standing, cases
from annotations.adjudication.span_notes import SpanNotes
from annotations.core.snapshot import Snapshot
from annotations.labels.templates import GRADES
from annotations.models import Candidate, Decision, Draw, Gold, Kind
from annotations.queue.draws import HASH_RANGE
from annotations.releases.options import ReleaseOptions
from annotations.releases.splits import proposed_splits
from formats.datasets import Columns, Row
from formats.names import FileNames
from formats.tokens import tokenize
from measures.splits import TRAIN
from poems.reprinted_pages import pages_by_reprint, sharing_a_poem_with

_DRAWS_AT_ONCE = 200
_PLACE = {"collection": str, "book": str, "leaf": int}
_ABOUT = _PLACE | {"page_index": int, "title": str, "creator": str, "year": int, "split": str, "random_sample": bool}
_HOW = {"method": str, "annotators": int, "strategy": str, "image": str, "width": int, "height": int}
_SPAN = {"start": int, "end": int, "label": str, "region": bool, "note": str, "unsure": bool, "boxes": [[int]]}
_CANDIDATE: dict[str, type] = {"query_id": str, "query": str, "document": str}
CANDIDATE_COLUMNS: dict[str, dict[str, type]] = {
    Kind.RELEVANCE: _CANDIDATE,
    Kind.PREFERENCE: _CANDIDATE | {"rival": str},
}
GOLD_COLUMNS: dict[str, Columns] = {
    Kind.RELEVANCE: _CANDIDATE | _ABOUT | {"label": str, "grade": int} | _HOW | {"text": str},
    Kind.PREFERENCE: CANDIDATE_COLUMNS[Kind.PREFERENCE]
    | _ABOUT
    | {"label": str}
    | _HOW
    | {"text": str, "rival_text": str},
    Kind.PAGE: _ABOUT | {"label": str, "positive": bool} | _HOW | {"text": str},
    Kind.SPAN: _ABOUT | _HOW | {"text": str, "spans": [_SPAN], "tokens": [[int]]},
}
_DRAWN = {"strategy": str, "fallback": str, "query": str, "model_version": int, "score": float, "probability": float}
SAMPLING_COLUMNS = _ABOUT | _DRAWN | {"random_order": float, "drawn_at": str, "outcome": str, "in_gold": bool}
REPRINT_COLUMNS = _PLACE | {"split": str, "reprint": int}
_DISPUTE = {"kind": str, "start": int, "end": int, "rule": int, "cause": str}
DECISION_COLUMNS = _PLACE | _DISPUTE | {"with_majority": bool, "method": str, "by": str}


class LeftOut(StrEnum):
    """Why an answered page is not gold."""

    SKIPPED = "skipped"
    STALE = "stale"
    SENT_BACK = "sent-back"
    DISPUTED = "disputed"
    UNFINISHED = "unfinished"
    SINGLE = "single"
    REPRINTED = "reprinted"


class GoldStandard:
    """Each answered page is either gold, or left out for one reason."""

    def __init__(self, snapshot: Snapshot, options: ReleaseOptions) -> None:
        self._snapshot = snapshot
        self._options = options
        self._books, self._pages = _answered_draws(snapshot)
        self._outcomes: dict[int, str] = dict.fromkeys(self._books, LeftOut.SKIPPED)
        self._gold_draws: dict[int, int | None] = {}  # each with its gold's id, if it was decided
        for case in cases(snapshot, self._books):
            reason = _why_left_out(case, options)
            self._outcomes[case.draw_id] = reason or _method(case)
            if not reason:
                self._gold_draws[case.draw_id] = case.gold.pk if case.gold else None

        project = snapshot.project
        proposed = proposed_splits(project, self.pages_by_book(), options.dev_share, options.test_share)
        self.splits = project.split_by_book() | proposed
        if not options.keep_reprints and not project.is_judging:
            self._leave_out_reprints()
        self.images: dict[str, int] = {}  # page ids by path, once the rows have been read
        self.label_counts: dict[str, Counter[str]] = defaultdict(Counter)  # by split, likewise
        self._folders = FileNames()

    def _split_of(self, draw: int) -> str | None:
        return self.splits.get(self._books[draw])

    def _leave_out_reprints(self) -> None:
        """A page of a train book counts whether or not it is gold here, since a model may have learned it."""
        training = [page for draw, page in self._pages.items() if self._split_of(draw) == TRAIN]
        reprinted = sharing_a_poem_with(self._snapshot.project, training)
        for draw in [draw for draw in self._gold_draws if self._pages[draw] in reprinted]:
            del self._gold_draws[draw]
            self._outcomes[draw] = LeftOut.REPRINTED

    def pages_by_book(self, split: str | None = None) -> Counter[str]:
        """The gold pages of one split, or of all."""
        return Counter(self._books[draw] for draw in self._gold_draws if not split or self._split_of(draw) == split)

    def held_out_books(self) -> frozenset[str]:
        if self._snapshot.project.is_judging:
            return frozenset()
        return frozenset(book for book, split in self.splits.items() if split != TRAIN)

    def draws_left_out(self, *reasons: LeftOut) -> frozenset[int]:
        return frozenset(draw for draw, outcome in self._outcomes.items() if outcome in reasons)

    def outcomes(self, in_gold: bool) -> dict[str, int]:
        return dict(Counter(str(why) for draw, why in self._outcomes.items() if (draw in self._gold_draws) == in_gold))

    def reprints_across(self) -> Iterator[Row]:
        """The gold pages with a poem that is also on a gold page of another split."""
        if self._snapshot.project.is_judging:
            return
        draw_of = {self._pages[draw]: draw for draw in self._gold_draws}
        for reprint, pages in sorted(pages_by_reprint(self._snapshot.project).items()):
            draws = [draw_of[page] for page in sorted(pages) if page in draw_of]
            if len({self._split_of(draw) for draw in draws}) > 1:
                for group in _in_groups(draws):
                    yield from (self._about(draw) | {"reprint": reprint} for draw in group.values())

    def rows(self, split: str) -> Iterator[Row]:
        in_split = (draw for draw in self._gold_draws if self._split_of(draw) == split)
        for draws in _in_groups(in_split):
            group = list(cases(self._snapshot, draws))
            notes = SpanNotes(self._snapshot, group)
            for case in group:
                yield self._row(draws[case.draw_id], case, split, notes)

    def _row(self, draw: Draw, case: Case, split: str, notes: SpanNotes) -> Row:
        page, answer = draw.page, case.right_answer
        assert answer
        self.label_counts[split].update(filter(None, [answer.label, *(span.label for span in answer.spans)]))
        image = None
        if self._options.images and page.has_scan:
            image = f"images/{self._folders.name(page.book_id, page.book.identifier)}/{page.leaf:04}.jpg"
            self.images[image] = page.pk
        row = self._about(draw) | {"method": _method(case), "annotators": len(case.versions), "image": image}
        row |= {"strategy": draw.strategy, "width": page.width, "height": page.height, "text": page.text}
        if candidate := draw.candidate:
            texts = {"text": candidate.passage.text, "rival_text": candidate.rival and candidate.rival.text}
            return row | texts | {"label": answer.label, "grade": GRADES.get(answer.label)}
        if answer.label:
            positive = self._snapshot.labels[self._snapshot.label_ids[answer.label]].positive
            return row | {"label": answer.label, "positive": positive}
        layout = page.with_layout() if page.text_offset is None else None
        spans = []
        for span in sorted(answer.spans, key=lambda span: (span.start, -span.end, span.label)):
            fields = asdict(notes.noted(case, span))
            fields["boxes"] = layout.boxes_of(span.start, span.end) if layout else []
            if self._snapshot.pseudonyms:
                fields["note"] = ""
            spans.append({key: fields[key] for key in _SPAN})
        return row | {"spans": spans, "tokens": page.own_tokens or tokenize(page.text)}

    def _about(self, draw: Draw) -> Row:
        book = draw.page.book
        collection = book.collection.name
        return {
            "collection": collection,
            "book": self._snapshot.text_name(collection, book.identifier),
            "leaf": draw.page.leaf,
            "page_index": draw.page.index,
            "title": self._snapshot.text_name(collection, book.title),
            "creator": book.creator,
            "year": book.year,
            "split": self._split_of(draw.pk),
            "random_sample": draw.rank < self._snapshot.random_sample_end,
        } | (_naming(draw.candidate) if draw.candidate else {})

    def sampling_rows(self) -> Iterator[Row]:
        """Every page that was answered, in the gold or not."""
        for draws in _in_groups(self._books):
            for draw in draws.values():
                row = {name: getattr(draw, name) for name in _DRAWN} | self._about(draw)
                row |= {"random_order": draw.rank / HASH_RANGE, "drawn_at": self._snapshot.time_of(draw.created_at)}
                yield row | {"outcome": str(self._outcomes[draw.pk]), "in_gold": draw.pk in self._gold_draws}

    def decision_rows(self) -> Iterator[Row]:
        for draws in _in_groups(draw for draw, gold in self._gold_draws.items() if gold):
            decisions = Decision.objects.filter(gold__in=[self._gold_draws[draw] for draw in draws]).exclude(kind="")
            for each in decisions.select_related("gold__decided_by").order_by("pk"):
                by = {"method": each.gold.method, "by": self._snapshot.name_of(each.gold.decided_by.username)}
                yield self._about(draws[each.gold.draw_id]) | vars(each) | by


def _answered_draws(snapshot: Snapshot) -> tuple[dict[int, str], dict[int, int]]:
    """Their books and their pages, in reading order. A decided page counts, even if its answers were undone since.

    A ranker is tuned on some queries and tested on others, so those are a judging project's books.
    """
    answered = Exists(snapshot.answers().filter(task__draw=OuterRef("pk")))
    decided = Exists(Gold.objects.filter(draw=OuterRef("pk"), pk__lte=snapshot.last_gold))
    draws = snapshot.project.draws.filter(answered | decided)
    if snapshot.project.is_judging:
        rows = list(draws.order_by("candidate__topic", "item").values_list("pk", "candidate__topic__key", "page"))
    else:
        rows = list(draws.order_by("book", "page__index").values_list("pk", "book__identifier", "page"))
    return {draw: book for draw, book, _ in rows}, {draw: page for draw, _, page in rows}


def _naming(candidate: Candidate) -> Row:
    names = {"document": candidate.passage.name, "rival": candidate.rival and candidate.rival.name}
    return {"query_id": candidate.topic.key, "query": candidate.topic.text} | names


def _why_left_out(case: Case, options: ReleaseOptions) -> LeftOut | None:
    if case.standing == Standing.STALE:
        return LeftOut.STALE
    if not case.right_answer:
        return LeftOut.SENT_BACK if case.sent_back else LeftOut.DISPUTED
    if not case.finished and not options.unfinished:
        return LeftOut.UNFINISHED
    if case.standing == Standing.SINGLE and not options.singles:
        return LeftOut.SINGLE
    return None


def _method(case: Case) -> str:
    """How a gold page was settled."""
    if case.gold:
        return case.gold.method
    if case.standing == Standing.AGREED and any(version.after_feedback for version in case.versions):
        return "reconciled"
    return str(case.standing)


def _in_groups(draw_ids: Iterable[int]) -> Iterator[dict[int, Draw]]:
    for some in chunked(draw_ids, _DRAWS_AT_ONCE):
        candidates = ("candidate__topic", "candidate__passage", "candidate__rival")
        draws = Draw.objects.select_related("page__book__collection", *candidates).in_bulk(some)
        yield {draw: draws[draw] for draw in some}
