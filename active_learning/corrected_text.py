"""Keeping what models have worked out in step with a page's corrected text."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from active_learning.models import LikelySpanError, StoredProfile, StoredScores
from corpus.signals import language_changed, text_changed
from corpus.text_versions.carrying import Carrier
from corpus.text_versions.pinning import behind_their_pages


@receiver(language_changed)
def forget_profile(book_id: int, **_: Any) -> None:
    StoredProfile.objects.filter(book=book_id).delete()


@receiver(text_changed)
def forget_profile_and_scores(book_id: int, **_: Any) -> None:
    """They are worked out again when they are next needed."""
    StoredProfile.objects.filter(book=book_id).delete()
    StoredScores.objects.filter(book=book_id).delete()


@receiver(text_changed)
def carry_likely_errors(page_ids: Collection[int], **_: Any) -> None:
    """Dismissed ones follow too, so that they are not listed again."""
    with transaction.atomic():
        for error, carrier in behind_their_pages(LikelySpanError.objects.filter(page__in=page_ids)):
            error.given = _carried(error.given, carrier)
            error.proposed = _carried(error.proposed, carrier)
            error.save(update_fields=["given", "proposed", "text_version"])


def _carried(span: list[int] | None, carrier: Carrier) -> list[int] | None:
    if not span:
        return None
    start, end, label = span
    carried = carrier.carry(start, end)
    return [carried.start, carried.end, label]
