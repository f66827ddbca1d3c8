from django.conf import settings
from django.db import models
from django.utils import timezone

from annotations.projects.models import Label, Project
from annotations.span_details.models import Attribute, RelationLabel


class Guidelines(models.Model):
    """One version of a project's guidelines. A published version never changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines", db_index=False)
    version = models.PositiveIntegerField()
    text = models.TextField(blank=True, help_text="Markdown.")
    note = models.CharField(max_length=500, blank=True, help_text="Why it changed.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="one_guidelines_per_version")]

    def __str__(self) -> str:
        return f"version {self.version} of the guidelines of project {self.project_id}"


class RuleKind(models.TextChoices):
    INCLUDE = "include"
    IGNORE = "ignore"


class Rule(models.Model):
    guidelines = models.ForeignKey(Guidelines, models.CASCADE, related_name="rules", db_index=False)
    number = models.PositiveIntegerField(help_text="It stays with the rule across versions, and is never reused.")
    label = models.ForeignKey(Label, models.PROTECT, null=True, related_name="rules", help_text="Null for all labels.")
    linking = models.BooleanField(default=False, help_text="It is about linking spans to entities.")
    attribute = models.ForeignKey(Attribute, models.PROTECT, null=True, related_name="rules")
    relation_label = models.ForeignKey(RelationLabel, models.PROTECT, null=True, related_name="rules")
    kind = models.CharField(max_length=10, choices=RuleKind)
    text = models.TextField(help_text="Markdown.")
    examples = models.JSONField(default=list, help_text="Each in Markdown.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["guidelines", "number"], name="one_rule_per_number")]

    def __str__(self) -> str:
        return f"rule {self.number}"

    @property
    def is_about_details(self) -> bool:
        return bool(self.linking or self.attribute_id or self.relation_label_id)

    @property
    def wording(self) -> tuple[object, ...]:
        about = (self.label_id, self.linking, self.attribute_id, self.relation_label_id)
        return *about, self.kind, self.text, self.examples
