"""The authority list as one person may see it.

An annotator sees the shared entities, and their own in their own words. Nothing that they get depends on what anyone
else has made or linked.
"""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace

from django.contrib.auth.models import User
from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, When
from more_itertools import chunked

from annotations.authorities.keys import id_key, words_key
from annotations.authorities.uses import (
    LINKS_AT_ONCE,
    linked_gold_spans,
    linked_spans,
    links_in_drafts,
    tasks_with_drafts,
)
from annotations.models import ANSWERED, BatchSource, Entity, OwnDescription, Project


@dataclass
class EntityInfo:
    id: int
    link: str  # what a span has as its link
    name: str
    aliases: list[str]
    type: str
    note: str
    outside_ids: list[str]
    shared: bool  # every annotator is offered it
    unshared_aliases: list[str]  # only for those who may read answers


@dataclass(frozen=True)
class EntityList:
    project: Project
    user: User
    whole: bool  # with what others have made

    def entities(self, typed: str = "") -> QuerySet[Entity]:
        """With each typed word in a name or alias, or with the typed outside id or link."""
        standing = self.project.entities.standing()
        wanted = _matching(typed)
        linked = Q(link=typed) if typed else Q()
        if self.whole:
            return standing.filter(wanted | linked)
        own = self.own_descriptions().filter(wanted).values("entity")
        return standing.filter(Q(wanted | linked, shared=True) | Q(shared=False, pk__in=own))

    def own_descriptions(self) -> QuerySet[OwnDescription]:
        return OwnDescription.objects.filter(user=self.user, entity__project=self.project, entity__shared=False)

    def by_name(self, entities: QuerySet[Entity]) -> QuerySet[Entity]:
        if self.whole:
            return entities.order_by("name_key", "pk")
        own = OwnDescription.objects.filter(user=self.user, entity=OuterRef("pk")).values("name_key")
        return entities.order_by(Case(When(shared=True, then=F("name_key")), default=Subquery(own)), "pk")

    def infos(self, entities: Iterable[Entity]) -> list[EntityInfo]:
        entities = list(entities)
        own: dict[int, OwnDescription] = {}
        for some in chunked([] if self.whole else [each for each in entities if not each.shared], LINKS_AT_ONCE):
            own |= {row.entity_id: row for row in OwnDescription.objects.filter(user=self.user, entity__in=some)}
        return [
            EntityInfo(
                id=entity.pk,
                link=entity.link,
                shared=entity.shared,
                unshared_aliases=entity.unshared_aliases if self.whole else [],
                **vars(own.get(entity.pk, entity).description),
            )
            for entity in entities
        ]


def _matching(typed: str) -> Q:
    if not typed.strip():
        return Q()
    words = Q(*(("name_keys__contains", word) for word in words_key(typed).split()))
    return words | Q(id_keys__contains=f"\n{id_key(typed)}\n")


def entities_of_links(project: Project, user: User, links: Collection[str], reads_answers: bool) -> dict[str, Entity]:
    """By link, the entity that stands for it now. Those that the user may not see are left out, as unknown ones are."""
    rows = project.entities.filter(link__in=links).select_related("merged_into")
    found = {entity.link: entity.merged_into or entity for entity in rows}
    if reads_answers:
        return found
    own = OwnDescription.objects.filter(user=user, entity__in=found.values())
    held = set(own.values_list("entity", flat=True))
    unseen = {link for link, entity in found.items() if not entity.shared and entity.pk not in held}
    for link in _links_shown(project, user, unseen) if unseen else ():
        show_entity(found[link], user)
        unseen.remove(link)
    return {link: entity for link, entity in found.items() if link not in unseen}


def show_entity(entity: Entity, user: User) -> None:
    """Add an unshared entity to that person's list, without its aliases, which are other people's words."""
    description = replace(entity.description, aliases=[])
    OwnDescription.objects.get_or_create(user=user, entity=entity, defaults=asdict(description))


def _links_shown(project: Project, user: User, links: set[str]) -> set[str]:
    """Those in the user's own answers and drafts, and in the right answers to their practice."""
    practised = project.tasks.filter(annotator=user, batch__source=BatchSource.PRACTICE, state__in=ANSWERED)
    in_practice = linked_gold_spans(project).filter(gold__in=practised.values("draw__gold"), gold__known=True)
    in_answers = linked_spans(project).filter(annotation__task__annotator=user)
    shown = links.intersection(links_in_drafts(tasks_with_drafts(project).filter(annotator=user)))
    for spans in (in_answers, in_practice):
        shown.update(spans.filter(link__in=links).values_list("link", flat=True).distinct())
    return shown
