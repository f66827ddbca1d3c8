"""From a source's spans in one book to its characters."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence

import regex

from formats.annotated.documents import Span
from formats.mentions import LONGEST_NAME, is_name, is_pronoun, one_line
from measures.character_matching import Mention
from measures.network_changes import Cast
from ner_model.grouping import group_names

_PERSON = regex.compile(r"(?:\w+_)?(?:per|perx|pers|persons?|persname|people|char|characters?)(?:[._-].*)?", regex.I)


def character_labels(labels: Collection[str]) -> list[str]:
    """The labels of people, or all labels if none is known to be one."""
    return sorted([label for label in labels if _PERSON.fullmatch(label)] or labels)


def cast_of(text: str, spans: Sequence[Span]) -> Cast:
    """Spans with one link are one character, and the others are grouped by their names.

    With no link, a pronoun is left out, and so is a description such as "a man" that joins no other span.
    """
    words = {span.place: one_line(text[span.start : span.end]) for span in spans}
    spans = [span for span in sorted(spans) if span.link or not is_pronoun(words[span.place])]
    by_character = defaultdict(list)
    for span, character in zip(spans, _characters(text, spans), strict=True):
        by_character[character].append(span)
    cast = Cast(mentions=[], names=[])
    for its_spans in by_character.values():
        first = its_spans[0]
        if first.link or len(its_spans) > 1 or is_name(words[first.place]):
            cast.mentions += [Mention(span.start, span.end, len(cast.names)) for span in its_spans]
            cast.names.append(_usual_name([words[span.place] for span in its_spans]))
    cast.mentions.sort()
    return cast


def _characters(text: str, spans: Sequence[Span]) -> list[Hashable]:
    """A span with no link takes the commonest link of its group, if the group has any."""
    if all(span.link for span in spans):
        return [span.link for span in spans]
    groups = group_names(text, spans)
    linked = Counter((group, span.link) for span, group in zip(spans, groups, strict=True) if span.link)
    link_of: dict[int, str] = {}
    for (group, link), _ in linked.most_common():
        link_of.setdefault(group, link)
    return [span.link or link_of.get(group, group) for span, group in zip(spans, groups, strict=True)]


def _usual_name(mentions: Sequence[str]) -> str:
    counts = Counter(mentions)
    name = max(counts, key=lambda words: (is_name(words), not is_pronoun(words), counts[words], len(words)))
    return name[:LONGEST_NAME]
