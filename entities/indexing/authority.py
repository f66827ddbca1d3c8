"""Finding entities of the authority list by link and by name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q

from active_learning.tagger.labels import ready_labels
from annotations.authorities.uses import linked_gold_spans, linked_spans
from annotations.models import Project
from entities.indexing.identities import Identity, wording_key
from formats.digests import text_digest

Question = tuple[Any, ...]  # its kind, and then what is looked for


class Authority:
    """A project's entities, read once."""

    def __init__(self, project: Project) -> None:
        fields = ("pk", "link", "name", "aliases", "type", "merged_into", "deleted")
        # An entity that someone has made and used only in a draft is still theirs alone.
        is_used = Exists(linked_spans(project).filter(link=OuterRef("link")))
        is_used_in_gold = Exists(linked_gold_spans(project).filter(link=OuterRef("link")))
        rows = project.entities.annotate(is_known=Q(shared=True) | is_used | is_used_in_gold).order_by("pk")
        entities = list(rows.values_list(*fields, "is_known", named=True))
        label_of_type = {name: label.pk for name, label in ready_labels(project, {e.type for e in entities}).items()}
        self.digest = text_digest(repr([entities, sorted(label_of_type.items())]))
        self.standing = {each.pk: each for each in entities if not (each.merged_into or each.deleted)}
        self._successors = {each.pk: each.merged_into or each.pk for each in entities}
        self._by_link = {each.link: each.pk for each in entities}
        self._known = {each.pk for each in entities if each.is_known}
        self._by_key: dict[str, dict[int, int | None]] = defaultdict(dict)
        for entity in self.standing.values():
            for name in (entity.name, *entity.aliases) if entity.is_known else ():
                self._by_key[wording_key(name)][entity.pk] = label_of_type.get(entity.type)

    def answer(self, question: Question) -> int | None:
        match question:
            case ("link", link):
                return self._present(self._by_link.get(link, 0))
            case ("known link", link):
                present = self._present(self._by_link.get(link, 0))
                return present if present in self._known else None
            case ("id", entity):
                return self._present(entity)
            case ("name", label, key):
                return self._named(label, key)
        raise ValueError(question)

    def would_answer_the_same(self, lookups: Iterable[Sequence[Any]]) -> bool:
        return all(self.answer(tuple(question)) == answer for question, answer in lookups)

    def _present(self, entity: int) -> int | None:
        successor = self._successors.get(entity)
        return successor if successor in self.standing else None

    def _named(self, label: int, key: str) -> int | None:
        """The only entity with this name or alias. One whose type is another of the project's labels is passed over."""
        fitting = [entity for entity, of_type in self._by_key.get(key, {}).items() if of_type in (None, label)]
        return fitting[0] if len(fitting) == 1 else None


class Lookups:
    """One book's questions. They are stored, so that a change of the list reaches only the books that it affects."""

    def __init__(self, authority: Authority) -> None:
        self._authority = authority
        self.answers: dict[Question, int | None] = {}

    def _ask(self, *question: Any) -> Identity | None:
        entity = self.answers[question] = self._authority.answer(question)
        return Identity(entity) if entity else None

    def linked(self, link: str) -> Identity | None:
        return self._ask("link", link) if link else None

    def linked_by_machine(self, link: str) -> Identity | None:
        return self._ask("known link", link) if link else None

    def named(self, label: int, key: str) -> Identity | None:
        return self._ask("name", label, key)

    def present(self, identity: Identity) -> Identity | None:
        """The identity after merges, or the entity that now has its name. None if its entity was deleted."""
        if identity.entity:
            return self._ask("id", identity.entity)
        if identity.split or identity.is_phrase:
            return identity
        return self.named(identity.label, identity.key) or identity
