from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotations.projects.models import Project


class BatchSource(models.TextChoices):
    MIX = "mix"
    FILTER = "filter"
    LIST = "list"
    PRACTICE = "practice"  # the project's known answers


class BatchState(models.TextChoices):
    RUNNING = "running"
    PAUSED = "paused"
    CLOSED = "closed"


class Batch(models.Model):
    """Work assigned to chosen people. Its openings are the work that is left."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    name = models.CharField(max_length=120)
    source = models.CharField(max_length=10, choices=BatchSource)
    state = models.CharField(max_length=10, choices=BatchState, default=BatchState.RUNNING)
    due = models.DateField(null=True)
    pages = models.PositiveIntegerField()
    overlapped = models.PositiveIntegerField(help_text="Pages that go to more than one person.")
    answers = models.PositiveIntegerField(default=0, help_text="That its plan has, known answers aside.")
    practice_pages: "models.ManyToManyField[Any, Any]" = models.ManyToManyField("Draw", related_name="+")
    pass_mark = models.FloatField(null=True, help_text="Of practice that must be passed before other work.")
    for_newcomers = models.BooleanField(default=False, help_text="Annotators who join later get this practice too.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_batch_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_practice(self) -> bool:
        return self.source == BatchSource.PRACTICE


class Participant(models.Model):
    """A person's part in a batch."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="participants", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    trial = models.PositiveIntegerField(help_text="Of the known-answer pages that they get here. New for each attempt.")
    attempts = models.PositiveIntegerField(default=1)
    score = models.FloatField(null=True, help_text="Of the practice, once this attempt is finished.")
    admitted = models.BooleanField(default=False, help_text="They passed, or an admin let them in.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "user"], name="one_participant_per_person")]

    def __str__(self) -> str:
        return f"user {self.user_id} in batch {self.batch_id}"

    @property
    def is_practising(self) -> bool:
        """A practice lasts until they have both finished an attempt and been admitted."""
        is_over = self.admitted and self.score is not None
        return self.batch.is_practice and self.batch.state != BatchState.CLOSED and not is_over
