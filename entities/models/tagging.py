"""The mentions that models have found in books."""

from django.db import models
from django.utils import timezone

from active_learning.models.entities import EntityModel
from annotations.models import Label, Project
from corpus.models import Book, Page
from formats.mentions import is_name, one_line

_LONGEST_NAME = 200


class TaggedBook(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tagged_books", db_index=False)
    book = models.ForeignKey(Book, models.CASCADE, related_name="+")
    model = models.ForeignKey(EntityModel, models.CASCADE, null=True, related_name="+")
    ready_tagger = models.CharField(max_length=255, blank=True, default="", help_text="Its name, if there is no model.")
    pages_read = models.JSONField(null=True, help_text="Their indexes in the book. Null for all of them.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "active_learning_taggedbook"
        constraints = [models.UniqueConstraint(fields=["project", "book"], name="one_tagging_per_book")]

    def __str__(self) -> str:
        return f"book {self.book_id} by {self.ready_tagger or f'model {self.model_id}'}"

    @property
    def tagger_name(self) -> str:
        return f"model {self.model.number}" if self.model else self.ready_tagger

    def has_read(self, page_index: int) -> bool:
        return self.pages_read is None or page_index in self.pages_read


class Mention(models.Model):
    """An entity that a model found. It is never a label."""

    tagged = models.ForeignKey(TaggedBook, models.CASCADE, related_name="mentions")
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    text_version = models.PositiveIntegerField(default=0, help_text="Of the page's text that its offsets refer to.")
    label = models.ForeignKey(Label, models.CASCADE, related_name="+")
    words = models.CharField(max_length=_LONGEST_NAME, db_index=True)
    is_name = models.BooleanField()
    chance = models.FloatField()

    class Meta:
        db_table = "active_learning_mention"

    def __str__(self) -> str:
        return self.words

    def place_on(self, text: str, start: int, end: int) -> None:
        words = one_line(text[start:end])
        self.start = start
        self.end = end
        self.words = words[:_LONGEST_NAME].rstrip()
        self.is_name = is_name(words)
