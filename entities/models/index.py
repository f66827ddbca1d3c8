"""The stored index of names. A job makes it from other tables, so it never keeps their rows from being deleted."""

from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotations.models import Entity, Label, Project
from corpus.models import Book, Page
from poems.models import Poem

UNDATED = "undated"
ALL_DECADES = ""

# The row that it points to may be gone until the job next runs.
_UNCHECKED: dict[str, Any] = {
    "on_delete": models.DO_NOTHING,
    "db_constraint": False,
    "db_index": False,
    "related_name": "+",
}


class MentionSource(models.TextChoices):
    GOLD = "gold"  # an adjudicator decided the page
    PEOPLE = "people"
    MODEL = "model"


class Sources(models.TextChoices):
    """The choices of sources that have totals."""

    ALL = "all"
    GOLD_AND_PEOPLE = "gold-and-people"
    GOLD = "gold"
    PEOPLE = "people"
    MODEL = "model"

    @property
    def members(self) -> list[str]:
        return MentionSource.values if self is Sources.ALL else self.value.split("-and-")


class Measure(models.TextChoices):
    MENTIONS = "mentions"
    POEMS = "poems"  # the printings of one work count once
    PRINTINGS = "printings"
    BOOKS = "books"


class PlacedBy(models.TextChoices):
    LINK = "link"
    CORRECTION = "correction"
    MACHINE = "machine"


class NameIndex(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    is_built = models.BooleanField(default=False, help_text="Every book has been indexed at least once.")
    changed_at = models.DateTimeField(default=timezone.now)
    authority_digest = models.CharField(max_length=64, blank=True, help_text="Of the entities, as they were last read.")
    link_changes = models.PositiveIntegerField(default=0, help_text="How often stored links have been rewritten.")

    def __str__(self) -> str:
        return f"index of project {self.pk}"


class IndexedBook(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="indexed_books", db_index=False)
    book = models.ForeignKey(Book, models.SET_NULL, null=True, related_name="+", help_text="None once it is deleted.")
    fingerprint = models.CharField(max_length=64, blank=True, help_text="Of all that it was indexed from.")
    lookups = models.JSONField(default=list, help_text="What was asked of the authority list, with the answers.")
    decade = models.CharField(max_length=7, default=UNDATED)
    pages_read = models.JSONField(default=dict, help_text="By source, with or without mentions.")
    printings_read = models.JSONField(default=dict, help_text="By choice of sources: the poems on those pages.")
    disputed_pages = models.PositiveIntegerField(default=0)
    taggers = models.JSONField(default=list, help_text="The names of the models whose mentions count.")
    unmatched_labels = models.JSONField(default=list, help_text="Of imported machine answers; the project lacks them.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "book"], name="one_index_per_book")]

    def __str__(self) -> str:
        return f"index of book {self.book_id}"


class Name(models.Model):
    """One entry of the index: an entity of the authority list, or a group of like wordings."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="names", db_index=False)
    identity = models.TextField(help_text="An `Identity`, as text.")
    entity = models.ForeignKey(Entity, null=True, **_UNCHECKED)
    is_phrase = models.BooleanField()
    is_stale = models.BooleanField(default=True, help_text="Its totals and the fields below are out of date.")
    name = models.CharField(max_length=200)
    label = models.ForeignKey(Label, help_text="The commonest among its mentions.", **_UNCHECKED)
    known_as = models.TextField(blank=True, help_text="Its name and its entity's aliases, one on each line.")
    search_keys = models.TextField(blank=True, help_text="Of its names and its wordings, one on each line.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "identity"], name="one_name_per_identity")]
        indexes = [
            models.Index(fields=["project"], condition=Q(is_stale=True), name="stale_names"),
            models.Index(fields=["entity"], name="name_of_an_entity"),
        ]

    def __str__(self) -> str:
        return self.name


class IndexedMention(models.Model):
    indexed = models.ForeignKey(IndexedBook, models.CASCADE, related_name="mentions")
    name = models.ForeignKey(Name, models.CASCADE, related_name="mentions", db_index=False)
    page = models.ForeignKey(Page, **_UNCHECKED)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    text_version = models.PositiveIntegerField()
    label = models.ForeignKey(Label, **_UNCHECKED)
    words = models.CharField(max_length=200, help_text="With any title that stands just before the span.")
    source = models.CharField(max_length=6, choices=MentionSource)
    placed_by = models.CharField(max_length=10, choices=PlacedBy)
    follows_page = models.BigIntegerField(help_text="The page whose link the machine followed, or else its own page.")
    sentence = models.PositiveIntegerField(help_text="Its number in the book.")
    chapter = models.PositiveIntegerField()
    poem = models.ForeignKey(Poem, null=True, **_UNCHECKED)
    work = models.BigIntegerField(null=True)
    decade = models.CharField(max_length=7)

    class Meta:
        indexes = [
            # A network by sentence or page is read from this one alone.
            models.Index(
                fields=["name", "indexed", "sentence", "page", "follows_page", "source"], name="mentions_of_a_name"
            ),
            models.Index(fields=["name", "work"], condition=Q(work__isnull=False), name="poems_of_a_name"),
            models.Index(fields=["page"], name="mentions_on_a_page"),
            models.Index(fields=["follows_page"], name="mentions_following_a_page"),
        ]

    def __str__(self) -> str:
        return self.words


class IndexedRelation(models.Model):
    indexed = models.ForeignKey(IndexedBook, models.CASCADE, related_name="relations")
    page = models.ForeignKey(Page, **_UNCHECKED)
    source = models.CharField(max_length=6, choices=MentionSource)
    label = models.TextField()
    from_name = models.ForeignKey(Name, **_UNCHECKED)
    to_name = models.ForeignKey(Name, **_UNCHECKED)

    def __str__(self) -> str:
        return f"{self.label} on page {self.page_id}"


class Total(models.Model):
    """A name's counts for one choice of sources, in one decade or in all."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    name = models.ForeignKey(Name, models.CASCADE, related_name="totals")
    sources = models.CharField(max_length=15, choices=Sources)
    decade = models.CharField(max_length=7, blank=True)
    # These two repeat the name's, so that listing needs no join.
    label = models.ForeignKey(Label, **_UNCHECKED)
    is_phrase = models.BooleanField()

    mentions = models.PositiveIntegerField()
    poems = models.PositiveIntegerField()
    printings = models.PositiveIntegerField()
    books = models.PositiveIntegerField()
    from_gold = models.PositiveIntegerField()
    from_people = models.PositiveIntegerField()
    from_model = models.PositiveIntegerField()
    linked = models.PositiveIntegerField()

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "sources", "decade", f"-{measure}", "is_phrase", "label"], name=f"most_{measure}"
            )
            for measure in Measure.values
        ]

    def __str__(self) -> str:
        return f"totals of name {self.name_id}"
