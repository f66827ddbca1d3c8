"""Grouping the names of a text by the entity that they name. It uses rules and word lists, and no trained model."""

import re
from collections import defaultdict
from collections.abc import Sequence

from formats.annotated.documents import Span
from ner_model.grouping.context import Context, Mention
from ner_model.grouping.people import group_people
from ner_model.grouping.places import group_places

_PERSON_LABEL = re.compile(
    r"(?i)(?<![a-z])(per|pers|perx|persons?|persname|people|char|characters?|poet|mention)(?![a-z])"
)
_PLACE_LABEL = re.compile(r"(?i)(?<![a-z])(gpe|loc|fac|facility|locations?|places?|placename)(?![a-z])")
_COURTESY = re.compile(r"\b(?:Mrs?|Miss|Sir|Lady)\b\.?\s+[A-Z]")
_TITLED_SHARE = 0.1  # of the spans with some other label, for that label to be taken as one for people


def group_names(text: str, spans: Sequence[Span]) -> list[int]:
    """A group number for each span, counted from 0. Spans with one number name one entity.

    A span that is no name, such as a pronoun or a region, has a number to itself. The spans' links are not read.
    """
    first_of = {member: group[0] for group in name_groups(text, spans) for member in group}
    numbers: dict[int, int] = {}
    return [numbers.setdefault(first_of.get(at, at), len(numbers)) for at in range(len(spans))]


def name_groups(text: str, spans: Sequence[Span]) -> list[list[int]]:
    """For each entity, the places in `spans` of its names, in the text's order. A span that is no name is in none."""
    context = Context(text)
    labels = {at: span.label.split(".")[0] for at, span in enumerate(spans)}  # HIPE has both pers and pers.author
    by_label: dict[str, list[Mention]] = defaultdict(list)
    for at, span in enumerate(spans):
        if not span.region:
            by_label[labels[at]].append(Mention(span.start, span.end, at))
    people: list[Mention] = []
    places: list[Mention] = []
    others: list[list[Mention]] = []
    for label, mentions in by_label.items():
        if _PLACE_LABEL.search(label):
            places += mentions
        elif is_person_label(label) or _are_often_titled(text, mentions):
            people += mentions
        else:
            others.append(mentions)
    groups = group_people(context, sorted(people))
    for mentions in (places, *others):
        groups += group_places(context, sorted(mentions), labels)
    return [[mention.number for mention in group] for group in sorted(map(sorted, groups))]


def is_person_label(label: str) -> bool:
    return bool(_PERSON_LABEL.search(label))


def _are_often_titled(text: str, mentions: Sequence[Mention]) -> bool:
    titled = sum(bool(_COURTESY.search(text, max(each.start - 6, 0), each.start + 8)) for each in mentions)
    return titled >= _TITLED_SHARE * len(mentions)
