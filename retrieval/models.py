from django.db import models
from django.utils import timezone

from annotations.models import Project
from corpus.models import Collection


class Unit(models.TextChoices):
    POEMS = "poems"
    PAGES = "pages"


class StoredIndex(models.Model):
    """The segments that now make up an index. Their files never change, so a search sees one state or the next."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="indexes", db_index=False)
    unit = models.CharField(max_length=5, choices=Unit)
    format_version = models.PositiveSmallIntegerField(default=0, help_text="0 until it is first made.")
    segments = models.JSONField(default=list, help_text="Their folders, the oldest first.")
    documents = models.PositiveIntegerField(default=0)
    encoder = models.CharField(max_length=500, blank=True, help_text="That made its vectors.")
    encoded = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "unit"], name="one_index_per_unit")]

    def __str__(self) -> str:
        return f"{self.unit} of collection {self.collection_id}"

    @property
    def folder(self) -> str:
        return f"search/{self.collection_id}/{self.unit}"

    @property
    def job_subject(self) -> str:
        return f"index:{self.pk}"


class InstalledEncoder(models.Model):
    """A sentence model whose files are in storage, so that the web process never downloads one."""

    name = models.CharField(max_length=500, unique=True)
    folder = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class Aid(models.Model):
    """A lexicon or a tagged set that someone brought, as the rankers use it."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="aids")
    kind = models.CharField(max_length=20, help_text="The need that it meets.")
    name = models.CharField(max_length=1000, help_text="Of the file that it came from.")
    table = models.CharField(max_length=100, help_text="Its name in storage.")
    summary = models.TextField()
    mixture = models.JSONField(default=dict, help_text="The learned combination's weights.")
    source = models.ForeignKey(
        Collection, models.SET_NULL, null=True, related_name="+", help_text="That it expands from."
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def in_use(cls, collection_id: int) -> dict[str, "Aid"]:
        """By kind, the newest. The others are kept so that undoing an import brings back the one before."""
        return {aid.kind: aid for aid in cls.objects.filter(collection=collection_id).order_by("pk")}


class RemovedQuery(models.Model):
    """Its id may be in files that were exported, so no other query is given it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="removed_queries")
    key = models.CharField(max_length=40)
    text = models.CharField(max_length=500)

    def __str__(self) -> str:
        return self.text
