from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from jobs.models import Job


class OperationState(models.TextChoices):
    DONE = "done"
    UNDOING = "undoing"
    UNDONE = "undone"


class Operation(models.Model):
    """An import, a merge or a bulk decision. Its steps say what it changed, so that it can be undone."""

    subject = models.CharField(max_length=60, db_index=True, help_text="As a job's, such as project:3.")
    kind = models.CharField(max_length=40)
    summary = models.TextField()
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="operation", help_text="That did it.")
    done_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    done_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=OperationState, default=OperationState.DONE)
    undone_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)
    undo_job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", help_text="Of a long undo.")
    taken_back = models.JSONField(default=dict, help_text="Counts by noun, such as answer.")

    def __str__(self) -> str:
        return self.summary

    def add_step(self, kind: str, **details: Any) -> None:
        """Call it in the transaction that makes the change."""
        self.steps.create(kind=kind, details=details)

    def summarise(self, summary: str) -> None:
        self.summary = summary
        self.save(update_fields=["summary"])


class Step(models.Model):
    """What one transaction changed. It is deleted once all of that is taken back."""

    operation = models.ForeignKey(Operation, models.CASCADE, related_name="steps")
    kind = models.CharField(max_length=40)
    details = models.JSONField(help_text="The arguments of its kind's undo function.")
    kept = models.JSONField(null=True, help_text="Counts by noun of what the last undo left, for the work done since.")

    def __str__(self) -> str:
        return f"{self.kind} in operation {self.operation_id}"
