from django.db import models

from annotations.projects.models import Project


class AttributeType(models.TextChoices):
    CHOICE = "choice"
    FLAG = "flag"
    TEXT = "text"


class Attribute(models.Model):
    """Spans hold their attributes by name."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="attributes", db_index=False)
    name = models.CharField(max_length=40)
    type = models.CharField(max_length=10, choices=AttributeType)
    choices = models.JSONField(default=list)
    description = models.CharField(max_length=200, blank=True)
    archived = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_attribute_per_name")]

    def __str__(self) -> str:
        return self.name


class RelationLabel(models.Model):
    """Spans hold their relations' labels by name."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="relation_labels", db_index=False)
    name = models.CharField(max_length=40)
    description = models.CharField(max_length=200, blank=True)
    archived = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_relation_label_per_name")]

    def __str__(self) -> str:
        return self.name
