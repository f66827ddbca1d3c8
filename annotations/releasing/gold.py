"""A release's gold answers, how they were decided, and how their pages were chosen."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from django.db.models import Exists, OuterRef
from more_itertools import chunked

from annotations.actions.draws import HASH_RANGE
from annotations.label_templates import GRADES
from annotations.models import Candidate, Decision, Draw, Kind
from annotations.reports.cases import Case, Standing, cases
from annotations.reports.snapshot import Snapshot
from formats.datasets import Columns, Row
from formats.names import FileNames
from formats.tokens import tokenize

_DRAWS_AT_ONCE = 200
_SKIPPED = "skipped"
_PLACE = {"collection": str, "book": str, "leaf": int}
_ABOUT = _PLACE | {"page_index": int, "title": str, "creator": str, "year": int, "split": str, "random_sample": bool}
_HOW = {"method": str, "annotators": int, "strategy": str, "image": str, "width": int, "height": int}
_SPAN = {"start": int, "end": int, "label": str, "region": bool, "boxes": [[int]]}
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


class GoldStandard:
    def __init__(self, snapshot: Snapshot, singles: bool, with_images: bool) -> None:
        self._snapshot, self._with_images = snapshot, with_images
        answered = snapshot.project.draws.filter(Exists(snapshot.answers().filter(task__draw=OuterRef("pk"))))
        if snapshot.project.is_judging:  # a ranker is tuned on some queries and tested on others, so they are its books
            self._books = dict(answered.order_by("candidate__topic", "item").values_list("pk", "candidate__topic__key"))
        else:
            self._books = dict(answered.order_by("book", "page__index").values_list("pk", "book__identifier"))
        self._outcomes = dict.fromkeys(self._books, _SKIPPED)
        self._gold_draws: dict[int, int | None] = {}  # each with its gold's id, if it was decided
        for case in cases(snapshot, self._books):
            self._outcomes[case.draw_id] = _outcome(case)
            if case.right_answer and (singles or case.standing != Standing.SINGLE):
                self._gold_draws[case.draw_id] = case.gold.pk if case.gold else None
        self.splits: dict[str, str] = {}
        self.images: dict[str, int] = {}  # page ids by path, once the rows have been read
        self.label_counts: dict[str, Counter[str]] = defaultdict(Counter)  # by split, likewise
        self._folders = FileNames()

    def pages_by_book(self) -> Counter[str]:
        return Counter(self._books[draw] for draw in self._gold_draws)

    def reprints_across(self) -> list[Row]:
        """The gold pages with a poem that is also on a gold page of another split."""
        draws = self._snapshot.project.draws.filter(page__poem_parts__poem__reprint__isnull=False)
        place = ("page__poem_parts__poem__reprint", "book__collection__name", "book__identifier", "page__leaf")
        by_reprint = defaultdict(list)
        for draw, reprint, collection, book, leaf in draws.order_by(*place).values_list("pk", *place).distinct():
            if draw in self._gold_draws and not self._snapshot.project.is_judging:
                by_reprint[reprint].append(
                    {"collection": collection, "book": book, "leaf": leaf, "split": self.splits[book]}
                )
        astride = {reprint: rows for reprint, rows in by_reprint.items() if len({row["split"] for row in rows}) > 1}
        return [row | {"reprint": reprint} for reprint, rows in astride.items() for row in rows]

    def outcomes(self, in_gold: bool) -> dict[str, int]:
        return dict(Counter(why for draw, why in self._outcomes.items() if (draw in self._gold_draws) == in_gold))

    def rows(self, split: str) -> Iterator[Row]:
        in_split = (draw for draw in self._gold_draws if self.splits[self._books[draw]] == split)
        for draws in _in_groups(in_split):
            for case in cases(self._snapshot, draws):
                yield self._row(draws[case.draw_id], case, split)

    def _row(self, draw: Draw, case: Case, split: str) -> Row:
        page, answer = draw.page, case.right_answer
        assert answer
        self.label_counts[split].update(filter(None, [answer.label, *(span.label for span in answer.spans)]))
        image = None
        if self._with_images and page.has_scan:
            image = f"images/{self._folders.name(page.book_id, page.book.identifier)}/{page.leaf:04}.jpg"
            self.images[image] = page.pk
        row = self._about(draw) | {"method": _outcome(case), "annotators": len(case.versions), "image": image}
        row |= {"strategy": draw.strategy, "width": page.width, "height": page.height, "text": page.text}
        if candidate := draw.candidate:
            texts = {"text": candidate.passage.text, "rival_text": candidate.rival and candidate.rival.text}
            return row | texts | {"label": answer.label, "grade": GRADES.get(answer.label)}
        if answer.label:
            positive = self._snapshot.labels[self._snapshot.label_ids[answer.label]].positive
            return row | {"label": answer.label, "positive": positive}
        layout = page.with_layout() if page.text_offset is None else None
        spans = [
            {key: asdict(span)[key] for key in _SPAN}
            | {"boxes": layout.boxes_of(span.start, span.end) if layout else []}
            for span in sorted(answer.spans, key=lambda span: (span.start, -span.end, span.label))
        ]
        return row | {"spans": spans, "tokens": page.own_tokens or tokenize(page.text)}

    def _about(self, draw: Draw) -> Row:
        book = draw.page.book
        return {
            "collection": book.collection.name,
            "book": book.identifier,
            "leaf": draw.page.leaf,
            "page_index": draw.page.index,
            "title": book.title,
            "creator": book.creator,
            "year": book.year,
            "split": self.splits.get(self._books[draw.pk]),
            "random_sample": draw.rank < self._snapshot.random_sample_end,
        } | (_naming(draw.candidate) if draw.candidate else {})

    def sampling_rows(self) -> Iterator[Row]:
        """Every page that was answered, in the gold or not."""
        for draws in _in_groups(self._books):
            for draw in draws.values():
                row = {name: getattr(draw, name) for name in _DRAWN} | self._about(draw)
                row |= {"random_order": draw.rank / HASH_RANGE, "drawn_at": draw.created_at.isoformat("T", "seconds")}
                yield row | {"outcome": self._outcomes[draw.pk], "in_gold": draw.pk in self._gold_draws}

    def decision_rows(self) -> Iterator[Row]:
        for draws in _in_groups(draw for draw, gold in self._gold_draws.items() if gold):
            decisions = Decision.objects.filter(gold__in=[self._gold_draws[draw] for draw in draws]).exclude(kind="")
            for each in decisions.select_related("gold__decided_by").order_by("pk"):
                by = {"method": each.gold.method, "by": self._snapshot.name_of(each.gold.decided_by.username)}
                yield self._about(draws[each.gold.draw_id]) | vars(each) | by


def _naming(candidate: Candidate) -> Row:
    names = {"document": candidate.passage.name, "rival": candidate.rival and candidate.rival.name}
    return {"query_id": candidate.topic.key, "query": candidate.topic.text} | names


def _outcome(case: Case) -> str:
    if case.standing == Standing.DECIDED and case.gold:
        return case.gold.method
    if case.standing == Standing.AGREED and any(version.after_feedback for version in case.versions):
        return "reconciled"
    return str(Standing.DISPUTED if case.standing == Standing.WAITING else case.standing)


def _in_groups(draw_ids: Iterable[int]) -> Iterator[dict[int, Draw]]:
    for some in chunked(draw_ids, _DRAWS_AT_ONCE):
        candidates = ("candidate__topic", "candidate__passage", "candidate__rival")
        draws = Draw.objects.select_related("page__book__collection", *candidates).in_bulk(some)
        yield {draw: draws[draw] for draw in some}
