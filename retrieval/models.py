from django.db import models
from django.utils import timezone

from annotations.models import Project, Topic
from corpus.models import Collection
from formats.languages import ENGLISH


class Unit(models.TextChoices):
    POEMS = "poems"
    PAGES = "pages"


class StoredIndex(models.Model):
    """The segments that make up an index. Their files never change, so no search sees half an update."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="indexes", db_index=False)
    unit = models.CharField(max_length=5, choices=Unit)
    format_version = models.PositiveSmallIntegerField(default=0, help_text="0 until the index is first built.")
    segments = models.JSONField(default=list, help_text="The segments' folders, oldest first.")
    documents = models.PositiveIntegerField(default=0)
    text_versions = models.JSONField(default=dict, help_text="By page, the version indexed, unless it is the first.")
    languages = models.JSONField(
        null=True, help_text="By book, the language indexed, unless it is English. Null if languages were never told."
    )
    language_sizes = models.JSONField(default=dict, help_text="How many words it has in each language.")
    encoder = models.CharField(max_length=500, blank=True, help_text="The sentence model that made its vectors.")
    encoded = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "unit"], name="one_index_per_unit")]

    def __str__(self) -> str:
        return f"{self.unit} of collection {self.collection_id}"

    def language_of(self, book_id: int) -> str:
        return str((self.languages or {}).get(str(book_id), ENGLISH))

    @property
    def folder(self) -> str:
        return f"search/{self.collection_id}/{self.unit}"

    @property
    def job_subject(self) -> str:
        return f"index:{self.pk}"


class InstalledEncoder(models.Model):
    """A sentence model whose files are in storage, so that the web process never has to download one."""

    name = models.CharField(max_length=500, unique=True)
    folder = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class SearchResource(models.Model):
    """An uploaded lexicon, set of tagged poems or outside corpus, in the form that the rankers use."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="search_resources")
    kind = models.CharField(max_length=20, help_text="lexicon or tagged-poems.")
    name = models.CharField(max_length=1000, help_text="The name of the uploaded file.")
    table = models.CharField(max_length=100, help_text="The term table's name in storage.")
    summary = models.TextField()
    mixture = models.JSONField(default=dict, help_text="The learned combination's weights.")
    source = models.ForeignKey(
        Collection,
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The collection that queries are expanded from.",
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "retrieval_aid"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def in_use(cls, collection_id: int) -> dict[str, "SearchResource"]:
        """The newest of each kind. Older ones are kept so that undoing an import brings back the one before."""
        return {resource.kind: resource for resource in cls.objects.filter(collection=collection_id).order_by("pk")}


class RemovedQuery(models.Model):
    """A deleted query. Its id may be in exported files, so it is never given to another."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="removed_queries")
    key = models.CharField(max_length=40)
    text = models.CharField(max_length=500)

    def __str__(self) -> str:
        return self.text


class RankerRun(models.Model):
    """One ranker's results for a project's queries."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs", db_index=False)
    name = models.CharField(max_length=100)
    method = models.JSONField(null=True, help_text="How it searches; null if it was uploaded.")
    depth = models.PositiveIntegerField(help_text="How many of each query's results are judged.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "annotations_rankerrun"
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_run_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def ranking(self) -> dict[str, list[str]]:
        """Each topic's results, by the topic's key."""
        return dict(self.results.order_by("topic").values_list("topic__key", "names"))


class RunResults(models.Model):
    """One run's results for one query. They never change."""

    run = models.ForeignKey(RankerRun, models.CASCADE, related_name="results", db_index=False)
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+")
    names = models.JSONField(help_text="The passages' names, best first.")
    count = models.PositiveIntegerField()

    class Meta:
        db_table = "annotations_runresults"
        constraints = [models.UniqueConstraint(fields=["run", "topic"], name="one_result_list_per_topic")]

    def __str__(self) -> str:
        return f"run {self.run_id} on topic {self.topic_id}"
