from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone


class Queue(models.TextChoices):
    """Each has its own worker, so that neither training nor an import holds up the choice of pages."""

    SAMPLING = "sampling"
    TRAINING = "training"
    IMPORTS = "imports"
    SUGGESTING = "suggesting"


# Its jobs mostly wait for other people's servers, so they run side by side, in threads that polling starts.
SIDE_BY_SIDE = Queue.SUGGESTING
# This queue's worker runs them if they have none of their own, as on a site that was set up with three workers.
STAND_IN = Queue.IMPORTS


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Job(models.Model):
    kind = models.CharField(max_length=40)
    queue = models.CharField(max_length=20, choices=Queue)
    subject = models.CharField(max_length=60, help_text="Such as project:3. A kind runs once at a time on it.")
    arguments = models.JSONField(default=dict)
    routine = models.BooleanField(default=False, help_text="Asking again while it waits adds no second job.")
    for_command = models.BooleanField(default=False, help_text="Run by a command, so no worker takes it over.")
    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED)
    cancel_requested = models.BooleanField(default=False)
    attempts = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)
    result = models.JSONField(default=dict)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "queue"]), models.Index(fields=["subject", "kind", "state"])]
        constraints = [
            models.UniqueConstraint(
                fields=["subject", "kind"],
                condition=Q(state=JobState.QUEUED, routine=True, attempts=0),
                name="one_waiting_routine_job",
            ),
            models.UniqueConstraint(
                fields=["subject", "kind"], condition=Q(state=JobState.RUNNING), name="one_running_job"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} of {self.subject}"


class Worker(models.Model):
    """A worker's last sign of life on one of its queues."""

    name = models.CharField(max_length=200)
    queue = models.CharField(max_length=20, choices=Queue)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_row_per_worker_and_queue")]

    def __str__(self) -> str:
        return self.name
