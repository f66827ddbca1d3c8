"""Keeping releases from going with their collection."""

from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from api_base.refusals import Conflict
from corpus.models import Collection


@receiver(pre_delete, sender=Collection)
def protect_the_releases(instance: Collection, **_: Any) -> None:
    if release := instance.poetry_releases.exclude(file="").first():
        raise Conflict(f"Others may cite the release {release} of the poems of “{instance}”. Withdraw it first.")
