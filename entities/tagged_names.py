"""Listing the mentions that models have found, by their exact words."""

from django.db.models import Count, QuerySet
from django.db.models.functions import Coalesce

from entities.models import Mention, TaggedBook


def mentions_in(tagged: QuerySet[TaggedBook]) -> QuerySet:
    """Each is annotated with `label_name`. For a label that has been merged, that is the name of its target."""
    present = Coalesce("label__merged_into__name", "label__name")
    return Mention.objects.filter(tagged__in=tagged, label__deleted=False).annotate(label_name=present)


def index_of(mentions: QuerySet) -> QuerySet:
    """Rows of words, label, mentions, pages and books, the commonest first."""
    counts = {"count": Count("pk"), "pages": Count("page", distinct=True), "books": Count("tagged", distinct=True)}
    rows: QuerySet = mentions.values_list("words", "label_name").annotate(**counts)
    return rows.order_by("-count", "words", "label_name")
