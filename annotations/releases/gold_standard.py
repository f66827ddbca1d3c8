"""A release's gold answers, how they were decided, and how their pages were chosen."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from operator import attrgetter

from django.db.models import Exists, OuterRef
from django.forms import model_to_dict
from more_itertools import chunked

from annotations.adjudication.cases import Case, CaseStatus, cases
from annotations.adjudication.citations import carry_decisions
from annotations.adjudication.span_notes import SpanNotes
from annotations.core.items import asks_about_pages, items_of
from annotations.core.parts import parts_of
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import kind_of
from annotations.models import Decision, Draw, Gold
from annotations.queue.draws import HASH_RANGE
from annotations.releases.columns import DRAW_COLUMNS, NUMBER_COLUMNS, PART_COLUMNS
from annotations.releases.details import DetailsInSplit
from annotations.releases.options import ReleaseOptions
from annotations.releases.splits import proposed_splits
from corpus.text_versions.pinning import Origin
from formats.annotated.parts import PART_RANGES
from formats.datasets import Columns, Row
from formats.file_names import FileNames
from measures.splits import SPLITS, TRAIN, reprinted_from

_DRAWS_AT_ONCE = 200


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
        self._kind = kind_of(snapshot.project)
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
        if not options.keep_reprints:
            self._leave_out_reprints()
        # These three are filled in as `rows` is read.
        self.images: dict[str, int] = {}  # page ids, by path
        self.label_counts: dict[str, Counter[str]] = defaultdict(Counter)  # by split
        self.detail_counts = {split: DetailsInSplit() for split in SPLITS}
        self._folders = FileNames()

    def _split_of(self, draw: int) -> str | None:
        return self.splits.get(self._books[draw])

    def _leave_out_reprints(self) -> None:
        """Leave out dev and test pages whose poem is on a page of a train book.

        That page need not be gold here, since a model may have learned it anyway.
        """
        training = [page for draw, page in self._pages.items() if self._split_of(draw) == TRAIN]
        reprinted = reprinted_from(training, self._kind.items.pages_by_reprint(self._snapshot.project).values())
        for draw in [draw for draw in self._gold_draws if self._pages[draw] in reprinted]:
            del self._gold_draws[draw]
            self._outcomes[draw] = LeftOut.REPRINTED

    def pages_by_book(self, split: str | None = None) -> Counter[str]:
        """Count each book's gold pages, in one split or in all."""
        return Counter(self._books[draw] for draw in self._gold_draws if not split or self._split_of(draw) == split)

    def held_out_books(self) -> frozenset[str]:
        if not asks_about_pages(self._snapshot.project):
            return frozenset()
        return frozenset(book for book, split in self.splits.items() if split != TRAIN)

    def draws_left_out(self, *reasons: LeftOut) -> frozenset[int]:
        return frozenset(draw for draw, outcome in self._outcomes.items() if outcome in reasons)

    def outcomes(self, in_gold: bool) -> dict[str, int]:
        """Count the gold pages by how they were settled, or the others by why they are left out."""
        return dict(Counter(str(why) for draw, why in self._outcomes.items() if (draw in self._gold_draws) == in_gold))

    def reprints_across(self) -> Iterator[Row]:
        """Yield the gold pages whose poem is also on a gold page of another split."""
        draw_of = {self._pages[draw]: draw for draw in self._gold_draws}
        for reprint, pages in sorted(self._kind.items.pages_by_reprint(self._snapshot.project).items()):
            draws = [draw_of[page] for page in sorted(pages) if page in draw_of]
            if len({self._split_of(draw) for draw in draws}) > 1:
                for group in self._in_groups(draws):
                    yield from (self._about(draw) | {"reprint": reprint} for draw in group.values())

    def columns(self) -> Columns:
        part_columns = PART_COLUMNS if self._snapshot.project.part else {}
        return {**self._kind.release.columns_of(self._snapshot), **part_columns, **NUMBER_COLUMNS}

    def rows(self, split: str) -> Iterator[Row]:
        in_split = (draw for draw in self._gold_draws if self._split_of(draw) == split)
        return (row for _, row in self._rows_of(in_split))

    def rows_in_reading_order(self) -> Iterator[tuple[str, Row]]:
        """Yield the rows of all splits, each with the key of its book or query."""
        return self._rows_of(self._gold_draws)

    def _rows_of(self, draw_ids: Iterable[int]) -> Iterator[tuple[str, Row]]:
        for draws in self._in_groups(draw_ids):
            self._snapshot.text_versions.rewind(draw.page for draw in draws.values())
            group = list(cases(self._snapshot, draws))
            notes = SpanNotes(self._snapshot, group)
            parts = parts_of(self._snapshot.project, (draw.page for draw in draws.values()))
            for case in group:
                unit = self._books[case.draw_id]
                row = self._row(draws[case.draw_id], case, self.splits[unit], notes)
                yield unit, row | {PART_RANGES: parts.get(case.page_id)}

    def _row(self, draw: Draw, case: Case, split: str, notes: SpanNotes) -> Row:
        page = draw.page
        answer = case.settled_answer
        assert answer
        self.label_counts[split].update(answer.label_names)
        self.detail_counts[split].add(answer.spans)
        image = None
        if self._options.images and page.has_scan:
            image = f"images/{self._folders.name(page.book_id, page.book.identifier)}/{page.leaf:04}.jpg"
            self.images[image] = page.pk
        row = self._about(draw) | {"method": _method(case), "annotators": len(case.answers), "image": image}
        row |= {"strategy": draw.strategy, "width": page.width, "height": page.height, "text": page.text}
        with_notes = replace(answer, spans=frozenset(notes.noted(case, span) for span in answer.spans))
        return row | self._kind.release.gold_fields(self._snapshot, draw, with_notes)

    def _about(self, draw: Draw) -> Row:
        book = draw.page.book
        collection = book.collection.name
        return {
            "collection": collection,
            "book": self._snapshot.text_name(collection, book.identifier),
            "leaf": draw.page.leaf,
            "printed_number": draw.page.printed_number,
            "page_index": draw.page.index,
            "title": self._snapshot.text_name(collection, book.title),
            "creator": book.creator,
            "year": book.year,
            "split": self._split_of(draw.pk),
            "random_sample": draw.rank < self._snapshot.random_sample_end,
            **{name: attrgetter(path.replace("__", "."))(draw) for name, path in self._kind.items.columns.items()},
        }

    def sampling_rows(self) -> Iterator[Row]:
        """Yield a row for every answered page, whether it is gold or not."""
        for draws in self._in_groups(self._books):
            for draw in draws.values():
                row = {name: getattr(draw, name) for name in DRAW_COLUMNS} | self._about(draw)
                row |= {"random_order": draw.rank / HASH_RANGE, "drawn_at": self._snapshot.format_time(draw.created_at)}
                yield row | {"outcome": str(self._outcomes[draw.pk]), "in_gold": draw.pk in self._gold_draws}

    def decision_rows(self) -> Iterator[Row]:
        for draws in self._in_groups(draw for draw, gold in self._gold_draws.items() if gold):
            decisions = Decision.objects.filter(gold__in=[self._gold_draws[draw] for draw in draws]).exclude(kind="")
            rows = list(decisions.select_related("gold__decided_by").order_by("pk"))
            self._carry(rows, draws)
            for each in rows:
                yield {
                    **self._about(draws[each.gold.draw_id]),
                    **model_to_dict(each),
                    "method": each.gold.method,
                    "by": self._snapshot.author_name(each.gold.decided_by.username),
                }

    def _carry(self, decisions: list[Decision], draws: dict[int, Draw]) -> None:
        origins = {}
        for decision in decisions:
            page = draws[decision.gold.draw_id].page
            origins[decision] = Origin(page.pk, decision.gold.text_version, page.text_version)
        for decision, carrier in self._snapshot.text_versions.carriers(origins).items():
            carry_decisions([decision], carrier)

    def _in_groups(self, draw_ids: Iterable[int]) -> Iterator[dict[int, Draw]]:
        """Load the draws a few at a time, in the order given, with the rows that `_about` reads."""
        related = {path.rpartition("__")[0] for path in self._kind.items.columns.values()}
        for some in chunked(draw_ids, _DRAWS_AT_ONCE):
            draws = Draw.objects.select_related("page__book__collection", *related).in_bulk(some)
            yield {draw: draws[draw] for draw in some}


def _answered_draws(snapshot: Snapshot) -> tuple[dict[int, str], dict[int, int]]:
    """Return each answered draw's unit, and its page, in reading order.

    A decided page counts even if its answers have since been undone.
    """
    answered = Exists(snapshot.answers().filter(task__draw=OuterRef("pk")))
    decided = Exists(Gold.objects.filter(draw=OuterRef("pk"), pk__lte=snapshot.last_gold))
    draws = snapshot.project.draws.filter(answered | decided)
    items = items_of(snapshot.project)
    rows = list(draws.order_by(*items.reading_order).values_list("pk", items.unit_key_field, "page"))
    units = {draw: unit for draw, unit, _ in rows}
    pages = {draw: page for draw, _, page in rows}
    return units, pages


def _why_left_out(case: Case, options: ReleaseOptions) -> LeftOut | None:
    if case.status == CaseStatus.STALE:
        return LeftOut.STALE
    if not case.settled_answer:
        return LeftOut.SENT_BACK if case.sent_back else LeftOut.DISPUTED
    if not case.finished and not options.unfinished:
        return LeftOut.UNFINISHED
    if case.status == CaseStatus.SINGLE and not options.singles:
        return LeftOut.SINGLE
    return None


def _method(case: Case) -> str:
    """How a gold page was settled."""
    if case.gold:
        return case.gold.method
    if case.status == CaseStatus.AGREED and any(each.after_feedback for each in case.answers):
        return "reconciled"
    return str(case.status)
