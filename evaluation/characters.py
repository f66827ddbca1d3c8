"""From a source's spans in one book to its characters."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from formats.annotated.documents import Span
from formats.mentions import LONGEST_NAME, best_name
from measures.character_matching import Mention
from measures.network_changes import Cast
from ner_model.grouping import is_person_label, name_groups


def character_labels(labels: Collection[str]) -> list[str]:
    """The labels of people, or all labels if none is known to be one."""
    return sorted([label for label in labels if is_person_label(label)] or labels)


def cast_of(text: str, spans: Sequence[Span], entity_names: Mapping[str, str]) -> Cast:
    """Spans with one link are one character, and the others are grouped by their names.

    A span with no link is left out if it is no name, as with "she" or "a man". `entity_names` are by link.
    """
    by_character = defaultdict(list)
    for span, character in sorted(_characters(text, spans).items()):
        by_character[character].append(span)
    mentions = [
        Mention(span.start, span.end, number)
        for number, its_spans in enumerate(by_character.values())
        for span in its_spans
    ]
    names = [_name(text, its_spans, entity_names) for its_spans in by_character.values()]
    return Cast(sorted(mentions), _told_apart(names, [len(its_spans) for its_spans in by_character.values()]))


def _characters(text: str, spans: Sequence[Span]) -> dict[Span, str | int]:
    """A span with no link takes the commonest link of its group, if the group has any."""
    characters: dict[Span, str | int] = {span: span.link for span in spans if span.link}
    if len(characters) == len(spans):
        return characters
    for number, group in enumerate(name_groups(text, spans)):
        links = Counter(spans[at].link for at in group if spans[at].link)
        character = links.most_common(1)[0][0] if links else number
        for at in group:
            characters.setdefault(spans[at], character)
    return characters


def _name(text: str, spans: Sequence[Span], entity_names: Mapping[str, str]) -> str:
    """The name of its entity, or else what it is most often called."""
    link = next((span.link for span in spans if span.link), "")
    if entity_names.get(link):
        return entity_names[link]
    return best_name(text[span.start : span.end] for span in spans)[:LONGEST_NAME]


def _told_apart(names: Sequence[str], sizes: Sequence[int]) -> list[str]:
    """Of namesakes, the most mentioned keeps the name, and the next becomes "Jarndyce (2)"."""
    uses: Counter[str] = Counter()
    taken = set()
    distinct = list(names)
    for number in sorted(range(len(names)), key=lambda number: -sizes[number]):
        name = names[number]
        while distinct[number] in taken:
            uses[name] += 1
            distinct[number] = f"{name} ({uses[name] + 1})"
        taken.add(distinct[number])
    return distinct
