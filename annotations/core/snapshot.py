"""A project's answers as they stood at one moment, however long it takes to read them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery, Sum
from django.utils import timezone
from more_itertools import chunked

from annotations.core.items import asks_about_pages
from annotations.models import (
    WORK,
    Annotation,
    Attribute,
    DrawState,
    Entity,
    Label,
    Project,
    RelationLabel,
    Status,
    imported_names,
)
from corpus.text_versions.pinning import PinnedVersions
from formats.annotated import documents

_LINKS_AT_ONCE = 500


@dataclass(frozen=True)
class Snapshot:
    project: Project
    last_annotation: int  # annotations and gold answers only grow, so two ids fix the moment
    last_gold: int
    labels: dict[int, Label]
    pseudonyms: bool = False
    taken_at: datetime = field(default_factory=timezone.now)
    unfinished_draws: frozenset[int] | None = None  # those that still awaited an answer; None means as of now
    moment: Mapping[str, Any] = field(default_factory=dict)  # what a release recorded; empty for the present
    text_versions: PinnedVersions = field(default_factory=PinnedVersions, compare=False)

    @classmethod
    def of(cls, project: Project, pseudonyms: bool = False) -> "Snapshot":
        # Gold first, then answers, then labels, so that everything that one of them refers to is included.
        last_gold = project.draws.aggregate(last=Max("gold", default=0))["last"]
        last_annotation = project.tasks.aggregate(last=Max("latest", default=0))["last"]
        return cls(project, last_annotation, last_gold, project.labels.in_bulk(), pseudonyms)

    @cached_property
    def label_ids(self) -> dict[str, int]:
        return {label.name: label.pk for label in self.labels.values()}

    @cached_property
    def region_ids(self) -> set[int]:
        return {label.pk for label in self.labels.values() if label.region}

    @cached_property
    def attributes(self) -> list[Attribute]:
        return list(self.project.attributes.all())

    @cached_property
    def relation_labels(self) -> list[RelationLabel]:
        return list(self.project.relation_labels.all())

    @cached_property
    def has_details(self) -> bool:
        """Whether any span could have a link, an attribute or a relation."""
        return bool(self.attributes or self.relation_labels or self.project.entities.standing().exists())

    def entities(self, links: Iterable[str]) -> dict[str, documents.Entity]:
        """What the authority list says of those links."""
        return {
            entity.link: self.described(entity)
            for some in chunked(links, _LINKS_AT_ONCE)
            for entity in self.project.entities.filter(link__in=some)
        }

    def described(self, entity: Entity) -> documents.Entity:
        """With pseudonyms its note is left out, as all notes are."""
        note = "" if self.pseudonyms else entity.note
        aliases = (*entity.aliases, *entity.unshared_aliases)
        return documents.Entity(entity.name, entity.type, aliases, tuple(entity.outside_ids), note)

    @cached_property
    def held_out(self) -> set[int]:
        return self.project.held_out_ids if asks_about_pages(self.project) else set()

    @cached_property
    def _imported_names(self) -> dict[str, str]:
        return imported_names(self.project.memberships.select_related("user"))

    @cached_property
    def _pseudonyms(self) -> dict[str, str]:
        return dict(self.project.memberships.values_list("user__username", "pseudonym"))

    def author_name(self, username: str) -> str:
        if self.pseudonyms:
            return self._pseudonyms.get(username, "site-admin")
        return self._imported_names.get(username, username)

    def text_name(self, collection: str, name: str) -> str:
        """What a book or a page is called. A release under pseudonyms renames those that are called after people."""
        return name

    def format_time(self, time: datetime) -> str:
        """With pseudonyms only the day is given, since working hours could identify people."""
        return time.date().isoformat() if self.pseudonyms else time.isoformat(timespec="milliseconds")

    def answers(self, **among: bool) -> QuerySet[Annotation]:
        """The last revision of each task, leaving out undone answers, practice and checks."""
        then = Annotation.objects.filter(pk__lte=self.last_annotation, **among)
        revised = Exists(then.filter(task=OuterRef("task"), revision__gt=OuterRef("revision")))
        return then.filter(~revised, task__project=self.project, task__trial=WORK).exclude(status=Status.UNDONE)

    def blind_answers(self) -> QuerySet[Annotation]:
        """Each answer as it was before its author had any feedback on the item."""
        return self.answers(after_feedback=False)

    def active_ms(self) -> Subquery:
        """An annotation for the rows of `answers`: the time spent on that revision and all earlier ones."""
        revisions = Annotation.objects.filter(task=OuterRef("task"), revision__lte=OuterRef("revision"))
        return Subquery(revisions.values("task").annotate(total=Sum("active_ms")).values("total"))

    @cached_property
    def random_sample_end(self) -> int:
        """The rank at which the random sample ends: that of the first page in the random order with no answer."""
        if not asks_about_pages(self.project):  # pooled results are not a random sample
            return 0
        answered = Exists(self.answers().filter(task__draw=OuterRef("pk")))
        pooled = Exists(self.project.pool.filter(item=OuterRef("item")))
        waiting = self.project.draws.filter(~answered, pooled).exclude(state=DrawState.WITHDRAWN)
        undrawn = self.project.pool.filter(drawn=False)
        firsts = [pages.order_by("rank").values_list("rank", flat=True).first() for pages in (undrawn, waiting)]
        return min((rank for rank in firsts if rank is not None), default=2**63 - 1)
