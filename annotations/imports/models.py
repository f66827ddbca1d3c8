from django.db import models
from django.utils import timezone

from annotations.projects.models import Project
from corpus.models import Page


class MachineAnswer(models.Model):
    """What a tagger or a classifier said of a page. It has no task, so it never counts as a person's answer."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="machine_answers", db_index=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="+")
    machine = models.CharField(max_length=150)
    label = models.CharField(max_length=40, blank=True)
    spans = models.JSONField(default=list, help_text="Each is a start, an end and a label's name.")
    text_version = models.PositiveIntegerField(default=0, help_text="Of the page's text that the spans refer to.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["project", "page"])]

    def __str__(self) -> str:
        return f"{self.machine} on page {self.page_id}"
