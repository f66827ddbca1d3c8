"""Keeping mentions on their words when a page's text is corrected."""

from collections.abc import Collection
from typing import Any

from django.db import transaction

from corpus.text_versions.pinning import behind_their_pages
from entities.models import Mention

_ROWS_AT_ONCE = 500


@transaction.atomic
def carry_mentions(page_ids: Collection[int], **_: Any) -> None:
    """A mention whose words are gone is deleted, since it is only a model's guess about them."""
    moved = []
    gone = []
    for mention, carrier in behind_their_pages(Mention.objects.filter(page__in=page_ids)):
        if place := carrier.carry_if_alike(mention.start, mention.end):
            mention.place_on(carrier.text, *place)
            moved.append(mention)
        else:
            gone.append(mention.pk)
    Mention.objects.bulk_update(moved, ["start", "end", "words", "is_name", "text_version"], _ROWS_AT_ONCE)
    Mention.objects.filter(pk__in=gone).delete()
