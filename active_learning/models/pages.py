"""What a page project learns."""

from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone

from active_learning.models.plans import Plan
from annotations.models import Batch, Project
from corpus.models import Book
from poems.starter import looks_for_poetry
from poetry_model.features import FEATURES_VERSION

DEFAULT_TERMS = "poem poetry"


def default_weights() -> dict[str, float]:
    return {"random": 15, "metadata": 5, "text": 5, "expansion": 10, "uncertain": 15, "certain": 50}


class SamplingPlan(Plan):
    weights = models.JSONField(default=default_weights)
    terms = models.CharField(max_length=500, default=DEFAULT_TERMS, help_text="For metadata and text match.")
    unseen_books_only = models.BooleanField(default=False, help_text="For the strategies that use the model.")

    def __str__(self) -> str:
        return f"sampling plan of project {self.pk}"


class ModelVersion(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="model_versions")
    number = models.PositiveIntegerField()
    is_finder = models.BooleanField(default=False)
    file = models.CharField(max_length=255, help_text="Its name in storage.")
    question = models.TextField(help_text="Its features and positive labels. It is used only while they stand.")
    training_digest = models.CharField(max_length=64, help_text="The same labels need no second training.")
    pages = models.PositiveIntegerField()
    positives = models.PositiveIntegerField()
    books = models.PositiveIntegerField()
    curve = models.JSONField(help_text="Scores on held-out books, by training size.")
    reprinted = models.PositiveIntegerField(default=0, help_text="Labelled pages whose poem is also on another book's.")
    generalization = models.JSONField(null=True, help_text="Its scores on the books that the project holds out.")
    fair_scores = models.JSONField(
        default=dict,
        help_text="By labelled page: a score from a model that never saw its book. Only the latest has any.",
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_model_per_number")]

    def __str__(self) -> str:
        return f"model {self.number} of project {self.project_id}"

    @staticmethod
    def question_of(project: Project) -> str:
        positives = project.labels.filter(positive=True).values_list("pk", flat=True)
        features = "lines" if looks_for_poetry(project) else FEATURES_VERSION
        return f"features {features}; positive labels {list(positives)}"

    @classmethod
    def usable(cls, project: Project) -> models.QuerySet["ModelVersion"]:
        """Newest first. A model of poetry is no use once the hunt is for recipes."""
        return project.model_versions.filter(question=cls.question_of(project))

    @classmethod
    def current(cls, project: Project) -> "ModelVersion | None":
        """If its file is lost, the next training replaces it."""
        latest = cls.usable(project).first()
        return latest if latest and default_storage.exists(latest.file) else None


class StoredProfile(models.Model):
    """A cache: any row can be deleted, and is then worked out again from the book's pages."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True, related_name="+")
    version = models.PositiveSmallIntegerField()
    arrays = models.BinaryField()

    def __str__(self) -> str:
        return f"profile of book {self.pk}"


class StoredScores(models.Model):
    """A cache of what a finder makes of each page of a book."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="+", db_index=False)
    finder = models.CharField(max_length=64, db_index=True, help_text="The SHA-256 of its file.")
    model = models.ForeignKey(ModelVersion, models.CASCADE, null=True, related_name="+")
    scores = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["book", "finder"], name="one_scoring_per_finder")]

    def __str__(self) -> str:
        return f"scores of book {self.book_id}"


class Audit(models.Model):
    """A sample by score. Its model and strata are frozen when it is prepared, and its looks when it starts."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="audits")
    question = models.TextField(help_text="As a model's.")
    model_number = models.PositiveIntegerField(help_text="0 for the starter.")
    strata = models.JSONField(help_text="Each one's size, expected rate, and first pages in a random order.")
    labelled = models.JSONField(help_text="The pages that were labelled already: those passed over, and those flagged.")
    aim = models.CharField(max_length=20, blank=True)
    figure = models.FloatField(null=True)
    looks = models.JSONField(default=list, help_text="For each, the pages of each stratum up to then.")
    batches = models.ManyToManyField(Batch, related_name="+")
    looks_started = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"audit {self.pk} of project {self.project_id}"
