"""The tables of a project's suggesters."""

from django.db import models
from django.utils import timezone

from annotations.models import Project
from corpus.models import Page

MOST_TRIES = 3  # for one page, until an admin asks again


class SuggestionPlan(models.Model):
    """On which pages annotators are shown suggestions."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    suggest = models.BooleanField(default=True)
    suggest_on_overlap = models.BooleanField(default=False)
    suggest_on_random_sample = models.BooleanField(default=False, help_text="Where estimates are made from it.")
    withheld_share = models.FloatField(default=0, help_text="Of pages, left without at random to measure the effect.")

    def __str__(self) -> str:
        return f"suggestion plan of project {self.pk}"

    @classmethod
    def of(cls, project: Project) -> "SuggestionPlan":
        """It has no row until something is changed."""
        plan = cls.objects.filter(project=project).first() or cls()
        plan.project = project
        return plan


class PresentSuggesters(models.Manager["Suggester"]):
    def get_queryset(self) -> models.QuerySet["Suggester"]:
        return super().get_queryset().filter(removed=False)


class Suggester(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="suggesters")
    source = models.CharField(max_length=20, help_text="Its name in the table of sources.")
    name = models.CharField(max_length=80)
    settings = models.JSONField(default=dict, help_text="What an admin chose. A server goes by its name alone.")
    state = models.JSONField(default=dict, help_text="Whatever else its source keeps.")
    revision = models.PositiveIntegerField(default=1, help_text="Grows when a change outdates its predictions.")
    labels = models.JSONField(null=True, help_text="Its own names for labels. Null until they are known.")
    label_map = models.JSONField(default=dict, help_text="By its own name: a label's id, or null to leave it out.")
    enabled = models.BooleanField(default=True)
    position = models.PositiveIntegerField(help_text="The lowest is trusted most.")
    removed = models.BooleanField(default=False, help_text="Its row stays, since tallies name it.")
    pages_requested = models.PositiveIntegerField(default=0, help_text="Since it last had no page waiting.")
    last_error = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0, help_text="Since it last answered.")
    retry_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = PresentSuggesters()
    with_removed = models.Manager["Suggester"]()

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def job_subject(self) -> str:
        return f"suggester:{self.pk}"

    @property
    def is_backing_off(self) -> bool:
        return self.retry_at is not None and self.retry_at > timezone.now()

    def store(self, **changes: object) -> None:
        """Save only these fields, since a worker and an admin may be changing others at the same time."""
        Suggester.objects.filter(pk=self.pk).update(**changes)
        for field, value in changes.items():
            setattr(self, field, value)


class SuggesterPrediction(models.Model):
    """What one suggester says of one page. With no spans and no label, it read the page and found nothing."""

    suggester = models.ForeignKey(Suggester, models.CASCADE, related_name="predictions", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    version = models.CharField(max_length=255, help_text="Of the suggester. One of another version counts as none.")
    text_version = models.PositiveIntegerField(help_text="Of the page's text that it read.")
    spans = models.JSONField(default=list, help_text="Each is a start, an end, its own name for a label, and a score.")
    label = models.TextField(blank=True, help_text="Its own name for the label of the whole page.")
    score = models.FloatField(null=True)
    dropped = models.PositiveIntegerField(default=0, help_text="Parts of its answer that fit nowhere in the text.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["suggester", "page"], name="one_prediction_per_suggester")]

    def __str__(self) -> str:
        return f"prediction of suggester {self.suggester_id} for page {self.page_id}"


class WaitingPage(models.Model):
    """A page that a suggester was asked to read, or has failed on. The row goes when the page is read."""

    suggester = models.ForeignKey(Suggester, models.CASCADE, related_name="waiting_pages", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    requested = models.BooleanField(default=False, help_text="If not, it is read only while someone holds it.")
    tries = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["suggester", "page"], name="one_wait_per_suggester")]
        indexes = [models.Index(fields=["suggester", "tries", "id"])]

    def __str__(self) -> str:
        return f"page {self.page_id} waiting for suggester {self.suggester_id}"


class StoredWordList(models.Model):
    suggester = models.OneToOneField(Suggester, models.CASCADE, primary_key=True, related_name="+")
    text = models.TextField(help_text="As it was typed or uploaded.")

    def __str__(self) -> str:
        return f"word list of suggester {self.pk}"
