"""The pages that agreement is measured on, each with the answers that count."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from itertools import combinations
from typing import NamedTuple

from more_itertools import chunked

from annotations.core.contents import Content, annotation_contents
from annotations.core.snapshot import Snapshot
from annotations.models import Kind, Status
from api_base.refusals import Refusal
from corpus.models import Page
from formats.tokens import tokenize
from measures.spans import comparable, confusions
from measures.tallies import Counts, count_labels, count_spans

_PAGES_AT_ONCE = 400

Cell = tuple[str, str, bool]  # two labels, and whether their spans' edges differ


@dataclass(frozen=True)
class Question:
    people: tuple[str, ...] = ()  # by default, everyone
    labels: tuple[str, ...] = ()  # of spans; by default, all but those of whole lines
    merge: bool = False  # treat them as one, and keep the outermost spans
    books: int | None = None  # how many get a row of their own; by default, all


@dataclass
class SharedPage:
    draw_id: int
    group_id: int  # its book or, in a judging project, its query
    in_random_sample: bool
    day: date  # of its second answer, when it first had something to compare
    answers: dict[str, Content]
    counts: Counts


class _Answer(NamedTuple):
    id: int
    draw_id: int
    page_id: int
    group_id: int
    rank: int
    time: datetime
    helped: bool


class Overlap:
    def __init__(self, snapshot: Snapshot, question: Question) -> None:
        self._snapshot = snapshot
        self._of_spans = snapshot.project.kind == Kind.SPAN
        self.chosen_labels = self._choose_labels(question) if self._of_spans else []
        self._merged_as = " + ".join(self.chosen_labels) if question.merge else ""
        self.compared_labels = [self._merged_as] if self._merged_as else self.chosen_labels

        by_page: dict[int, dict[str, _Answer]] = defaultdict(dict)
        labelled = snapshot.blind_answers().filter(status=Status.LABELLED).order_by("task__draw")
        group = "task__draw__candidate__topic" if snapshot.project.is_judging else "task__draw__book"
        place = ("task__draw", "task__draw__page", group, "task__draw__rank")
        for username, *fields in labelled.values_list(
            "task__annotator__username", "pk", *place, "created_at", "suggestions_shown"
        ):
            answer = _Answer(*fields)
            by_page[answer.draw_id][snapshot.name_of(username)] = answer
        self.everyone = sorted({person for answers in by_page.values() for person in answers})
        if unknown := set(question.people) - set(self.everyone):
            raise Refusal(f"{min(unknown)} has labelled nothing in this project.")
        self.people = sorted(set(question.people)) or self.everyone

        chosen = [{p: answer for p, answer in each.items() if p in self.people} for each in by_page.values()]
        shared = [answers for answers in chosen if len(answers) > 1]
        self.helped = sum(answer.helped for answers in shared for answer in answers.values())
        self._other_spans = 0
        self.pages = [page for some in chunked(shared, _PAGES_AT_ONCE) for page in self._load(some)]
        self.left_out = {
            "Pages with only one answer to compare": sum(len(answers) == 1 for answers in chosen),
            "Answers by people who are not chosen": sum(map(len, by_page.values())) - sum(map(len, chosen)),
            "Spans whose labels are not chosen": self._other_spans,
        }

    def _choose_labels(self, question: Question) -> list[str]:
        labels = [label for label in self._snapshot.labels.values() if not label.merged_into_id]
        if unknown := set(question.labels) - {label.name for label in labels}:
            raise Refusal(f"The project has no label {min(unknown)}.")
        if question.labels:
            return [label.name for label in labels if label.name in question.labels]
        return [label.name for label in labels if not label.region] or [label.name for label in labels]

    def _load(self, shared: list[dict[str, _Answer]]) -> Iterator[SharedPage]:
        said = annotation_contents(self._snapshot.labels, [each.id for answers in shared for each in answers.values()])
        page_ids = [min(answers.values()).page_id for answers in shared]
        texts = Page.objects.only("text", "tokens").in_bulk(page_ids if self._of_spans else [])
        for answers in shared:
            second = sorted(answers.values(), key=lambda answer: answer.time)[1]
            contents = {person: said[answer.id] for person, answer in answers.items()}
            if page := texts.get(second.page_id):
                contents = {person: self._comparable(content, page) for person, content in contents.items()}
                spans = {person: set(content.spans) for person, content in contents.items()}
                counts = count_spans(spans, page.own_tokens or tokenize(page.text))
            else:
                counts = count_labels({person: content.label for person, content in contents.items()})
            in_sample = second.rank < self._snapshot.random_sample_end
            yield SharedPage(second.draw_id, second.group_id, in_sample, second.time.date(), contents, counts)

    def _comparable(self, content: Content, page: Page) -> Content:
        """Spans of other labels stay, for their own rows, unless the chosen ones are merged."""
        chosen = [span for span in content.spans if span.label in self.chosen_labels]
        self._other_spans += len(content.spans) - len(chosen)
        return Content(
            spans=frozenset(comparable(chosen if self._merged_as else content.spans, page.text, self._merged_as))
        )

    def cells(self, page: SharedPage) -> Iterator[Cell]:
        """Its entries in the confusion matrix, over all pairs of its people."""
        for (_, first), (_, second) in combinations(sorted(page.answers.items()), 2):
            cells = [(first.label, second.label, False)]
            if self._of_spans:
                spans = (
                    {span for span in each.spans if span.label in self.compared_labels} for each in (first, second)
                )
                cells = [
                    (a.label if a else "", b.label if b else "", bool(a and b and (a.start, a.end) != (b.start, b.end)))
                    for a, b in confusions(*spans)
                ]
            for a, b, edges_differ in cells:
                yield (b, a, edges_differ) if len(self.people) > 2 and (not a or "" < b < a) else (a, b, edges_differ)
