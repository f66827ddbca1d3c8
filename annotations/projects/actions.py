"""Making and changing projects."""

import secrets
from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from annotations.core.locking import locked
from annotations.labels.templates import TEMPLATES
from annotations.models import HELD, Kind, Label, Project, Role
from annotations.people.members import grant_reading, join_project
from annotations.projects.grants import set_collections
from annotations.queue.draws import change_overlap
from annotations.queue.following import follow_positives
from annotations.queue.openings import release_tasks
from annotations.queue.pool import enrol_new_books
from api_base.refusals import Conflict, Refusal
from corpus.actions import collection_named
from corpus.models import Collection
from corpus.naming import is_taken, lock_name

_PAGES_ENROLLED_AT_ONCE = 20_000  # while a person waits
_FOLLOWS = {Kind.SPAN: Kind.PAGE, Kind.PREFERENCE: Kind.RELEVANCE}
_JUDGING_DEFAULTS: dict[Kind, dict[str, Any]] = {
    Kind.RELEVANCE: {"target": "relevant", "overlap_share": 1},
    Kind.PREFERENCE: {"overlap_share": 1},
}


def create_project(
    creator: User, collections: Iterable[Collection] = (), template: str = "genres", **settings: Any
) -> Project:
    settings.setdefault("seed", secrets.randbits(31))
    kind, labels = TEMPLATES[template]
    collections = _collections_of_new(kind, settings.get("source_project"), list(collections))
    if kind in _JUDGING_DEFAULTS:
        settings = _JUDGING_DEFAULTS[kind] | settings
    with transaction.atomic():
        _reserve_name(settings["name"])
        project = Project.objects.create(kind=kind, **settings)
        project.collections.set(collections)
        Label.objects.bulk_create(Label(project=project, **spec._asdict()) for spec in labels)
        join_project(project, creator, Role.ADMIN)
        if project.is_judging and project.source_project:  # the same people go on to compare what they graded
            for member in project.source_project.memberships.filter(active=True, user__is_active=True):
                join_project(project, member.user, Role(member.role))
    enrol_new_books(project, _PAGES_ENROLLED_AT_ONCE)
    follow_positives(project)
    project.refresh_from_db()
    return project


def _collections_of_new(kind: Kind, source: Project | None, collections: list[Collection]) -> list[Collection]:
    if source or kind == Kind.PREFERENCE:
        if not source or source.kind != _FOLLOWS.get(kind) or collections:
            raise Refusal(
                "In place of collections, a span project can take a page project's positives, "
                "and a preference project must take a relevance project's."
            )
        return list(source.collections.all())
    if kind == Kind.RELEVANCE and len(collections) != 1:
        raise Refusal("A relevance project judges the search of one collection. Choose exactly one.")
    return collections


def update_project(project: Project, collections: list[Collection] | None = None, **settings: Any) -> None:
    with locked(project) as project:
        if settings.get("name", project.name) != project.name:
            _reserve_name(settings["name"], project.pk)
        if "overlap_share" in settings:
            change_overlap(project, settings["overlap_share"])
        if settings.get("batches_only"):
            release_tasks(project.tasks.filter(state__in=HELD, batch=None))
        if settings:
            Project.objects.filter(pk=project.pk).update(**settings)
        if collections is not None:
            set_collections(project, collections)
    enrol_new_books(project, _PAGES_ENROLLED_AT_ONCE)


def texts_collection(project: Project) -> Collection:
    """Where the texts that come with imported annotations are kept. Made when first needed."""
    with locked(project) as project:
        if not project.texts:
            name = f"{project.name[:90]}: texts"
            taken = is_taken(Collection.objects.all(), name)
            project.texts = collection_named(f"{name} {secrets.token_hex(3)}" if taken else name)
            project.save(update_fields=["texts"])
            project.collections.add(project.texts)
            grant_reading(project)
        return project.texts


def _reserve_name(name: str, project_id: int | None = None) -> None:
    """Until the transaction ends."""
    lock_name(Project, name)
    if is_taken(Project.objects.all(), name, but=project_id):
        raise Conflict("Another project has that name.")
