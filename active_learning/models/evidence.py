"""The tables behind the evidence on suggestions."""

from django.db import models

from annotations.models import Project, Task
from corpus.models import Page


class SuggestionArm(models.Model):
    """What a task was offered, and whether it was left without at random. It is made when the task first asks."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="suggestion_arm")
    withheld = models.BooleanField()
    share = models.FloatField(help_text="The chance of being withheld, at that time. 0 is no experiment.")
    words = models.PositiveIntegerField(help_text="In the project's part of the page.")
    sources = models.JSONField(default=list, help_text="The keys of those that had a say, even if they found nothing.")
    suggested = models.JSONField(default=list, help_text="The start, end and label of each, whether shown or not.")
    text_version = models.PositiveIntegerField(default=0, help_text="Of the page's text that those refer to.")

    def __str__(self) -> str:
        return f"arm of task {self.pk}"


class PageDisagreement(models.Model):
    """A cache of how far a project's sources disagree on an undrawn page. The queue is filled from it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="disagreements", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    score = models.FloatField()
    sources = models.TextField(help_text="The names of those that read it.")
    model_version = models.PositiveIntegerField(null=True, help_text="If the project's own model is one of them.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "page"], name="one_disagreement_per_page")]

    def __str__(self) -> str:
        return f"disagreement on page {self.page_id}"
