"""From a source's spans in one book to its characters."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence

from formats.annotated.documents import Span
from formats.mentions import LONGEST_NAME, is_name, is_pronoun, one_line
from measures.character_matching import Mention
from measures.network_changes import Cast
from ner_model.grouping import is_person_label, name_groups


def character_labels(labels: Collection[str]) -> list[str]:
    """The labels of people, or all labels if none is known to be one."""
    return sorted([label for label in labels if is_person_label(label)] or labels)


def cast_of(text: str, spans: Sequence[Span]) -> Cast:
    """Spans with one link are one character, and the others are grouped by their names.

    A span with no link is left out if it is no name, as with "she" or "a man".
    """
    by_character = defaultdict(list)
    for span, character in sorted(_characters(text, spans).items()):
        by_character[character].append(span)
    mentions = [
        Mention(span.start, span.end, number)
        for number, its_spans in enumerate(by_character.values())
        for span in its_spans
    ]
    return Cast(sorted(mentions), [_usual_name(text, its_spans) for its_spans in by_character.values()])


def _characters(text: str, spans: Sequence[Span]) -> dict[Span, Hashable]:
    """A span with no link takes the commonest link of its group, if the group has any."""
    characters: dict[Span, Hashable] = {span: span.link for span in spans if span.link}
    if len(characters) == len(spans):
        return characters
    for number, group in enumerate(name_groups(text, spans)):
        links = Counter(spans[at].link for at in group if spans[at].link)
        character = links.most_common(1)[0][0] if links else number
        for at in group:
            characters.setdefault(spans[at], character)
    return characters


def _usual_name(text: str, spans: Sequence[Span]) -> str:
    counts = Counter(one_line(text[span.start : span.end]) for span in spans)
    name = max(counts, key=lambda words: (is_name(words), not is_pronoun(words), counts[words], len(words)))
    return name[:LONGEST_NAME]
