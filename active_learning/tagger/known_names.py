"""Suggesting the names on a page that people have labelled on other pages."""

from collections import Counter, defaultdict

from django.db.models import Exists, F, OuterRef
from more_itertools import chunked

from annotations.answers.suggestions import Suggestion
from annotations.models import (
    WORK,
    Gold,
    GoldSpan,
    Project,
    Span,
    SuggestionSource,
    TaskState,
)
from corpus.models import Page
from formats.mentions import name_in
from formats.tokens import tokenize

_NAME_TOKENS = 8
_NAMES_AT_ONCE = 5000
_MOST_SPANS_COUNTED = 5000  # the latest spans that are counted for one page


def known_names(project: Project, page: Page) -> list[Suggestion]:
    """Where two names overlap, the longer is suggested."""
    tokens = page.own_tokens or tokenize(page.text)
    places = defaultdict(list)
    for first, (start, _) in enumerate(tokens):
        for _, end in tokens[first : first + _NAME_TOKENS]:
            if name := name_in(page.text[start:end]):
                places[name].append((start, end))
    labels = _labels_of(project, page, list(places))
    longest_first = sorted((start - end, start, end, name) for name in labels for start, end in places[name])
    chosen: list[Suggestion] = []
    taken: set[int] = set()
    for _, start, end, name in longest_first:
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            chosen += [Suggestion(start, end, label, SuggestionSource.NAMES) for label in labels[name]]
    return chosen


def _labels_of(project: Project, page: Page, names: list[str]) -> dict[str, tuple[int, ...]]:
    """The labels that each name most often has on other pages. On a page with gold, only the gold counts."""
    usable = list(project.labels.filter(archived=False, region=False).values_list("pk", flat=True))
    answers = Span.objects.filter(
        ~Exists(Gold.objects.filter(draw=OuterRef("annotation__task__draw"))),
        annotation__task__latest=F("annotation"),
        annotation__task__state=TaskState.LABELLED,
        annotation__task__trial=WORK,
        unsure=False,
    ).exclude(annotation__task__draw__page=page)
    golds = GoldSpan.objects.filter(gold__draw__gold=F("gold")).exclude(gold__draw__page=page)
    uses: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for some in chunked(names, _NAMES_AT_ONCE):
        for spans, answer in ((golds, "gold"), (answers, "annotation")):
            latest = spans.filter(name__in=some, label__in=usable).order_by("-pk")[:_MOST_SPANS_COUNTED]
            labels_by_mention = defaultdict(list)
            for name, answer_id, start, label in latest.values_list("name", answer, "start", "label"):
                labels_by_mention[name, answer_id, start].append(label)
            for (name, _, _), labels in labels_by_mention.items():
                uses[name][tuple(sorted(labels))] += 1
    return {name: counts.most_common(1)[0][0] for name, counts in uses.items()}
