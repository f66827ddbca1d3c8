"""Suggesting a link for one span, from the links of the names that it is grouped with."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from formats.annotated.documents import Span
from ner_model.grouping import name_groups
from ner_model.grouping.choosing import FAR
from ner_model.grouping.context import Context, Mention
from ner_model.grouping.given_names import formal_names
from ner_model.grouping.person_names import title_start
from ner_model.grouping.titles import TITLES
from ner_model.grouping.words import words_of


class KnownName(NamedTuple):
    """A name that has no place in the text, such as an entity's alias."""

    words: str
    link: str


def links_in_group(text: str, asked: Span, others: Sequence[Span], known: Iterable[KnownName]) -> Counter[str]:
    """How often each link is found in the group of `asked`. The links play no part in the grouping."""
    spans = [asked, *others]
    parts = [text, "\n" * FAR]
    end = len(text) + FAR
    for name in known:
        # Quotation marks keep these from counting as the narrator's habits.
        parts.append(f"“, {name.words}”\n\n")
        spans.append(Span(end + 3, end + 3 + len(name.words), asked.label, link=name.link))
        end += len(parts[-1])
    group = next((group for group in name_groups("".join(parts), spans) if 0 in group), [])
    return Counter(spans[at].link for at in group if at and spans[at].link)


def may_name(words: str, label: str, names: Iterable[str]) -> bool:
    """Whether the words would be grouped with one of these names, in a text that had no others."""
    asked = Span(2, 2 + len(words), label)
    return bool(links_in_group(f", {words}", asked, [], (KnownName(name, "it") for name in names)))


def title_before(text: str, span: Span) -> str:
    """As it is written, with the space after it. Empty if there is none."""
    context = Context(text[max(span.start - 200, 0) : span.start])
    end = len(context.text)
    return context.text[title_start(context, Mention(end, end, 0)) :]


def name_words(name: str) -> set[str]:
    """Without titles, and with each nickname as its formal names. Names that are grouped nearly always share one."""
    return {formal for word in words_of(name) if word.key not in TITLES for formal in formal_names(word.key)}
