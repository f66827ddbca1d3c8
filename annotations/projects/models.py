from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.text import slugify

from corpus.models import Book, Collection
from measures.splits import TRAIN


class Project(models.Model):
    kind = models.CharField(max_length=30, help_text="The name of its task kind.")
    kind_settings = models.JSONField(default=dict, help_text="Set by its template, and read only by its kind.")
    source_project = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="followers", help_text="Its positives are this one's pool."
    )
    part = models.JSONField(
        default=dict, help_text="If it is on part of its collections: the part's source, options and description."
    )
    texts = models.ForeignKey(Collection, models.PROTECT, null=True, related_name="+", help_text="For imported texts.")
    name = models.CharField(max_length=120)
    instructions = models.TextField(blank=True)
    target = models.CharField(max_length=40, default="poetry", help_text="What the positive labels stand for.")
    collections = models.ManyToManyField(Collection, through="Source", related_name="projects")
    books = models.ManyToManyField(Book, related_name="+", help_text="Those whose pages are in the pool.")
    seed = models.BigIntegerField(help_text="Fixes the random order, and which pages two people get.")
    overlap_share = models.FloatField(default=0.2)
    lease_minutes = models.PositiveIntegerField(default=30)
    batches_only = models.BooleanField(default=False, help_text="Nobody is given pages from the open queue.")
    whole_pages = models.BooleanField(default=False, help_text="A relevance project judges pages, not poems.")
    links_spans = models.BooleanField(default=False, help_text="Annotators are offered the authority list.")
    guidelines_version = models.PositiveIntegerField(default=0, help_text="The latest; 0 for none.")
    created_at = models.DateTimeField(default=timezone.now)

    # Counted under the project's lock, so that labelling need not count large tables.
    pool_size = models.PositiveIntegerField(default=0)
    drawn_count = models.PositiveIntegerField(default=0)
    answer_count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["name"], name="one_project_per_name"),
            models.CheckConstraint(condition=Q(overlap_share__range=(0, 1)), name="overlap_is_a_share"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def file_stem(self) -> str:
        """What the names of its downloads begin with."""
        return slugify(self.name) or "project"

    @property
    def job_subject(self) -> str:
        return f"project:{self.pk}"

    def waiting_books(self) -> models.QuerySet[Book]:
        """Return the books whose pages have yet to enter the pool."""
        books = Book.objects.filter(collection__projects=self).exclude(pk__in=self.books.all()).order_by("pk")
        if self.source_project_id:  # its other pages enter one by one, as the source project finds them positive
            return books.filter(collection=self.texts_id)
        return books

    def pages_in_part(self) -> Q:
        """A filter for the pages of its collections that it is on. Imported texts are always taken whole."""
        if not self.part:
            return Q()
        has_part = Q(Exists(self.page_parts.filter(page=OuterRef("pk"))))
        return has_part | Q(book__collection=self.texts_id) if self.texts_id else has_part

    def split_by_book(self) -> dict[str, str]:
        """Return the split of each book that has one, by the book's identifier."""
        return dict(self.splits.values_list("book", "split"))

    def held_out_books(self) -> models.QuerySet:
        """The identifiers of the books in dev or test, which no model learns from."""
        return self.splits.exclude(split=TRAIN).values_list("book", flat=True)

    @property
    def held_out_ids(self) -> set[int]:
        """The ids of the held-out books, including their copies and those that have left the pool."""
        return set(Book.objects.filter(identifier__in=self.held_out_books()).values_list("pk", flat=True))

    @property
    def undrawn_count(self) -> int:
        return self.pool_size - self.drawn_count


class Source(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "collection"], name="one_source_per_collection")]

    def __str__(self) -> str:
        return f"collection {self.collection_id} in project {self.project_id}"


class UndeletedLabels(models.Manager["Label"]):
    def get_queryset(self) -> models.QuerySet["Label"]:
        return super().get_queryset().filter(deleted=False)


class Label(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="labels")
    name = models.CharField(max_length=40)
    key = models.CharField(max_length=1, blank=True)
    description = models.CharField(max_length=200, blank=True)
    positive = models.BooleanField(default=False)
    colour = models.CharField(max_length=7, default="#86302a")
    region = models.BooleanField(default=False, help_text="It goes on whole lines.")
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="+", help_text="For late answers.")
    archived = models.BooleanField(default=False)
    former_key = models.CharField(max_length=1, blank=True, help_text="The key that it had before it was archived.")
    deleted = models.BooleanField(default=False, help_text="Its row stays, for answers that are still on their way.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    objects = UndeletedLabels()
    with_deleted = models.Manager["Label"]()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_label_per_name"),
            models.UniqueConstraint(fields=["project", "key"], condition=~Q(key=""), name="one_label_per_key"),
        ]

    def __str__(self) -> str:
        return self.name
