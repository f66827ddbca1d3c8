"""The mentions that models have found in books."""

from django.db import models

from active_learning.models.entities import EntityModel
from annotations.models import Label, Project
from corpus.models import Book, Page


class TaggedBook(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tagged_books", db_index=False)
    book = models.ForeignKey(Book, models.CASCADE, related_name="+")
    model = models.ForeignKey(EntityModel, models.CASCADE, related_name="+")

    class Meta:
        db_table = "active_learning_taggedbook"
        constraints = [models.UniqueConstraint(fields=["project", "book"], name="one_tagging_per_book")]

    def __str__(self) -> str:
        return f"book {self.book_id} by model {self.model_id}"


class Mention(models.Model):
    """An entity that a model found. It is never a label."""

    tagged = models.ForeignKey(TaggedBook, models.CASCADE, related_name="mentions")
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    label = models.ForeignKey(Label, models.CASCADE, related_name="+")
    words = models.CharField(max_length=200, db_index=True)
    is_name = models.BooleanField()
    chance = models.FloatField()

    class Meta:
        db_table = "active_learning_mention"

    def __str__(self) -> str:
        return self.words
