from django.db import models

from annotations.projects.models import Project
from corpus.models import Page


class Topic(models.Model):
    """A query of a relevance project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="topics", db_index=False)
    key = models.CharField(max_length=40, help_text="Its id in TREC files.")
    text = models.CharField(max_length=500)
    description = models.CharField(max_length=2000, blank=True)
    category = models.CharField(max_length=60, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_topic_per_key")]

    def __str__(self) -> str:
        return self.text


class Passage(models.Model):
    """A copy of a poem or page as it was pooled. The original may change when poems are found again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="passages", db_index=False)
    name = models.TextField(help_text="Its id in TREC files.")
    page = models.ForeignKey(Page, models.CASCADE, related_name="+", help_text="Where it begins.")
    title = models.TextField(blank=True)
    text = models.TextField()
    lines = models.JSONField(default=list, help_text="A poem's lines on that page.")
    boxes = models.JSONField(default=list, help_text="Theirs, as shares of the page's width and height.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_passage_per_name")]

    def __str__(self) -> str:
        return self.name


class Candidate(models.Model):
    """What is judged: a passage for a query or, in a preference project, a passage against its rival."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="candidates")
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="candidates")
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="candidates")
    rival = models.ForeignKey(Passage, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"passage {self.passage_id} for topic {self.topic_id}"
