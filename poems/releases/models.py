from django.db import models

from annotations.releases.models import BaseRelease
from corpus.models import Collection


class PoetryRelease(BaseRelease):
    """The chosen poems of a collection, as they were when a worker began to write them."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="poetry_releases", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "name"], name="one_poetry_release_per_name")]
