from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotations.authorities.models import LONGEST_LINK
from annotations.projects.models import Label
from annotations.queue.models import Draw
from formats.mentions import LONGEST_NAME
from measures.disputes import DisputeKind


class GoldMethod(models.TextChoices):
    ADJUDICATED = "adjudicated"
    MAJORITY = "majority"
    ONE_PERSON = "one-person"  # one person's answers were taken in bulk


class Gold(models.Model):
    """The answer that an adjudicator decided on. A new decision adds a row, and changes none."""

    draw = models.ForeignKey(Draw, models.PROTECT, related_name="golds")
    label = models.ForeignKey(Label, models.PROTECT, null=True, related_name="golds")
    value = models.JSONField(null=True, help_text="For a kind of task whose answer is neither a label nor spans.")
    text_version = models.PositiveIntegerField(default=0, help_text="Of the page's text that it was decided on.")
    method = models.CharField(max_length=12, choices=GoldMethod)
    basis = models.JSONField(help_text="The ids of the annotations that it was decided on.")
    known = models.BooleanField(default=False, help_text="It may be used for practice, and to check people's work.")
    comment = models.TextField(blank=True, help_text="Shown with the answer in practice.")
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    set_aside = models.BooleanField(default=False, help_text="With the rest of its adjudicator's work, so it is stale.")
    request_digest = models.CharField(max_length=64, blank=True, help_text="So that a retry saves once.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"gold {self.pk} of draw {self.draw_id}"


class GoldSpan(models.Model):
    gold = models.ForeignKey(Gold, models.PROTECT, related_name="spans")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    label = models.ForeignKey(Label, models.PROTECT, related_name="gold_spans")
    note = models.TextField(blank=True)
    unsure = models.BooleanField(default=False)
    text_changed = models.BooleanField(default=False, help_text="It was saved while still marked for a look.")
    name = models.CharField(max_length=LONGEST_NAME, blank=True, db_index=True, help_text="Its words, if they are one.")
    link = models.CharField(max_length=LONGEST_LINK, blank=True, default="", help_text="That of one of the entities.")
    attributes = models.JSONField(default=dict, help_text="By name.")
    relations = models.JSONField(default=list, help_text="Each with its label, and the place of the span it goes to.")

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(start__lt=models.F("end")), name="a_gold_span_is_not_empty")]
        indexes = [models.Index(fields=["link"], condition=~Q(link=""), name="linked_gold_spans")]

    def __str__(self) -> str:
        return f"gold span {self.start} to {self.end}"


class Cause(models.TextChoices):
    AMBIGUOUS = "ambiguous"
    MISTAKE = "mistake"


class Decision(models.Model):
    """How a gold answer settled one dispute. A row with no kind cites a rule for the whole page."""

    gold = models.ForeignKey(Gold, models.PROTECT, related_name="decisions")
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in DisputeKind], blank=True)
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)
    rule = models.PositiveIntegerField(null=True, help_text="Its number in the guidelines.")
    with_majority = models.BooleanField(default=False, help_text="It is settled as most of its annotators had it.")
    cause = models.CharField(max_length=10, choices=Cause, blank=True)

    def __str__(self) -> str:
        return f"decision {self.pk}"


class ServedCase(models.Model):
    """The version of a corrected page's text that someone last got with its case. With no row, it was the first."""

    draw = models.ForeignKey(Draw, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    text_version = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["draw", "user"], name="one_served_case_per_user")]

    def __str__(self) -> str:
        return f"version {self.text_version} of draw {self.draw_id}"
