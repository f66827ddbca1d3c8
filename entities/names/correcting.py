"""Correcting the machine's groups: splitting wordings out of a name, and moving them to another."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count, QuerySet
from more_itertools import chunked

from annotations.core.locking import locked
from annotations.models import Project
from api_base.refusals import Conflict, Refusal
from entities.indexing.authority import Authority, Lookups
from entities.indexing.identities import Identity, wording_key
from entities.indexing.job_kinds import update_now
from entities.models import GroupCorrection, IndexedMention, Name
from entities.models.index import PlacedBy
from entities.names.selection import Selection
from formats.messages import first_few
from operations.models import Operation
from operations.recording import record
from operations.steps import Undone

_ROWS_AT_ONCE = 500


class Wording(NamedTuple):
    book: int
    label: int
    words: str

    @property
    def folded(self) -> "Wording":
        return self._replace(words=wording_key(self.words))


def move_wordings(selection: Selection, name: Name, chosen: Collection[str], to: Name | None, by: User) -> Operation:
    """Move the unlinked mentions that have the chosen words, or all if none are chosen, in the selection's books.

    With no name to go `to`, they become a name of their own.
    """
    project = selection.access.project
    present = _unlinked_wordings(selection.mentions_of([name.pk]))
    keys = set(map(wording_key, chosen))
    moved = Counter({each: count for each, count in present.items() if not keys or each.folded.words in keys})
    _check(name, to, moved, keys)
    if not to and not name.entity_id and moved.total() == name.mentions.count():
        raise Refusal(f"Those are all the wordings of {name}. Leave at least one.")
    books = {each.book for each in moved}
    shared = _under_other_names(project, name, moved)
    # The wordings that they join are fixed too, or a new tagging could give those another identity.
    joined = _unlinked_wordings(selection.mentions_of([to.pk] if to and not to.entity_id else []))
    joined_alone = {each.folded for each in joined if each.book in books}
    joined_alone -= _under_other_names(project, to, joined) if to else set()
    own_identity = None if to else _own_identity(project, name, moved)

    with locked(project):
        indexed = project.indexed_books.filter(book__in=books)
        if indexed.filter(fingerprint="").exists():
            raise Conflict("The index is still being updated. Try again in a moment.")
        indexed.update(fingerprint="")
        operation = record(project.job_subject, "correct_groups", _summary(name, chosen, to), by)
        target = to.identity if to else (own_identity or _split_from(moved, operation)).as_text()
        corrections = [
            GroupCorrection(
                project=project,
                book_id=each.book,
                label_id=each.label,
                wording=each.words,
                only_from=name.identity if each in shared else "",
                to=target,
                is_merge=not chosen or each in joined_alone,
            )
            for each in sorted({each.folded for each in moved} | joined_alone)
        ]
        GroupCorrection.objects.bulk_create(corrections, _ROWS_AT_ONCE)
        operation.add_step("groups_corrected", project_id=project.pk, ids=[each.pk for each in corrections])
        update_now(project)
    return operation


def undo_corrections(project_id: int, ids: list[int]) -> Undone:
    for some in chunked(ids, _ROWS_AT_ONCE):
        GroupCorrection.objects.filter(pk__in=some).delete()
    update_now(Project.objects.get(pk=project_id))
    return Undone()


def _check(name: Name, to: Name | None, moved: Collection[Wording], keys: set[str]) -> None:
    if to == name:
        raise Refusal("Choose another name to move them to.")
    if not keys and name.entity_id:
        raise Refusal(f"{name} is in the authority list. Merge it there, or merge the other name into it.")
    if not moved or keys - {each.folded.words for each in moved}:
        raise Conflict(f"{name} has no such unlinked mentions. A link is changed on its page or in the authority list.")


def _unlinked_wordings(mentions: QuerySet[IndexedMention]) -> Counter[Wording]:
    rows = mentions.exclude(placed_by=PlacedBy.LINK).values_list("indexed__book", "label", "words")
    return Counter({Wording(book, label, words): count for book, label, words, count in rows.annotate(Count("pk"))})


def _under_other_names(project: Project, name: Name, wordings: Collection[Wording]) -> set[Wording]:
    """The machine may put one wording under two names in a book. Its mentions under the other must stay there."""
    books = project.indexed_books.filter(book__in={each.book for each in wordings})
    alike = IndexedMention.objects.filter(indexed__in=books, words__in={each.words for each in wordings})
    return {each.folded for each in _unlinked_wordings(alike.exclude(name=name))}


def _commonest(wordings: Counter[Wording]) -> Identity:
    counts: Counter[Identity] = Counter()
    for each, count in sorted(wordings.items()):
        counts[Identity(label=each.label, key=each.folded.words)] += count
    return counts.most_common(1)[0][0]


def _own_identity(project: Project, name: Name, moved: Counter[Wording]) -> Identity | None:
    """That of like groups in other books. None if it would lead back to the name that they leave."""
    identity = _commonest(moved)._replace(is_phrase=name.is_phrase)
    leads_back = Lookups(Authority(project)).present(identity) == Identity.from_text(name.identity)
    return None if leads_back else identity


def _split_from(moved: Counter[Wording], operation: Operation) -> Identity:
    return _commonest(moved)._replace(split=operation.pk)


def _summary(name: Name, chosen: Iterable[str], to: Name | None) -> str:
    wordings = first_few([f"“{words}”" for words in chosen])
    if not to:
        return f"Split {wordings} out of the name {name}."
    return f"Moved {wordings} from the name {name} to {to}." if chosen else f"Merged the name {name} into {to}."
