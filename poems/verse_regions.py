"""The lines that people have marked as verse."""

from annotations.adjudication.cases import cases
from annotations.core.snapshot import Snapshot
from annotations.models import LABELLED_WORK, Project
from corpus.text_versions.reading import text_at
from formats.annotated.documents import Span

POETRY_NAMES = {"poetry", "poem", "poems", "verse"}


def verse_regions(project: Project) -> dict[int, list[int]]:
    """The numbers of the verse lines, for each page whose settled answer has a region of verse."""
    labels = [label.pk for label in project.labels.filter(region=True) if label.name.casefold() in POETRY_NAMES]
    in_answers = project.tasks.filter(LABELLED_WORK, latest__spans__label__in=labels).values_list("draw", flat=True)
    in_gold = project.draws.filter(gold__spans__label__in=labels).values_list("pk", flat=True)
    found = {}
    for case in cases(Snapshot.of(project), sorted({*in_answers, *in_gold})):
        spans = case.settled_answer.spans if case.settled_answer else ()
        if verse := [span for span in spans if span.region and span.label.casefold() in POETRY_NAMES]:
            found[case.page_id] = _lines_touched(text_at(case.page_id, case.text_version), verse)
    return found


def _lines_touched(text: str, spans: list[Span]) -> list[int]:
    numbers = []
    start = 0
    for number, line in enumerate(text.split("\n")):
        end = start + len(line)
        if any(span.start < end and span.end > start for span in spans):
            numbers.append(number)
        start = end + 1
    return numbers
