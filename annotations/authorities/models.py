"""A project's authority list: the people, places and things that spans are linked to."""

import secrets
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotations.authorities.descriptions import LONGEST_ENTITY_NAME, LONGEST_TYPE, Description
from annotations.authorities.keys import LONGEST_KEY, id_key, words_key
from annotations.projects.models import Project
from corpus.models import Book

LONGEST_LINK = 500


def random_id() -> int:
    """Ids in sequence would tell an annotator how many entities others have made. JavaScript holds 53 bits."""
    return secrets.randbelow(2**53 - 1) + 1


class Described(models.Model):
    name = models.CharField(max_length=LONGEST_ENTITY_NAME)
    aliases = models.JSONField(default=list)
    type = models.CharField(max_length=LONGEST_TYPE, blank=True)
    note = models.TextField(blank=True)
    outside_ids = models.JSONField(default=list, help_text="URIs or ids in other lists, such as Wikidata.")

    # These follow from the fields above, and are for searching.
    name_key = models.CharField(max_length=LONGEST_KEY, default="")
    name_keys = models.TextField(default="", help_text="Of the name and the aliases, each between line ends.")
    id_keys = models.TextField(default="", help_text="Of the outside ids, each between line ends.")

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.set_keys()
        super().save(*args, **kwargs)

    @property
    def description(self) -> Description:
        return Description(self.name, self.aliases, self.type, self.note, self.outside_ids)

    def set_keys(self) -> None:
        """`save` calls it, but `bulk_create` does not."""
        names = [words_key(name) for name in (self.name, *self.aliases)]
        self.name_key = names[0]
        self.name_keys = "\n".join(["", *names, ""])
        self.id_keys = "\n".join(["", *map(id_key, self.outside_ids), ""])


class EntityQuerySet(models.QuerySet["Entity"]):
    def standing(self) -> "EntityQuerySet":
        """Those that have been neither merged into another nor deleted."""
        return self.filter(merged_into=None, deleted=False)


class Entity(Described):
    id = models.BigIntegerField(primary_key=True, default=random_id)
    project = models.ForeignKey(Project, models.CASCADE, related_name="entities", db_index=False)
    link = models.CharField(max_length=LONGEST_LINK, help_text="What its spans have as their link. It never changes.")
    shared = models.BooleanField(default=True, help_text="Every annotator is offered it.")
    unshared_aliases = models.JSONField(default=list, help_text="From unshared entities that were merged into it.")
    only_imported = models.BooleanField(default=False, help_text="It came with answers, and has never been shared.")
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="+", db_index=False, help_text="For late answers."
    )
    deleted = models.BooleanField(default=False, help_text="Its row stays, for answers that are still on their way.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)  # not `auto_now`, which a restore would set anew

    objects = EntityQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "link"], name="one_entity_per_link")]
        indexes = [
            models.Index(fields=["project", "name_key"], name="entities_by_name"),
            models.Index(fields=["project", "shared", "changed_at"], name="entities_by_change"),
            # With the empty values in it, SQLite would read this whole index to find a few standing entities.
            models.Index(fields=["merged_into"], condition=models.Q(merged_into__isnull=False), name="merged_entities"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.changed_at = timezone.now()
        super().save(*args, **kwargs)


class OwnDescription(Described):
    """An unshared entity as one person made it. They are shown this, and never another maker's words."""

    entity = models.ForeignKey(Entity, models.CASCADE, related_name="own_descriptions", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entity", "user"], name="one_description_per_person")]

    def __str__(self) -> str:
        return self.name


class RememberedLink(models.Model):
    """Someone has linked every like mention in a book. The same words are suggested to them on its other pages."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="remembered_links", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    book = models.ForeignKey(Book, models.CASCADE, related_name="+")
    words = models.CharField(max_length=LONGEST_ENTITY_NAME)
    label = models.ForeignKey("annotations.Label", models.CASCADE, related_name="+")
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["project", "user", "book"], name="remembered_links")]

    def __str__(self) -> str:
        return self.words
