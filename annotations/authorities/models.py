from django.conf import settings
from django.db import models
from django.utils import timezone

from annotations.projects.models import Project

LONGEST_LINK = 500


class Entity(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="entities", db_index=False)
    link = models.CharField(max_length=LONGEST_LINK, help_text="What its spans have as their link. It never changes.")
    name = models.CharField(max_length=200)
    aliases = models.JSONField(default=list)
    type = models.CharField(max_length=40, blank=True)
    note = models.TextField(blank=True)
    outside_ids = models.JSONField(default=list, help_text="URIs or ids in other lists, such as Wikidata.")
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="+", help_text="For late answers.")
    deleted = models.BooleanField(default=False, help_text="Its row stays, for answers that are still on their way.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "link"], name="one_entity_per_link")]

    def __str__(self) -> str:
        return self.name
