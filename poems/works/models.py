"""Works, and people's decisions about which printings belong to them."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from corpus.models import Book


class Work(models.Model):
    """A lasting id for the printings of one poem. It is never deleted, so that an id once exported still resolves."""

    successor = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", help_text="Where its printings went, if it has none left."
    )

    def __str__(self) -> str:
        return f"work {self.pk}"


class RememberedPrinting(models.Model):
    """A poem as it once was. Ids and numbers change when poems are cut anew, so it is found again by its words."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="%(class)ss")
    work = models.ForeignKey(Work, models.PROTECT, related_name="+", help_text="Its work at the time.")
    pages = models.JSONField(help_text="The ids of its pages.")
    text = models.TextField()

    class Meta:
        abstract = True


class LostPrinting(RememberedPrinting):
    """A poem that was removed, or merged into another. If it comes back, it has its work again."""

    def __str__(self) -> str:
        return f"a lost printing of work {self.work_id}"


class DecisionKind(models.TextChoices):
    JOIN = "join"
    SPLIT = "split"


class WorkDecision(models.Model):
    """A person's join or split. Those not undone are applied in order, on top of each comparison of the texts."""

    kind = models.CharField(max_length=10, choices=DecisionKind)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    undone_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class DecidedPrinting(RememberedPrinting):
    """A printing that a person saw when they joined or split works."""

    decision = models.ForeignKey(WorkDecision, models.CASCADE, related_name="printings")
    moved = models.BooleanField(help_text="It was moved to another work. The others stayed in theirs.")
    title = models.TextField(blank=True)
    poem = models.ForeignKey(
        "poems.Poem", models.SET_NULL, null=True, related_name="+", help_text="The poem that has its words now."
    )

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title or self.text.partition("\n")[0]
