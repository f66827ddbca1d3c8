"""Agreement on spans: by token for the coefficients, and by whole span for F1. Details are scored apart."""

from collections.abc import Iterable, Iterator, Sequence

from annotations.core.contents import Content
from annotations.core.kind_parts import Agreement, AgreementOptions, Cell, Compared
from annotations.core.parts import parts_of
from annotations.core.snapshot import Snapshot
from api_base.refusals import Refusal
from corpus.models import Page
from formats.annotated.documents import Span
from formats.annotated.parts import tokens_inside
from formats.tokens import tokenize
from measures.agreement_scores import AgreementScorer, Scores, count_spans
from measures.detail_scores import DetailScores, details_between_people
from measures.spans import comparable_with_details, confusions, without_details


class SpanAgreement(Agreement):
    coarse_title = ""

    def __init__(self, snapshot: Snapshot, options: AgreementOptions) -> None:
        self.span_labels = _chosen_labels(snapshot, options)
        self._merged_as = " + ".join(self.span_labels) if options.merge else ""
        self._compared_labels = [self._merged_as] if self._merged_as else self.span_labels
        self._spans_not_chosen = 0
        self._project = snapshot.project
        self._met_details = False
        self._text_versions = snapshot.text_versions

    def compare(self, items: Sequence[tuple[int, dict[str, Content]]]) -> Iterator[Compared]:
        pages = Page.objects.defer("layout").in_bulk([page_id for page_id, _ in items])
        self._text_versions.rewind(pages.values())
        parts = parts_of(self._project, pages.values())
        for page_id, answers in items:
            page = pages[page_id]
            spans = {person: self._comparable(answer, page.text) for person, answer in answers.items()}
            contents = {person: Content(spans=frozenset(marked)) for person, marked in spans.items()}
            tokens = tokens_inside(parts.get(page_id), page.own_tokens or tokenize(page.text))
            yield Compared(contents, count_spans(spans, tokens))

    def _comparable(self, answer: Content, text: str) -> set[Span]:
        """Spans of other labels are kept for their own rows of the report, unless labels are merged."""
        chosen = [span for span in answer.spans if span.label in self.span_labels]
        self._spans_not_chosen += len(answer.spans) - len(chosen)
        self._met_details |= any(span.has_details for span in chosen)
        return comparable_with_details(chosen if self._merged_as else answer.spans, text, self._merged_as)

    def categories(self, answer: Content) -> list[str]:
        return answer.label_names

    def cells(self, first: Content, second: Content) -> list[Cell]:
        firsts = without_details(self._compared_spans(first))
        seconds = without_details(self._compared_spans(second))
        return [_cell(*pair) for pair in confusions(firsts, seconds)]

    def _compared_spans(self, answer: Content) -> set[Span]:
        return {span for span in answer.spans if span.label in self._compared_labels}

    def detail_scores(self, items: Iterable[tuple[int, dict[str, Content]]]) -> DetailScores | None:
        if not self._met_details:
            return None
        pages = [
            (book, {person: self._compared_spans(answer) for person, answer in answers.items()})
            for book, answers in items
        ]
        return details_between_people(pages, one_list_of_ids=True)

    def scores(self, scorer: AgreementScorer) -> Scores:
        return scorer.span_scores(self._compared_labels)

    def coarse_scores(self, scorer: AgreementScorer) -> None:
        return None

    def category_scores(self, scorer: AgreementScorer, category: str) -> Scores:
        return scorer.span_scores([category])

    def left_out(self) -> dict[str, int]:
        return {"Spans whose labels are not chosen": self._spans_not_chosen}


def _chosen_labels(snapshot: Snapshot, options: AgreementOptions) -> list[str]:
    labels = [label for label in snapshot.labels.values() if not label.merged_into_id]
    names = [label.name for label in labels]
    if unknown := set(options.labels) - set(names):
        raise Refusal(f"The project has no label {min(unknown)}.")
    if options.labels:
        return [name for name in names if name in options.labels]
    return [label.name for label in labels if not label.region] or names


def _cell(first: Span | None, second: Span | None) -> Cell:
    if first and second:
        return Cell(first.label, second.label, edges_differ=(first.start, first.end) != (second.start, second.end))
    return Cell(first.label if first else "", second.label if second else "")
