"""The poems of books, the roles of lines that they are assembled from, and people's corrections.

The tables that have a name of their own have the one that existing databases have.
"""

from django.conf import settings
from django.db import models
from django.utils import timezone

from corpus.models import Book, Page
from poems.releases.models import PoetryRelease as PoetryRelease
from poems.works.models import Work


class Finding(models.Model):
    """The record that a finder has been run on a book."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True, related_name="finding")
    model = models.CharField(max_length=200, help_text="The finder's name, as people are shown it.")
    stored_as = models.CharField(max_length=255, blank=True, help_text="Where the finder was in storage, if anywhere.")
    clustered = models.BooleanField(default=False, help_text="Its poems have been compared with all the others.")

    class Meta:
        db_table = "corpus_finding"

    def __str__(self) -> str:
        return f"book {self.pk} by {self.model}"


class FoundRoles(models.Model):
    """What the finder made of a page. It is stored so that poems can be assembled again without running a model."""

    page = models.OneToOneField(Page, models.CASCADE, primary_key=True, related_name="found_roles")
    text_version = models.PositiveIntegerField(help_text="The version of the page's text that the finder read.")
    roles = models.JSONField(help_text="One for each line, empty lines included.")
    verse_scores = models.JSONField(help_text="For each line, the probability that it is verse.")
    doubt = models.FloatField(help_text="From 0 to 1: how unsure the finder is of where poems begin and end here.")
    ocr_quality = models.FloatField(null=True, help_text="From 0 to 1. A page with no words has none.")

    def __str__(self) -> str:
        return f"the finder's roles on page {self.pk}"


class Correction(models.Model):
    """One change that a person made to a book's poems. It is in force until another correction undoes it."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="poem_corrections")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    summary = models.TextField(help_text="What was done, in words.")
    project = models.BigIntegerField(
        null=True, help_text="The id of the project whose settled answer this is. It outlives the project."
    )
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    client_id = models.UUIDField(null=True, unique=True, help_text="Chosen by the client, so that a retry saves once.")
    place = models.JSONField(null=True, help_text="The index of the page and the line that the editor was on.")

    def __str__(self) -> str:
        return self.summary


class GivenRoles(models.Model):
    """The roles that a person gave, or vouched for, on a whole page."""

    correction = models.ForeignKey(Correction, models.CASCADE, related_name="pages")
    page = models.ForeignKey(Page, models.CASCADE, related_name="given_roles")
    text_version = models.PositiveIntegerField()
    roles = models.JSONField(null=True, help_text="One for each line. None takes back its project's earlier roles.")
    replaced = models.JSONField(default=list, help_text="A line's number and its former role, for each that changed.")

    def __str__(self) -> str:
        return f"roles on page {self.page_id}"


class PoemDetails(models.Model):
    """One poem's typed title and its check. Its id and number change, so it is named by where it stands.

    Each row is the whole state after a correction. Of the rows with one `key`, the newest that is in force counts.
    """

    correction = models.ForeignKey(Correction, models.CASCADE, related_name="details")
    key = models.UUIDField()
    places = models.JSONField(help_text="Lines that bound the poem, each as a page's id, a text version and a line.")
    title = models.TextField(null=True, help_text="As typed. None leaves it to the lines.")  # noqa: DJ001
    checked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    checked_at = models.DateTimeField(null=True)
    as_checked = models.JSONField(null=True, help_text="What the poem was when it was checked.")

    def __str__(self) -> str:
        return f"details {self.key}"


class TypedAuthor(models.Model):
    """An author that a person typed, for all the poems in a stretch of a book. A newer one outranks an older."""

    correction = models.ForeignKey(Correction, models.CASCADE, related_name="typed_authors")
    places = models.JSONField(help_text="Lines that bound the poems, each as a page's id, a text version and a line.")
    name = models.TextField(null=True, help_text="None leaves the author to the book's lines again.")  # noqa: DJ001

    def __str__(self) -> str:
        return self.name or "no author"


class AuthorSource(models.TextChoices):
    SIGNATURE = "signature"
    HEADING = "heading"
    BOOK = "book"
    PERSON = "person"


class Poem(models.Model):
    book = models.ForeignKey(Book, models.CASCADE, related_name="poems", db_index=False)
    number = models.PositiveIntegerField(help_text="Its place among the book's poems, from 1.")
    title = models.TextField(blank=True)
    text = models.TextField()
    score = models.FloatField()
    embedded = models.BooleanField(help_text="Under half the lines of each of its pages are verse.")
    reprint = models.BigIntegerField(null=True, db_index=True, help_text="Shared by the printings of one poem.")
    author = models.TextField(blank=True)
    author_source = models.CharField(max_length=10, blank=True, choices=AuthorSource)
    ocr_quality = models.FloatField(null=True, help_text="That of its worst page.")
    checked_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="+",
        db_index=False,
        help_text="Who found it right, as it is now. A poem that has changed since has nobody.",
    )
    checked_at = models.DateTimeField(null=True)
    changed_since_check = models.BooleanField(default=False, help_text="It was checked, but is no longer as it was.")
    work = models.ForeignKey(
        Work, models.PROTECT, null=True, related_name="printings", help_text="It is given one as it is stored."
    )
    excerpt = models.BooleanField(default=False, help_text="It is much shorter than its work.")
    text_group = models.BigIntegerField(
        null=True, db_index=True, help_text="Shared by poems that are one work by their texts, whatever people decided."
    )
    run_together = models.BooleanField(default=False, help_text="It holds two poems that other books print apart.")

    class Meta:
        db_table = "corpus_poem"
        constraints = [models.UniqueConstraint(fields=["book", "number"], name="one_poem_per_number")]

    def __str__(self) -> str:
        return self.title or self.text.partition("\n")[0]


class PoemPart(models.Model):
    """The lines of a poem that are on one page."""

    poem = models.ForeignKey(Poem, models.CASCADE, related_name="parts")
    page = models.ForeignKey(Page, models.CASCADE, related_name="poem_parts")
    lines = models.JSONField(help_text="Line numbers on the page, from 0.")
    title_lines = models.JSONField()
    author_lines = models.JSONField(default=list)

    class Meta:
        db_table = "corpus_poempart"
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"poem {self.poem_id} on page {self.page_id}"


class FormerPoem(models.Model):
    """A poem that a later finder replaced. It is kept because a search index or a ranker's run may still name it."""

    id = models.BigIntegerField(primary_key=True, help_text="The id that it had as a poem.")
    page = models.ForeignKey(Page, models.CASCADE, related_name="+", help_text="The page on which it began.")
    lines = models.JSONField(help_text="Line numbers on that page, from 0.")
    line_count = models.PositiveIntegerField(help_text="The number of its lines, on all its pages.")
    title = models.TextField(blank=True)
    text = models.TextField()
    successor = models.ForeignKey(
        Poem, models.SET_NULL, null=True, related_name="+", help_text="The poem that has most of its lines."
    )

    class Meta:
        db_table = "corpus_formerpoem"

    def __str__(self) -> str:
        return f"former poem {self.pk}"
