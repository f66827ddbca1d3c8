"""The tables of a page project's sampling, classifier and audits. A line-roles project uses the first two too."""

from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone

from active_learning.models.plans import TrainingPlan
from annotations.models import Batch, Project
from corpus.models import Book
from poems.starter import looks_for_poetry
from poetry_model.features import FEATURES_VERSION

DEFAULT_TERMS = "poem poetry"


def default_weights() -> dict[str, float]:
    return {"random": 15, "metadata": 5, "text": 5, "expansion": 10, "uncertain": 15, "certain": 50}


class SamplingPlan(TrainingPlan):
    weights = models.JSONField(default=default_weights)
    terms = models.CharField(max_length=500, default=DEFAULT_TERMS, help_text="The words that two strategies look for.")
    unseen_books_only = models.BooleanField(
        default=False, help_text="The model draws only from books not yet drawn from."
    )

    def __str__(self) -> str:
        return f"sampling plan of project {self.pk}"


class ModelVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    is_finder = models.BooleanField(default=False)
    file = models.CharField(max_length=255, help_text="Its name in storage.")
    question = models.TextField(help_text="Its features and positive labels. It is retired if they change.")
    training_digest = models.CharField(max_length=64, help_text="A hash of its data, to avoid training on it twice.")
    pages = models.PositiveIntegerField()
    positives = models.PositiveIntegerField()
    books = models.PositiveIntegerField()
    curve = models.JSONField(help_text="Scores on held-out books, by training size.")
    reprinted = models.PositiveIntegerField(default=0, help_text="Labelled pages whose poem is also on another book's.")
    generalization = models.JSONField(null=True, help_text="Its scores on the books that the project holds out.")
    role_test = models.JSONField(null=True, help_text="For a finder that learned roles: its scores on those books.")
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

    @property
    def name(self) -> str:
        """What the poems that it finds are credited to."""
        return f"model {self.number} of {self.project}"

    @staticmethod
    def question_of(project: Project) -> str:
        positives = project.labels.filter(positive=True).values_list("pk", flat=True)
        features = "lines" if looks_for_poetry(project) else FEATURES_VERSION
        return f"features {features}; positive labels {list(positives)}"

    @classmethod
    def usable(cls, project: Project) -> models.QuerySet["ModelVersion"]:
        """The models trained for the present positive labels, newest first."""
        return project.model_versions.filter(question=cls.question_of(project))

    @classmethod
    def current(cls, project: Project) -> "ModelVersion | None":
        """The model in use. One whose file is lost counts as none, so the next training replaces it."""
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
    """A cache of a finder's score for each page of a book."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="+", db_index=False)
    finder = models.CharField(max_length=64, db_index=True, help_text="The SHA-256 of its file.")
    model = models.ForeignKey(ModelVersion, models.CASCADE, null=True, related_name="+")
    scores = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["book", "finder"], name="one_scoring_per_finder")]

    def __str__(self) -> str:
        return f"scores of book {self.book_id}"


class Audit(models.Model):
    """A sample by score. Its model and strata are frozen when it is prepared, and its rounds when it starts."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="audits")
    question = models.TextField(help_text="The features and positive labels when it was prepared.")
    model_number = models.PositiveIntegerField(help_text="0 for the starter.")
    strata = models.JSONField(help_text="Each one's size, expected rate, and first pages in a random order.")
    labelled = models.JSONField(help_text="Two lists of pages labelled beforehand: unflagged, then flagged.")
    aim = models.CharField(max_length=20, blank=True)
    figure = models.FloatField(null=True)
    rounds = models.JSONField(
        default=list,
        db_column="looks",
        help_text="For each round, how many pages of each stratum are audited by its end.",
    )
    batches = models.ManyToManyField(Batch, related_name="+")
    rounds_started = models.PositiveIntegerField(default=0, db_column="looks_started")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"audit {self.pk} of project {self.project_id}"
