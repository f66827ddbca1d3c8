"""The poems that a finder has found in books. The tables' names are those that existing databases have."""

from django.db import models

from corpus.models import Book, Page


class Finding(models.Model):
    """The record that a finder has been run on a book."""

    book = models.OneToOneField(Book, models.CASCADE, primary_key=True, related_name="finding")
    model = models.CharField(max_length=200, help_text="The finder's name, as people are shown it.")
    clustered = models.BooleanField(default=False, help_text="Its poems have been compared with all the others.")

    class Meta:
        db_table = "corpus_finding"

    def __str__(self) -> str:
        return f"book {self.pk} by {self.model}"


class Poem(models.Model):
    book = models.ForeignKey(Book, models.CASCADE, related_name="poems", db_index=False)
    number = models.PositiveIntegerField(help_text="Its place among the book's poems, from 1.")
    title = models.TextField(blank=True)
    text = models.TextField()
    score = models.FloatField()
    embedded = models.BooleanField(help_text="Under half the lines of each of its pages are verse.")
    reprint = models.BigIntegerField(null=True, db_index=True, help_text="Shared by the printings of one poem.")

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
