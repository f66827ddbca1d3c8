"""The lines that people have marked as verse."""

from itertools import accumulate

from annotations.adjudication.cases import cases
from annotations.core.snapshot import Snapshot
from annotations.models import LABELLED_WORK, Project
from corpus.models import Page

POETRY_NAMES = {"poetry", "poem", "poems", "verse"}


def verse_regions(project: Project) -> dict[int, list[int]]:
    """By page, for each that has such a region in its settled answer."""
    regions = [label.pk for label in project.labels.filter(region=True) if label.name.casefold() in POETRY_NAMES]
    in_answers = project.tasks.filter(LABELLED_WORK, latest__spans__label__in=regions).values_list("draw", "draw__page")
    in_gold = project.draws.filter(gold__spans__label__in=regions).values_list("pk", "page")
    pages = dict(in_answers) | dict(in_gold)
    found = {}
    for case in cases(Snapshot.of(project), sorted(pages)):
        spans = case.settled_answer.spans if case.settled_answer else ()
        if verse := [span for span in spans if span.region and span.label.casefold() in POETRY_NAMES]:
            lines = Page.objects.only("text").get(pk=pages[case.draw_id]).text.split("\n")
            ends = accumulate(len(line) + 1 for line in lines)
            found[pages[case.draw_id]] = [
                number
                for number, (line, end) in enumerate(zip(lines, ends, strict=True))
                if any(span.start < end - 1 and span.end > end - 1 - len(line) for span in verse)
            ]
    return found
