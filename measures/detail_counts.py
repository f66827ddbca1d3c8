"""Counting where two sides' links, attributes and relations match. The sides are two people, or gold and a run."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass

from formats.annotated.chains import is_chain_link
from formats.annotated.documents import Place, Span
from formats.annotated.wikidata import wikidata_id
from measures.groups import GroupScores, group_scores
from measures.matches import Matches

UNSET = ""  # no link, or no value
_UNSET_VALUES = ("false", "null", '""')  # as JSON

Page = tuple[Collection[Span], Collection[Span]]  # each side's spans on one text, with one span at each place
ValuePairs = Counter[tuple[str, str]]  # how many spans got each two values


@dataclass(frozen=True)
class DetailsUsed:
    links: frozenset[str] = frozenset()
    attributes: frozenset[str] = frozenset()  # their names
    relations: frozenset[str] = frozenset()  # their labels

    @classmethod
    def by(cls, spans: Iterable[Span]) -> "DetailsUsed":
        detailed = [span for span in spans if span.has_details]
        return cls(
            links=frozenset(span.link for span in detailed if span.link),
            attributes=frozenset(name for span in detailed for name in _values(span)),
            relations=frozenset(relation.label for span in detailed for relation in span.relations),
        )

    def __bool__(self) -> bool:
        return bool(self.links or self.attributes or self.relations)

    def shares_ids_with(self, other: "DetailsUsed") -> bool:
        """Whether the two seem to take their links from one list."""
        if any(map(wikidata_id, self.links)) and any(map(wikidata_id, other.links)):
            return True
        return not all(map(is_chain_link, self.links & other.links))


@dataclass
class DetailCounts:
    """The counts for one book."""

    links: ValuePairs  # of every span that both marked
    attributes: dict[str, ValuePairs]  # by name; of those spans on which either set it
    relations: dict[str, Matches]  # by label; of the relations between two spans that both marked
    relations_left_out: int
    groups: GroupScores
    groups_of_shared_spans: GroupScores

    def values_of(self, attribute: str) -> ValuePairs:
        """Of every span that both marked."""
        given = self.attributes.get(attribute, Counter())
        return given + Counter({(UNSET, UNSET): self.links.total() - given.total()})


def count_details(pages: Sequence[Page]) -> DetailCounts:
    """The pages are those of one book, so that a group can run across them."""
    links: ValuePairs = Counter()
    attributes: dict[str, ValuePairs] = defaultdict(Counter)
    relations: dict[str, Matches] = defaultdict(Matches)
    all_relations = 0
    for firsts, seconds in pages:
        second_at = {span.place: span for span in seconds}
        shared = [(span, second_at[span.place]) for span in firsts if span.place in second_at]
        links.update((_link(first), _link(second)) for first, second in shared)
        for first, second in shared:
            own = _values(first)
            other = _values(second)
            for name in own.keys() | other.keys():
                attributes[name][own.get(name, UNSET), other.get(name, UNSET)] += 1
        places = {first.place for first, _ in shared}
        for label, matches in _relation_matches(_relations(firsts, places), _relations(seconds, places)).items():
            relations[label] += matches
        all_relations += sum(len(_relations(side, {span.place for span in side})) for side in (firsts, seconds))

    first_groups = _groups([firsts for firsts, _ in pages])
    second_groups = _groups([seconds for _, seconds in pages])
    groups = group_scores(first_groups, second_groups)
    groups_of_shared_spans = groups
    if first_groups.keys() != second_groups.keys():
        groups_of_shared_spans = group_scores(
            {mention: group for mention, group in first_groups.items() if mention in second_groups},
            {mention: group for mention, group in second_groups.items() if mention in first_groups},
        )
    return DetailCounts(
        links=links,
        attributes=dict(attributes),
        relations=dict(relations),
        relations_left_out=all_relations - sum(each.gold + each.predicted for each in relations.values()),
        groups=groups,
        groups_of_shared_spans=groups_of_shared_spans,
    )


def _link(span: Span) -> str:
    """A Wikidata id is the same link as its URI."""
    return wikidata_id(span.link) or span.link


def _values(span: Span) -> dict[str, str]:
    """A flag that is off and an empty text are the same as no attribute."""
    return {name: value for name, value in span.attributes if value not in _UNSET_VALUES}


def _relations(spans: Iterable[Span], among: set[Place]) -> set[tuple[str, Place, Place]]:
    return {(label, span.place, to) for span in spans for label, to in span.relations if {span.place, to} <= among}


def _relation_matches(
    firsts: set[tuple[str, Place, Place]], seconds: set[tuple[str, Place, Place]]
) -> dict[str, Matches]:
    own, other, both = (Counter(label for label, _, _ in side) for side in (firsts, seconds, firsts & seconds))
    return {label: Matches(own[label], other[label], both[label]) for label in own | other}


def _groups(pages: Sequence[Collection[Span]]) -> dict[tuple[int, Place], Hashable]:
    """A span with no link is a group of one."""
    return {(page, span.place): _link(span) or (page, span.place) for page, spans in enumerate(pages) for span in spans}
