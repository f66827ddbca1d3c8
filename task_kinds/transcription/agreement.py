"""Agreement between transcriptions, counted in aligned characters, and their error rates."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from more_itertools import chunked

from annotations.core.contents import Content
from annotations.core.kind_parts import Agreement, AnsweredItem, Cell, Compared
from corpus.models import Page
from corpus.text_versions.reading import imported_text
from measures.agreement_scores import AgreementScorer, Counts, Scores
from measures.coefficients import Ratings
from measures.error_rates import GAP, ErrorRates, TranscribedPage, aligned_characters, error_rates
from task_kinds.transcription.answers import whole_text

_PAGES_AT_ONCE = 400
_NAMES = {GAP: "nothing", " ": "space"}


class TranscriptionAgreement(Agreement):
    span_labels = ()
    overall_title = "All characters"
    coarse_title = ""

    def compare(self, items: Sequence[tuple[int, dict[str, Content]]]) -> Iterator[Compared]:
        for _, answers in items:
            people = tuple(sorted(answers))
            aligned = _aligned([answers[person] for person in people])
            counts: Counts = Counter({Ratings(people, given): count for given, count in aligned.items()})
            yield Compared(answers, counts)

    def categories(self, answer: Content) -> list[str]:
        """None, since a row for each character would say little."""
        return []

    def cells(self, first: Content, second: Content) -> list[Cell]:
        """Only the characters that differ."""
        pairs = _aligned([first, second]).elements()
        return [Cell(_NAMES.get(one, one), _NAMES.get(other, other)) for one, other in pairs if one != other]

    def scores(self, scorer: AgreementScorer) -> Scores:
        return scorer.label_scores()

    def coarse_scores(self, scorer: AgreementScorer) -> None:
        return None

    def category_scores(self, scorer: AgreementScorer, category: str) -> Scores:
        return scorer.label_scores(lambda character: character == category)

    def error_rates(self, items: Iterable[AnsweredItem]) -> list[ErrorRates]:
        return error_rates(_with_ocr(items))

    def left_out(self) -> dict[str, int]:
        return {}


def _aligned(answers: list[Content]) -> Counter[tuple[str, ...]]:
    counts: Counter[tuple[str, ...]] = Counter()
    for readings in zip_longest(*(answer.value for answer in answers), fillvalue=""):
        counts.update(aligned_characters(readings))
    return counts


def _with_ocr(items: Iterable[AnsweredItem]) -> Iterator[TranscribedPage]:
    for some in chunked(items, _PAGES_AT_ONCE):
        pages = Page.objects.only("text", "text_version").in_bulk([item.page_id for item in some])
        for item in some:
            texts = {person: whole_text(answer) for person, answer in item.answers.items()}
            yield TranscribedPage(item.unit_id, imported_text(pages[item.page_id]), texts)
