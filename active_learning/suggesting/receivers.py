"""Keeping suggesters in step with their project."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from active_learning.suggesting.labels import map_by_name
from active_learning.suggesting.sources import source_of
from active_learning.suggesting.sources.classifier import Classifier, map_verdicts
from annotations.core import signals
from annotations.models import Label, Project


@receiver(post_save, sender=Label)
def map_a_new_label(instance: Label, raw: bool, **_: Any) -> None:
    if not raw:
        map_by_name(instance.project_id)


@receiver(signals.positives_changed)
def map_the_classifiers_verdicts(project: Project, **_: Any) -> None:
    for suggester in project.suggesters.filter(source=Classifier.name):
        map_verdicts(suggester)


@receiver(signals.parts_changed)
def forget_predictions_for_former_parts(project: Project, page_ids: list[int], **_: Any) -> None:
    for suggester in project.suggesters.all():
        if source_of(suggester).reads_pages:
            suggester.predictions.filter(page__in=page_ids).delete()
