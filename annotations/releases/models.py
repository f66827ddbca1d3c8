from django.db import models
from django.utils import timezone

from annotations.projects.models import Project
from jobs.models import Job


class BaseRelease(models.Model):
    """A release is finished once it has a checksum, and then never changes. Withdrawing it keeps name and checksum."""

    name = models.CharField(max_length=80)
    options = models.JSONField()
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    file = models.CharField(max_length=255, blank=True, help_text="The ZIP's name in storage.")
    sha256 = models.CharField(max_length=64, blank=True)
    size = models.PositiveBigIntegerField(default=0)
    manifest = models.JSONField(default=dict, help_text="As in the ZIP.")
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Release(BaseRelease):
    """A release of a project's answers."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="releases")
    moment = models.JSONField(help_text="What fixes the project as it was when this was asked for.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_per_name")]


class BookSplit(models.Model):
    """A book's split, which never changes and serves training, estimates and releases alike.

    The book is named by its identifier, so that its copies share a split.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="splits", db_index=False)
    book = models.CharField(max_length=255)
    split = models.CharField(max_length=5)
    random_only = models.BooleanField(default=False, help_text="Held out unseen, so no other strategy draws from it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "book"], name="one_split_per_book")]

    def __str__(self) -> str:
        return f"{self.book} in {self.split}"
