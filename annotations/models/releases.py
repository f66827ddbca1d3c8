from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from annotations.models.projects import Project
from jobs.models import Job


class Release(models.Model):
    """Once it has a file, nothing in it changes."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="releases")
    name = models.CharField(max_length=80)
    options = models.JSONField()
    moment = models.JSONField(help_text="The last annotation, gold answer and guidelines that it may hold.")
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    file = models.CharField(max_length=255, blank=True, help_text="The ZIP's name in storage.")
    sha256 = models.CharField(max_length=64, blank=True)
    size = models.PositiveBigIntegerField(default=0)
    manifest = models.JSONField(default=dict, help_text="As in the ZIP.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("project", Lower("name"), name="one_release_per_name")]

    def __str__(self) -> str:
        return self.name


class BookSplit(models.Model):
    """Set by the first release that has the book. By identifier, so that its copies stay together."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="splits", db_index=False)
    book = models.CharField(max_length=255)
    split = models.CharField(max_length=5)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "book"], name="one_split_per_book")]

    def __str__(self) -> str:
        return f"{self.book} in {self.split}"
