from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from annotations.models import Project, Release
from jobs.models import Job
from measures.comparison import Rules


class Evaluation(models.Model):
    """Gold standards and runs to be compared, under one set of rules."""

    name = models.CharField(max_length=120)
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    mapping = models.JSONField(default=dict)
    labels = models.JSONField(default=list)
    flatten = models.BooleanField(default=False)
    lacking_is_missed = models.BooleanField(default=True)
    revision = models.PositiveIntegerField(default=0, help_text="Of those rules.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def job_subject(self) -> str:
        return f"evaluation/{self.pk}"

    @property
    def rules(self) -> Rules:
        return Rules(self.mapping, self.labels, self.flatten, self.lacking_is_missed)

    @property
    def cells(self) -> models.QuerySet["Cell"]:
        return Cell.objects.filter(gold__evaluation=self, revision=self.revision)


class Part(models.TextChoices):
    GOLD = "gold"
    RUN = "run"


class Source(models.Model):
    """A gold standard or a run. Once it has a file, that never changes."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="sources", db_index=False)
    part = models.CharField(max_length=4, choices=Part)
    name = models.CharField(max_length=80)
    origin = models.TextField(help_text="Where it came from, in words.")
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    file = models.CharField(max_length=255, blank=True, help_text="Its documents in storage, as JSON Lines.")
    documents = models.PositiveIntegerField(default=0)
    labels = models.JSONField(default=dict, help_text="How many spans each has.")
    notes = models.JSONField(default=list)
    learned_books = models.JSONField(default=list, help_text="Of the model that made the run. They are not scored.")
    release = models.ForeignKey(Release, models.SET_NULL, null=True, related_name="+")
    projects = models.ManyToManyField(Project, related_name="+", help_text="Whose release, model or texts it holds.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["evaluation", "part", "name"], name="one_source_per_name")]

    def __str__(self) -> str:
        return self.name


class Cell(models.Model):
    """The stored scores of one comparison. `other` is a run, or a gold standard that was added later."""

    gold = models.ForeignKey(Source, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Source, models.CASCADE, related_name="+")
    revision = models.PositiveIntegerField()
    refusal = models.TextField(blank=True, help_text="Why the two cannot be compared.")
    totals = models.JSONField(default=dict, help_text="By measure.")
    warnings = models.JSONField(default=list)
    counts = models.JSONField(default=dict, help_text="By measure, for paired tests.")
    report = models.JSONField(default=dict)
    aucs = models.JSONField(null=True, help_text="If the run has scores.")
    outdated = models.BooleanField(default=False, help_text="An upgrade wants it scored again. Until then it is shown.")
    differences = models.JSONField(default=dict, help_text="By measure.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["gold", "other", "revision"], name="one_cell_per_pair")]

    def __str__(self) -> str:
        return f"source {self.other_id} against {self.gold_id}"


class NetworkComparison(models.Model):
    """The stored networks of characters that all sources give on one gold standard's texts."""

    gold = models.OneToOneField(Source, models.CASCADE, related_name="+")
    revision = models.PositiveIntegerField()
    sources = models.JSONField(help_text="The ids of those that are compared, the gold standard included.")
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    report = models.JSONField(default=dict, help_text="Empty until its job is done.")

    def __str__(self) -> str:
        return f"networks on source {self.gold_id}"
