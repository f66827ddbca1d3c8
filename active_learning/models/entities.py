"""The tables of a span project's tagger."""

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone

from active_learning.models.plans import TrainingPlan
from annotations.models import Project
from corpus.models import Page
from ner_model.uncertainty_sampling import UNCERTAIN_SHARE

NO_MODEL = "none"


def usual_recipe() -> str:
    return settings.NER_RECIPE


class EntityPlan(TrainingPlan):
    recipe = models.CharField(max_length=255, default=usual_recipe)
    uncertain_share = models.FloatField(default=UNCERTAIN_SHARE)

    def __str__(self) -> str:
        return f"entity plan of project {self.pk}"


class EntityModel(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="entity_models")
    number = models.PositiveIntegerField()
    recipe = models.CharField(max_length=255)
    encoder = models.CharField(max_length=255, blank=True, help_text="Empty if it has none, or none was recorded.")
    language = models.CharField(max_length=3, blank=True, help_text="Of its training pages, if that could be told.")
    warm_from = models.PositiveIntegerField(null=True, help_text="The number of the model whose weights it began with.")
    accepted = models.BooleanField(help_text="It was no worse than the model in use, and took its place.")
    file = models.CharField(max_length=255, blank=True, help_text="A ZIP in storage. Only the latest few have one.")
    label_ids = models.JSONField(help_text="The labels' ids, by their names at the time of training.")
    training_digest = models.CharField(max_length=64, help_text="A hash of its data, to avoid training on it twice.")
    pages = models.PositiveIntegerField()
    words = models.PositiveIntegerField()
    test_pages = models.PositiveIntegerField()
    test_books = models.PositiveIntegerField()
    scores = models.JSONField(help_text="On the test books: a label's id, and its gold, predicted and correct.")
    f1 = models.FloatField(null=True, help_text="On the test books, which play no part in choosing a model.")
    dev_f1 = models.FloatField(null=True, help_text="On the dev books, which choose between models.")
    rival_f1 = models.FloatField(null=True, help_text="Of the model then in use, on the same dev pages.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_entity_model_per_number")]

    def __str__(self) -> str:
        return f"entity model {self.number} of project {self.project_id}"

    @classmethod
    def current(cls, project: Project) -> "EntityModel | None":
        """The model in use. One whose file is lost counts as none, so the next training replaces it."""
        latest = project.entity_models.filter(accepted=True).first()
        return latest if latest and default_storage.exists(latest.file) else None


class Prediction(models.Model):
    """A cache of the spans that the project's model finds on a page."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="predictions", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    version = models.CharField(max_length=255, help_text="The model's number.")
    spans = models.JSONField(help_text="Each is a start, an end and the tagger's own name for the label.")
    text_version = models.PositiveIntegerField(default=0, help_text="Of the page's text that its offsets refer to.")
    uncertainty = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "version", "page"], name="one_prediction_per_model")]

    def __str__(self) -> str:
        return f"prediction for page {self.page_id}"


class LikelySpanError(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="likely_span_errors")
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    given = models.JSONField(null=True, help_text="Start, end and label id; null where a span seems to be missing.")
    proposed = models.JSONField(null=True, help_text="Start, end and label id; null where there should be no span.")
    text_version = models.PositiveIntegerField(default=0, help_text="Of the page's text that its offsets refer to.")
    evidence = models.CharField(max_length=10, db_column="witness")
    strength = models.FloatField()
    dismissed = models.BooleanField(
        default=False, help_text="Someone found the label right, so it is not listed again."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "active_learning_spandoubt"

    def __str__(self) -> str:
        return f"likely error on page {self.page_id}"
