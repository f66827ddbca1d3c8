from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotations.authorities.models import LONGEST_LINK
from annotations.batches.models import Batch
from annotations.projects.models import Label, Project
from annotations.queue.models import WORK, Draw, Opening
from formats.mentions import LONGEST_NAME


class TaskState(models.TextChoices):
    PRELOADED = "preloaded"  # in a browser but not yet on screen, so it can be taken back
    OPEN = "open"
    LABELLED = "labelled"
    SKIPPED = "skipped"
    RELEASED = "released"


HELD = (TaskState.OPEN, TaskState.PRELOADED)
ANSWERED = (TaskState.LABELLED, TaskState.SKIPPED)
LABELLED_WORK = Q(state=TaskState.LABELLED, trial=WORK)  # the tasks whose answers are data


class Feedback(models.Model):
    """Someone has learned what others think of a page, so what they say of it later is not independent."""

    draw = models.ForeignKey(Draw, models.CASCADE, related_name="feedback")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    comment = models.TextField(blank=True, help_text="If the page was sent back to them.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"feedback on draw {self.draw_id}"


class Task(models.Model):
    """One item given to one annotator."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="tasks", db_index=False)
    draw = models.ForeignKey(Draw, models.PROTECT, related_name="tasks", db_index=False)
    annotator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=TaskState)
    position = models.BigIntegerField(help_text="Orders the pages that one annotator holds.")
    lease_until = models.DateTimeField()
    surplus = models.BooleanField(default=False, help_text="Answered after its page had gone to another.")
    latest = models.OneToOneField("Annotation", models.PROTECT, null=True, related_name="+")
    draft = models.JSONField(default=None, null=True, help_text="Spans marked since the latest answer.")
    # The rest of the draft. A task has a draft exactly when `draft` is not null, even if it is only a comment.
    draft_comment = models.TextField(null=True, default=None, help_text="Null for the latest answer's.")  # noqa: DJ001
    draft_rejected = models.JSONField(default=list, help_text="The suggestions that were turned down or resized.")
    draft_version = models.PositiveIntegerField(default=0, help_text="Tells a browser which reply is the newer.")
    draft_change_ids = models.JSONField(default=list, help_text="Of the last few, so that a retry is applied once.")
    suggestions_served = models.JSONField(
        default=list, help_text="Each one's start, end, label, source and any suggester."
    )
    draft_text_version = models.PositiveIntegerField(default=0, help_text="Of the draft and the suggestions served.")
    served_text_version = models.PositiveIntegerField(default=0, help_text="That its annotator was last sent.")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="tasks", db_index=False)
    trial = models.PositiveIntegerField(default=WORK)
    sent_back = models.ForeignKey(Feedback, models.PROTECT, null=True, related_name="+", db_index=False)

    had_feedback: bool  # not stored: `fast_queries.task_to_answer` works it out

    class Meta:
        constraints = [models.UniqueConstraint(fields=["draw", "annotator", "trial"], name="one_task_per_trial")]
        indexes = [
            models.Index(fields=["project", "state", "annotator"]),
            models.Index(fields=["batch", "annotator", "state"], condition=Q(batch__isnull=False), name="batch_tasks"),
            models.Index(fields=["project", "annotator"], condition=Q(sent_back__isnull=False), name="sent_back"),
            models.Index(fields=["project", "annotator"], condition=Q(draft__isnull=False), name="drafts"),
        ]

    def __str__(self) -> str:
        return f"task {self.pk}"

    @property
    def is_practice(self) -> bool:
        return self.trial != WORK and self.batch is not None and self.batch.is_practice


def is_new_to(user: int) -> Q:
    """Filters openings or tasks: the user does not hold the item, has not answered it, and has not been assigned it."""
    tasks = Task.objects.filter(draw=OuterRef("draw"), annotator=user).exclude(state=TaskState.RELEASED)
    openings = Opening.objects.filter(draw=OuterRef("draw"), assignee=user)
    return Q(~Exists(tasks), ~Exists(openings))


class Status(models.TextChoices):
    LABELLED = "labelled"
    SKIPPED = "skipped"
    UNDONE = "undone"


class Annotation(models.Model):
    """One revision of an answer. Rows are only ever added."""

    client_id = models.UUIDField(unique=True)
    task = models.ForeignKey(Task, models.PROTECT, related_name="annotations", db_index=False)
    revision = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status)
    label = models.ForeignKey(Label, models.PROTECT, null=True, related_name="annotations")
    value = models.JSONField(null=True, help_text="For a kind of task whose answer is neither a label nor spans.")
    comment = models.TextField(blank=True)
    active_ms = models.PositiveIntegerField()
    guidelines = models.PositiveIntegerField(null=True, help_text="The version in force when it was saved.")
    text_version = models.PositiveIntegerField(default=0, help_text="Of the page's text that it was made on.")
    restores = models.PositiveIntegerField(null=True, help_text="For an undo: the revision that first said this.")
    after_feedback = models.BooleanField(default=False)
    suggestions_shown = models.BooleanField(default=False, help_text="For this revision or an earlier one.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "revision"], name="one_annotation_per_revision"),
            models.CheckConstraint(
                condition=Q(status=Status.LABELLED) | Q(label=None), name="a_label_only_if_labelled"
            ),
        ]

    def __str__(self) -> str:
        return f"revision {self.revision} of task {self.task_id}"


class Span(models.Model):
    """Code-point offsets into its answer's version of the text. Those of a skipped or undone answer do not count."""

    annotation = models.ForeignKey(Annotation, models.PROTECT, related_name="spans")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    label = models.ForeignKey(Label, models.PROTECT, related_name="spans")
    note = models.TextField(blank=True)
    unsure = models.BooleanField(default=False)
    text_changed = models.BooleanField(default=False, help_text="It was saved while still marked for a look.")
    name = models.CharField(max_length=LONGEST_NAME, blank=True, db_index=True, help_text="Its words, if they are one.")
    link = models.CharField(max_length=LONGEST_LINK, blank=True, default="", help_text="That of one of the entities.")
    attributes = models.JSONField(default=dict, help_text="By name.")
    relations = models.JSONField(default=list, help_text="Each with its label, and the place of the span it goes to.")

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(start__lt=models.F("end")), name="a_span_is_not_empty")]
        indexes = [models.Index(fields=["link"], condition=~Q(link=""), name="linked_spans")]

    def __str__(self) -> str:
        return f"span {self.start} to {self.end}"


class SuggestionSource(models.TextChoices):
    NAMES = "names"  # labelled on other pages
    MODEL = "model"
    READY = "ready"  # a suggester that is a Hugging Face tagger
    SUGGESTER = "suggester"  # any other


class SuggestionTally(models.Model):
    """How many of one source's suggestions were shown and kept, when the task was last saved."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="suggestion_tallies", db_index=False)
    source = models.CharField(max_length=10, choices=SuggestionSource)
    suggester = models.PositiveBigIntegerField(default=0, help_text="Its id, or 0 for a built-in source.")
    shown = models.PositiveIntegerField()
    kept = models.PositiveIntegerField(help_text="With the same ends and label.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "source", "suggester"], name="one_tally_per_suggester")]

    def __str__(self) -> str:
        return f"{self.kept} of {self.shown} from {self.source}"
