from typing import Any, ClassVar

from django.db import models

from annotations.projects.models import Project

LONGEST_DEFINED_NAME = 40


class UndeletedDefinitions(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(deleted=False)


class Definition(models.Model):
    """An attribute or a relation label. Spans hold it by name."""

    noun: ClassVar[str]
    project: Any
    rules: Any

    name = models.CharField(max_length=LONGEST_DEFINED_NAME)
    former_names = models.JSONField(default=list, help_text="For answers that are still on their way.")
    description = models.CharField(max_length=200, blank=True)
    archived = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False, help_text="Its row stays, for answers that are still on their way.")

    objects = UndeletedDefinitions()
    with_deleted = models.Manager[Any]()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def title(self) -> str:
        """Its name where it stands among labels, as in “Relation: child of”."""
        return f"{self.noun.removesuffix(' label').capitalize()}: {self.name}"

    def answers_to(self, name: str) -> bool:
        return name == self.name or name in self.former_names


class AttributeType(models.TextChoices):
    CHOICE = "choice"
    FLAG = "flag"
    TEXT = "text"


class Attribute(Definition):
    noun = "attribute"

    project = models.ForeignKey(Project, models.CASCADE, related_name="attributes", db_index=False)
    type = models.CharField(max_length=10, choices=AttributeType)
    choices = models.JSONField(default=list)
    former_choices = models.JSONField(default=dict, help_text="What each has become. A removed one stands for itself.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_attribute_per_name")]

    @property
    def values_in_words(self) -> str:
        if self.type == AttributeType.CHOICE:
            return f"One of: {', '.join(self.choices)}."
        return "A flag: on or off." if self.type == AttributeType.FLAG else "A text."

    def current_choice(self, value: str) -> str | None:
        """None if it has never been a choice."""
        return value if value in self.choices else self.former_choices.get(value)


class RelationLabel(Definition):
    noun = "relation label"

    project = models.ForeignKey(Project, models.CASCADE, related_name="relation_labels", db_index=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_relation_label_per_name")]
