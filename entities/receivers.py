"""Asking for the index to be updated when something that it is made from changes. The job finds out what did."""

from typing import Any

from django.db.models import F, Q
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from annotations.core.kind_parts import Learner
from annotations.core.signals import answer_saved, entities_changed, links_changed, parts_changed
from annotations.core.task_kind import kind_of
from annotations.imports.machine_answers import MACHINE_IMPORT
from annotations.models import Entity, Label, Project, RelationLabel
from corpus.models import Book
from corpus.signals import book_described, text_changed
from entities.carrying import carry_mentions
from entities.indexing.job_kinds import update_soon
from entities.models import IndexedBook, NameIndex
from operations.models import Operation
from poems.signals import poems_assembled, works_regrouped

text_changed.connect(carry_mentions)


@receiver(answer_saved)
def follow_answers(project: Project, **_: Any) -> None:
    if kind_of(project).learner == Learner.TAGGER:
        update_soon(project)


@receiver(post_save, sender=Operation)
def follow_machine_answers(instance: Operation, **_: Any) -> None:
    """An import's operation is saved when it starts, and as it is undone."""
    if instance.kind == MACHINE_IMPORT:
        for project in Project.objects.filter(pk=instance.subject.removeprefix("project:")):
            follow_answers(project)


@receiver(links_changed)
def follow_links(project: Project, **_: Any) -> None:
    NameIndex.objects.filter(project=project).update(link_changes=F("link_changes") + 1)
    update_soon(project)


@receiver(entities_changed)
@receiver(parts_changed)
def follow_the_project(project: Project, **_: Any) -> None:
    _update_projects_with(Q(project=project))


@receiver(post_save, sender=Entity)
@receiver(post_save, sender=Label)
@receiver(post_save, sender=RelationLabel)
def follow_definitions(instance: Entity | Label | RelationLabel, **_: Any) -> None:
    _update_projects_with(Q(project=instance.project_id))


@receiver(text_changed)
@receiver(book_described)
@receiver(poems_assembled)
def follow_a_book(book_id: int, **_: Any) -> None:
    _update_projects_with(Q(book=book_id))


@receiver(post_delete, sender=Book)
def forget_a_book(**_: Any) -> None:
    _update_projects_with(Q(book=None))


@receiver(works_regrouped)
def follow_works(**_: Any) -> None:
    _update_projects_with(Q())


def _update_projects_with(books: Q) -> None:
    for project in Project.objects.filter(pk__in=IndexedBook.objects.filter(books).values("project")):
        update_soon(project)
