"""The items that agreement is measured on, each with the answers that count."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from itertools import combinations
from typing import NamedTuple

from more_itertools import chunked

from annotations.core.contents import Content, annotation_contents
from annotations.core.items import items_of
from annotations.core.kind_parts import AgreementOptions, AnsweredItem, Cell
from annotations.core.snapshot import Snapshot
from annotations.core.task_kind import kind_of
from annotations.models import Status
from api_base.refusals import Refusal
from measures.agreement_scores import Counts

_ITEMS_AT_ONCE = 400


@dataclass
class SharedItem:
    draw_id: int
    unit_id: int  # its book, or its query
    in_random_sample: bool
    day: date  # of its second answer, when it first had something to compare
    answers: dict[str, Content]
    counts: Counts


class _Answer(NamedTuple):
    id: int
    draw_id: int
    page_id: int
    unit_id: int
    rank: int
    time: datetime
    with_suggestions: bool


_ByPerson = dict[str, _Answer]


class Overlap:
    """The items that two or more of the chosen people answered before any feedback."""

    def __init__(self, snapshot: Snapshot, options: AgreementOptions) -> None:
        self._snapshot = snapshot
        self.agreement = kind_of(snapshot.project).agreement(snapshot, options)

        answered = _blind_answers(snapshot)
        self.everyone = sorted({person for answers in answered for person in answers})
        if unknown := set(options.people) - set(self.everyone):
            raise Refusal(f"{min(unknown)} has labelled nothing in this project.")
        self.people = sorted(set(options.people)) or self.everyone

        chosen = [{person: answer for person, answer in each.items() if person in self.people} for each in answered]
        self._answered = [answers for answers in chosen if answers]
        shared = [answers for answers in chosen if len(answers) > 1]
        self.with_suggestions = sum(answer.with_suggestions for answers in shared for answer in answers.values())
        self.items = [item for some in chunked(shared, _ITEMS_AT_ONCE) for item in self._load(some)]
        self.left_out = {
            "Pages with only one answer to compare": sum(len(answers) == 1 for answers in chosen),
            "Answers by people who are not chosen": sum(map(len, answered)) - sum(map(len, chosen)),
            **self.agreement.left_out(),
        }

    def _load(self, shared: list[_ByPerson]) -> Iterator[SharedItem]:
        ids = [answer.id for answers in shared for answer in answers.values()]
        contents = annotation_contents(self._snapshot.labels, ids, self._snapshot.text_versions)
        second_answers = [sorted(answers.values(), key=lambda answer: answer.time)[1] for answers in shared]
        items = [
            (second.page_id, {person: contents[answer.id] for person, answer in answers.items()})
            for second, answers in zip(second_answers, shared, strict=True)
        ]
        for second, compared in zip(second_answers, self.agreement.compare(items), strict=True):
            yield SharedItem(
                draw_id=second.draw_id,
                unit_id=second.unit_id,
                in_random_sample=second.rank < self._snapshot.random_sample_end,
                day=second.time.date(),
                answers=compared.answers,
                counts=compared.counts,
            )

    def answered_items(self) -> Iterator[AnsweredItem]:
        """Yield every item that a chosen person answered before any feedback, even if nobody else did."""
        for some in chunked(self._answered, _ITEMS_AT_ONCE):
            ids = [answer.id for answers in some for answer in answers.values()]
            contents = annotation_contents(self._snapshot.labels, ids, self._snapshot.text_versions)
            for answers in some:
                first = next(iter(answers.values()))
                by_person = {person: contents[answer.id] for person, answer in answers.items()}
                yield AnsweredItem(first.unit_id, first.page_id, by_person)

    def cells(self, item: SharedItem) -> Iterator[Cell]:
        """Yield the item's entries in the confusion matrix, for each pair of its annotators."""
        for first, second in combinations(sorted(item.answers), 2):
            for cell in self.agreement.cells(item.answers[first], item.answers[second]):
                yield _in_order(cell) if len(self.people) > 2 else cell


def _blind_answers(snapshot: Snapshot) -> list[_ByPerson]:
    """Return the answers given before any feedback, grouped by item."""
    labelled = snapshot.blind_answers().filter(status=Status.LABELLED).order_by("task__draw")
    rows = labelled.values_list(
        "task__annotator__username",
        "pk",
        "task__draw",
        "task__draw__page",
        f"task__draw__{items_of(snapshot.project).unit_field}",
        "task__draw__rank",
        "created_at",
        "suggestions_shown",
    )
    by_draw: dict[int, _ByPerson] = defaultdict(dict)
    for username, *fields in rows:
        answer = _Answer(*fields)
        by_draw[answer.draw_id][snapshot.author_name(username)] = answer
    return list(by_draw.values())


def _in_order(cell: Cell) -> Cell:
    """Sort a cell's categories by name, the empty one last. Among more than two people, nobody is first."""
    is_reversed = not cell.first or "" < cell.second < cell.first
    return Cell(cell.second, cell.first, cell.edges_differ) if is_reversed else cell
