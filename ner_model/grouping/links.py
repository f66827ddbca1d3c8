"""Giving documents the links of the machine's grouping."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import regex

from formats.annotated.documents import Document, Entity, Span
from formats.annotated.hipe_rows import LINK_COLUMNS
from ner_model.grouping import name_groups
from ner_model.grouping.context import Context, Mention
from ner_model.grouping.person_names import PARTICLES, is_description, title_start
from ner_model.grouping.titles import TITLES
from ner_model.grouping.words import Word, joined_lines, words_of

_NOT_IN_LINKS = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_ROUND_A_NAME = regex.compile(r"""^[\s"“\u2018(]+|(?: ?['\u2019][sS])?[\s"”'\u2019,;:!?]*$""")
_LONGEST_PART = 60  # characters of a link, for the document and for the name


def with_machine_links(documents: Iterable[Document]) -> Iterator[Document]:
    """Links, such as "emma/Mr_Knightley", are never used in two documents. Those that the documents had are dropped."""
    prefixes = _Distinct()
    for number, document in enumerate(documents, start=1):
        yield _linked(document, prefixes.like(_link_part(document.name) or str(number)))


def _linked(document: Document, prefix: str) -> Document:
    context = Context(document.text)
    spans = [replace(span, link="") for span in document.spans]
    entities = {}
    links = _Distinct()
    groups = name_groups(document.text, spans)
    described = [(group, _described(context, [spans[at] for at in group])) for group in groups]
    for group, entity in (*described, *_other_names(context, spans, groups)):
        link = links.like(f"{prefix}/{_link_part(entity.name)}")
        entities[link] = entity
        for at in group:
            spans[at] = replace(spans[at], link=link)
    columns = {name: cells for name, cells in document.columns.items() if name not in LINK_COLUMNS}
    return replace(document, spans=spans, entities=entities, columns=columns)


def _other_names(
    context: Context, spans: Sequence[Span], groups: Iterable[list[int]]
) -> Iterator[tuple[list[int], Entity]]:
    """Spans such as "Monsieur" or "Darcy's aunt" are no one's name, but have a capital. Equal ones share an entity."""
    grouped = {at for group in groups for at in group}
    alike = defaultdict(list)
    for at, span in sorted(enumerate(spans), key=lambda numbered: numbered[1]):
        words = words_of(context.text[span.start : span.end])
        if at not in grouped and not span.region and _has_own_capital(context, span, words):
            is_indefinite = words[0].key in ("a", "an")
            alike[span.label, tuple(word.key for word in words), at if is_indefinite else None].append(at)
    for group in alike.values():
        first = spans[group[0]]
        yield group, Entity(joined_lines(context.text[first.start : first.end]), first.label)


def _has_own_capital(context: Context, span: Span, words: Sequence[Word]) -> bool:
    """A capital that only starts a sentence does not count."""
    is_due = context.starts_sentence(Mention(span.start, span.end, 0))
    return any(word.is_capitalised and not is_description(word.key) for word in (words[1:] if is_due else words))


def _described(context: Context, spans: Sequence[Span]) -> Entity:
    """It is named by its commonest full name, or else by its commonest name."""
    wordings = Counter(_wording(context, span) for span in spans)
    name = max(wordings, key=lambda wording: (_is_full_name(wording), not wording.isupper(), wordings[wording]))
    label = Counter(span.label for span in spans).most_common(1)[0][0]
    return Entity(name, label, tuple(wording for wording, _ in wordings.most_common() if wording != name))


def _wording(context: Context, span: Span) -> str:
    """With a title that stands before the span, and without a possessive or words such as "poor"."""
    start = title_start(context, Mention(span.start, span.end, 0))
    words = _ROUND_A_NAME.sub("", joined_lines(context.text[start : span.end])).split()
    first = next((at for at, word in enumerate(words) if not word.islower() and word != "The"), 0)
    before = words[first - 1 : first]
    if before and (before[0].rstrip(".") in TITLES or before[0] in PARTICLES):
        first -= 1
    return " ".join(words[first:])


def _is_full_name(wording: str) -> bool:
    words = [word for word in words_of(wording) if word.key not in TITLES and not is_description(word.key)]
    return sum(word.is_capitalised for word in words) > 1


def _link_part(name: str) -> str:
    return _NOT_IN_LINKS.sub("_", name)[:_LONGEST_PART].strip("_")


class _Distinct:
    """Hands out each name once. A repeated one gets "-2", which cannot clash since no name has a hyphen."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def like(self, name: str) -> str:
        self._uses[name.casefold()] += 1
        uses = self._uses[name.casefold()]
        return name if uses == 1 else f"{name}-{uses}"
