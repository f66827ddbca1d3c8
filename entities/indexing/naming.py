"""Putting each mention of a book under a name: by its link, else by a person's correction, else by machine."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from annotations.models import Label
from entities.indexing.authority import Lookups
from entities.indexing.identities import Identity
from entities.indexing.mentions import BookMention
from entities.models import GroupCorrection
from entities.models.index import PlacedBy
from formats.annotated.documents import Span
from ner_model.grouping import group_names

_CONTEXT = 200  # characters that the grouping sees before a poem's first name and after its last


class Move(NamedTuple):
    only_from: Identity | None
    to: Identity
    is_merge: bool


Moves = Mapping[tuple[int, str], Sequence[Move]]  # by label and wording, in order


def moves_of(corrections: Iterable[GroupCorrection], labels: Mapping[int, Label], lookups: Lookups) -> Moves:
    """The corrections as they apply now, after merges of labels and of entities."""

    def present_label(label: int) -> int:
        return (label in labels and labels[label].merged_into_id) or label

    def present(text: str) -> Identity | None:
        identity = Identity.from_text(text)
        return lookups.present(identity._replace(label=present_label(identity.label)))

    moves = defaultdict(list)
    for each in corrections:
        only_from = present(each.only_from) if each.only_from else None
        to = present(each.to)
        if to and (only_from or not each.only_from):
            moves[present_label(each.label_id), each.wording].append(Move(only_from, to, each.is_merge))
    return dict(moves)


def name_mentions(text: str, mentions: Sequence[BookMention], lookups: Lookups, moves: Moves) -> None:
    for mention in mentions:
        if not mention.machine_link and (entity := lookups.linked(mention.span.link)):
            mention.identity = entity
            mention.placed_by = PlacedBy.LINK
    names = [mention for mention in mentions if not mention.is_phrase]
    for group in _by_machine_links(_groups(text, names)):
        _name_group(group, lookups, moves)
    for mention in mentions:
        if mention.placed_by != PlacedBy.LINK:
            _correct(mention, moves)


def _groups(text: str, names: Sequence[BookMention]) -> Iterator[list[BookMention]]:
    """In a book of poems each is grouped by itself, since one poem's Helen is not the Helen Jackson of another."""
    is_book_of_poems = 2 * sum(name.printing is not None for name in names) > len(names)
    stretches = defaultdict(list)
    for name in names:
        stretches[name.printing if is_book_of_poems else None].append(name)
    for printing, members in stretches.items():
        first = max(0, members[0].offset - _CONTEXT) if printing else 0
        spans = [_moved(member.span, member.offset - first) for member in members]
        last = first + max(span.end for span in spans) + _CONTEXT if printing else len(text)
        groups = defaultdict(list)
        for member, number in zip(members, group_names(text[first:last], spans), strict=True):
            groups[number].append(member)
        yield from groups.values()


def _by_machine_links(groups: Iterable[list[BookMention]]) -> list[list[BookMention]]:
    """An imported machine's own groups outrank ours. A name with no such link goes with most of its group."""
    regrouped: dict[str | int, list[BookMention]] = defaultdict(list)
    for number, group in enumerate(groups):
        links = Counter(each.machine_link for each in group if each.machine_link)
        usual = links.most_common(1)[0][0] if links else number
        for mention in group:
            regrouped[mention.machine_link or usual].append(mention)
    return list(regrouped.values())


def _moved(span: Span, start: int) -> Span:
    return Span(start, start + span.end - span.start, span.label)


def _last_move(mention: BookMention, moves: Moves) -> Move | None:
    """Of those that apply wherever the machine puts the mention."""
    return next((move for move in reversed(moves.get((mention.label, mention.key), ())) if not move.only_from), None)


def _name_group(group: Sequence[BookMention], lookups: Lookups, moves: Moves) -> None:
    linked = [each for each in group if each.placed_by == PlacedBy.LINK]
    unlinked = [(each, _last_move(each, moves)) for each in group if each.placed_by != PlacedBy.LINK]
    merged = Counter(move.to for _, move in unlinked if move and move.is_merge)
    rest = [each for each, move in unlinked if not move]
    if not rest:
        return
    follows_link = len({each.identity for each in linked}) == 1
    if follows_link:
        identity = linked[0].identity
    elif merged.total() >= len(rest):
        identity = merged.most_common(1)[0][0]
    else:
        link = max(each.machine_link for each in group)  # it has at most one
        identity = lookups.linked_by_machine(link) or _by_wording(rest, lookups)
    for mention in rest:
        mention.identity = identity
        mention.follows_page = linked[0].page if follows_link else mention.page


def _by_wording(group: Sequence[BookMention], lookups: Lookups) -> Identity:
    """The entity that has the commonest or the longest wording as a name. Failing that, the commonest wording."""
    counts = Counter((each.label, each.key) for each in group)
    label, key = max(counts, key=lambda wording: (counts[wording], len(wording[1]), wording))
    longest = max(counts, key=lambda wording: (len(wording[1]), wording))
    return lookups.named(label, key) or lookups.named(*longest) or Identity(label=label, key=key)


def _correct(mention: BookMention, moves: Moves) -> None:
    for move in moves.get((mention.label, mention.key), ()):
        if move.only_from in (None, mention.identity):
            mention.identity = move.to
            mention.placed_by = PlacedBy.CORRECTION
            mention.follows_page = mention.page
