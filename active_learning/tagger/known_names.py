"""Suggesting the names on a page that people have labelled on other pages."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q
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
from formats.mentions import name_in, one_line
from formats.tokens import Token, tokenize

_NAME_TOKENS = 8
_NAMES_AT_ONCE = 5000
_MOST_SPANS_COUNTED = 5000  # the latest spans that are counted for one page
_MOST_SPANS_LOADED = 100_000  # for many pages
_MOST_MENTIONS_COUNTED = 500  # of one name, among those


class _Mention(NamedTuple):
    page: int
    labels: tuple[int, ...]


def known_names(project: Project, page: Page) -> list[Suggestion]:
    """Where two names overlap, the longer is suggested."""
    places = _places(page)
    mentions: dict[str, list[_Mention]] = {}
    for some in chunked(places, _NAMES_AT_ONCE):
        mentions |= _mentions(project, Q(name__in=some), _MOST_SPANS_COUNTED, but_on=[page.pk])
    return _suggestions(places, {name: _commonest(of_name) for name, of_name in mentions.items()})


def known_names_on(project: Project, pages: Collection[Page]) -> dict[int, list[Suggestion]]:
    """The same for many pages, by their ids, in a few queries. No page's own answer plays a part in its names."""
    mentions = _mentions(project, ~Q(name=""), _MOST_SPANS_LOADED)
    initials = set(map(_initial, mentions))
    found = {}
    for page in pages:
        places = _places(page, initials)
        labels = {}
        for name in places.keys() & mentions.keys():
            elsewhere = (each for each in mentions[name] if each.page != page.pk)
            if latest := list(islice(elsewhere, _MOST_MENTIONS_COUNTED)):
                labels[name] = _commonest(latest)
        found[page.pk] = _suggestions(places, labels)
    return found


def _initial(words: str) -> str:
    """The first letter, without its accents."""
    return unicodedata.normalize("NFD", one_line(words[:1]))[:1]


def _places(page: Page, initials: Collection[str] | None = None) -> dict[str, list[Token]]:
    """Where each run of words is that could be a name. `initials` only saves time, if the names are known."""
    tokens = page.own_tokens or tokenize(page.text)
    places = defaultdict(list)
    for first, (start, _) in enumerate(tokens):
        if initials is not None and _initial(page.text[start : start + 1]) not in initials:
            continue
        for _, end in tokens[first : first + _NAME_TOKENS]:
            if name := name_in(page.text[start:end]):
                places[name].append((start, end))
    return places


def _suggestions(places: Mapping[str, list[Token]], labels: Mapping[str, tuple[int, ...]]) -> list[Suggestion]:
    longest_first = sorted((start - end, start, end, name) for name in labels for start, end in places[name])
    chosen: list[Suggestion] = []
    taken: set[int] = set()
    for _, start, end, name in longest_first:
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            chosen += [Suggestion(start, end, label, SuggestionSource.NAMES) for label in labels[name]]
    return chosen


def _commonest(mentions: Iterable[_Mention]) -> tuple[int, ...]:
    return Counter(each.labels for each in mentions).most_common(1)[0][0]


def _mentions(project: Project, which: Q, most: int, but_on: Collection[int] = ()) -> dict[str, list[_Mention]]:
    """By name: those in gold and then those in answers, the latest first. On a page with gold, only the gold counts."""
    usable = list(project.labels.filter(archived=False, region=False).values_list("pk", flat=True))
    answers = Span.objects.filter(
        ~Exists(Gold.objects.filter(draw=OuterRef("annotation__task__draw"), set_aside=False)),
        annotation__task__latest=F("annotation"),
        annotation__task__state=TaskState.LABELLED,
        annotation__task__trial=WORK,
        unsure=False,
    )
    golds = GoldSpan.objects.filter(gold__draw__gold=F("gold"), gold__set_aside=False)
    mentions = defaultdict(list)
    for spans, answer, page in (
        (golds, "gold", "gold__draw__page"),
        (answers, "annotation", "annotation__task__draw__page"),
    ):
        latest = spans.filter(which, label__in=usable).exclude(**{f"{page}__in": but_on}).order_by("-pk")[:most]
        labels_by_mention = defaultdict(list)
        for name, page_id, answer_id, start, label in latest.values_list("name", page, answer, "start", "label"):
            labels_by_mention[name, page_id, answer_id, start].append(label)
        for (name, page_id, _, _), labels in labels_by_mention.items():
            mentions[name].append(_Mention(page_id, tuple(sorted(labels))))
    return mentions
