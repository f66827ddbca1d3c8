from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotations.batches.models import Batch
from annotations.candidates.models import Candidate
from annotations.projects.models import Project
from corpus.models import Book, Page

RANDOM = "random"
# A task's `trial` is this for real work. Practice and checks on known answers have other numbers, and are never data.
WORK = 0
SET_ASIDE = 2**31 - 1  # the trial of work that an admin has set aside, which is no data either


class Item(models.Model):
    """What a person is asked about: a page or, in a judging project, a candidate on it. `item` is the id of either."""

    page = models.ForeignKey(Page, models.PROTECT, related_name="+", db_index=False)
    candidate = models.ForeignKey(Candidate, models.PROTECT, null=True, related_name="+")
    item = models.GeneratedField(
        expression=Coalesce("candidate", "page", output_field=models.BigIntegerField()),
        output_field=models.BigIntegerField(),
        db_persist=True,
    )

    class Meta:
        abstract = True


class PoolPage(Item):
    """A page that the project may draw, with its fixed place in the project's random order."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="pool", db_index=False)
    rank = models.BigIntegerField()
    drawn = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "item"], name="one_rank_per_item")]
        indexes = [
            models.Index(fields=["project", "rank"], condition=Q(drawn=False), name="random_walk"),
            models.Index(fields=["page", "project"]),
        ]

    def __str__(self) -> str:
        return f"page {self.page_id} in project {self.project_id}"


class PagePart(models.Model):
    """What a project on part of its collections asks about on one page. It is fixed once the page is handed out."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="page_parts", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    text_version = models.PositiveIntegerField()
    ranges = models.JSONField(null=True, help_text="Starts and ends of runs of whole lines. Null for the whole page.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "page"], name="one_part_per_page")]

    def __str__(self) -> str:
        return f"part of page {self.page_id} in project {self.project_id}"


class DrawState(models.TextChoices):
    QUEUED = "queued"
    SERVED = "served"
    WITHDRAWN = "withdrawn"  # before anyone saw it, because the model or the mix changed


# The second condition follows from the first. Stating it lets the database use the partial index `one_draw_per_item`.
SERVED = Q(state=DrawState.SERVED) & ~Q(state=DrawState.WITHDRAWN)


class Draw(Item):
    """The record of why an item was chosen."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="draws", db_index=False)
    book = models.ForeignKey(Book, models.PROTECT, related_name="+")
    rank = models.BigIntegerField()
    state = models.CharField(max_length=10, choices=DrawState, default=DrawState.QUEUED)
    wanted = models.PositiveSmallIntegerField(help_text="How many annotators are to see it.")
    strategy = models.CharField(max_length=20)
    fallback = models.CharField(max_length=200, blank=True, help_text="Why it stands in for another strategy.")
    query = models.TextField(blank=True)
    model_version = models.PositiveIntegerField(null=True)
    score = models.FloatField(null=True)
    probability = models.FloatField(null=True)
    in_batch = models.BooleanField(default=False, help_text="A batch has set its annotators, not the project.")
    gold = models.OneToOneField("Gold", models.PROTECT, null=True, related_name="+", help_text="The latest.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "item"], condition=~Q(state=DrawState.WITHDRAWN), name="one_draw_per_item"
            )
        ]
        indexes = [models.Index(fields=["project", "state", "id"]), models.Index(fields=["page", "project"])]

    def __str__(self) -> str:
        return f"page {self.page_id} by {self.strategy}"


class Opening(models.Model):
    """A place for one more annotator on an item. Those with no batch are the open queue, in order of id."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="openings", db_index=False)
    draw = models.ForeignKey(Draw, models.PROTECT, null=True, related_name="openings")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="openings", db_index=False)
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False)
    slot = models.PositiveIntegerField(null=True, help_text="Shared by the openings of a page that is yet to be drawn.")
    trial = models.PositiveIntegerField(default=WORK)

    class Meta:
        indexes = [
            models.Index(fields=["project", "id"], condition=Q(batch=None), name="open_queue"),
            models.Index(fields=["batch", "assignee", "id"], condition=Q(batch__isnull=False), name="assigned_pages"),
            models.Index(fields=["batch", "slot"], condition=Q(slot__isnull=False), name="undrawn_slots"),
        ]

    def __str__(self) -> str:
        return f"opening for draw {self.draw_id}"
