"""Making and changing projects."""

import secrets
from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from annotations.core.locking import locked
from annotations.core.part_sources import ChosenPart
from annotations.core.task_kind import kinds_by_template
from annotations.models import HELD, Label, Project, Role
from annotations.people.members import grant_reading, join_project
from annotations.projects.grants import set_collections
from annotations.queue.draws import change_overlap
from annotations.queue.following import follow_positives
from annotations.queue.openings import release_tasks
from annotations.queue.parts import store_parts
from annotations.queue.pool import enrol_new_books
from annotations.span_details.actions import refuse_unless_details_are_possible
from api_base.refusals import Conflict
from corpus.actions import collection_named
from corpus.models import Collection
from corpus.naming import is_taken, lock_name

_PAGES_ENROLLED_AT_ONCE = 20_000  # within the request; a worker adds the rest


def create_project(
    creator: User,
    collections: Iterable[Collection] = (),
    template: str = "",
    part: ChosenPart | None = None,
    **settings: Any,
) -> Project:
    """Make a project from a template, which also gives its kind. The default is the first template."""
    kinds = kinds_by_template()
    template = template or next(iter(kinds))
    kind = kinds[template]
    start = kind.templates[template]
    settings = {"seed": secrets.randbits(31), **start.settings, **settings}
    collections = kind.items.collections_for(list(collections), settings.get("source_project"))
    labels = start.labels
    if part and part.dims:  # the dimming would give away which lines are verse
        labels = [spec for spec in labels if not spec.region]
    with transaction.atomic():
        _reserve_name(settings["name"])
        project = Project.objects.create(kind=kind.name, part=part.stored if part else {}, **settings)
        if project.links_spans:
            refuse_unless_details_are_possible(project)
        project.collections.set(collections)
        Label.objects.bulk_create(Label(project=project, **spec._asdict()) for spec in labels)
        if part:
            store_parts(project, part.pages)
        join_project(project, creator, Role.ADMIN)
        kind.items.set_up(project)
    enrol_new_books(project, _PAGES_ENROLLED_AT_ONCE)
    follow_positives(project)
    project.refresh_from_db()
    return project


def update_project(project: Project, collections: list[Collection] | None = None, **settings: Any) -> None:
    with locked(project) as project:
        if settings.get("name", project.name) != project.name:
            _reserve_name(settings["name"], project.pk)
        if settings.get("links_spans"):
            refuse_unless_details_are_possible(project)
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
    """Return the collection for the texts that come with imported annotations, making it if need be."""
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
    """Refuse a name that is taken, and keep others from taking it until the transaction ends."""
    lock_name(Project, name)
    if is_taken(Project.objects.all(), name, but=project_id):
        raise Conflict("Another project has that name.")
