"""What the machine's grouping of names says about a span's link."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from annotations.authorities.keys import words_key
from annotations.authorities.visibility import EntityInfo
from entities.authorities.own_names import OwnNames
from formats.annotated.documents import Span
from ner_model.grouping.suggesting import KnownName, links_in_group, may_name, name_words, title_before

_LEAST_SHARE = 0.2  # of the commonest link's count in a group
_MOST_NAMES = 6  # of one entity
_MOST_TRIED = 30  # entities, which are grouped with the words one by one


@dataclass
class Grouped:
    """Each holds links."""

    with_own: dict[str, float] = field(default_factory=dict)  # 1 for the commonest link in the span's group
    with_names: set[str] = field(default_factory=set)  # the words fit the entity's name or an alias
    other_title: set[str] = field(default_factory=set)  # the words would fit it, but for the title before them

    def has(self, link: str) -> bool:
        return link in self.with_own or link in self.with_names


def grouped(own: OwnNames, infos: Sequence[EntityInfo]) -> Grouped:
    if not _words(own, own.asked).strip():
        return Grouped()
    title = title_before(own.text, own.asked)
    bare_words = _words(own, own.asked)
    words = title + bare_words
    titled = _titled_names(own) if title else {}
    other_title = {link for link, names in titled.items() if not may_name(words, own.asked.label, sorted(names))}
    wanted = name_words(words)
    sharing = [info for info in infos if any(wanted & name_words(name) for name in _names(info))]
    links = own.links
    sharing.sort(key=lambda info: (info.link not in links, len(info.name), info.id))
    fitting = {info.link for info in sharing[:_MOST_TRIED] if may_name(words, own.asked.label, _names(info))}
    if title:  # where no titled mention of an entity is near, its own names tell
        unfitting = [info for info in sharing[:_MOST_TRIED] if info.link not in fitting and info.link not in titled]
        other_title |= {info.link for info in unfitting if may_name(bare_words, own.asked.label, _names(info))}
    with_own = _with_own(own, infos, other_title)
    # A name that someone gave an entity outranks the machine's grouping.
    if exact := {info.link for info in infos if words_key(words) in map(words_key, (info.name, *info.aliases))}:
        with_own = {link: share for link, share in with_own.items() if link in exact}
        fitting |= exact
    return Grouped(with_own, fitting - other_title, other_title)


def may_be_named(own: OwnNames, info: EntityInfo) -> bool:
    """Hclen may be a misread Helen. But Heaven is another word, and Mrs. Bennet is not Mr. Bennet."""
    return may_name(title_before(own.text, own.asked) + _words(own, own.asked), own.asked.label, _names(info))


def _with_own(own: OwnNames, infos: Sequence[EntityInfo], but: set[str]) -> dict[str, float]:
    links = own.links
    # Out of its context, a name that was linked to several entities says nothing.
    links_of_name = Counter(name.words for name in own.in_book)
    known = [name for name in own.in_book if links_of_name[name.words] == 1]
    known += [KnownName(name, info.link) for info in infos if info.link in links for name in _names(info)]
    counts = links_in_group(own.text, own.asked, own.spans, known) if known else Counter()
    kept = {link: count for link, count in counts.items() if link not in but}
    most = max(kept.values(), default=0)
    return {link: count / most for link, count in kept.items() if count >= _LEAST_SHARE * most}


def _titled_names(own: OwnNames) -> dict[str, set[str]]:
    """By link, the asked words with each title that stood before them. "Mrs. [Bennet]" is not "Mr. [Bennet]"."""
    words = _words(own, own.asked)
    key = words_key(words)
    names = defaultdict(set)
    for span in own.spans:
        if span.link and words_key(_words(own, span)) == key and (title := title_before(own.text, span)):
            names[span.link].add(title + words)
    return names


def _names(info: EntityInfo) -> list[str]:
    return [info.name, *info.aliases][:_MOST_NAMES]


def _words(own: OwnNames, span: Span) -> str:
    return own.text[span.start : span.end]
