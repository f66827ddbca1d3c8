"""Who may browse and search the poems of a collection."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from annotations.blindness.hidden_results import collections_with_results
from api_base.views import signed_in
from corpus.access import collections_for
from corpus.models import Collection
from poems.models import Poem


def visible_poems(user: User) -> QuerySet[Poem]:
    return Poem.objects.filter(book__collection__in=collections_with_results(user))


def searchable_collection(request: Request, collection_id: int) -> Collection:
    collection = get_object_or_404(collections_for(signed_in(request)), pk=collection_id)
    if not collections_with_results(signed_in(request)).contains(collection):
        raise PermissionDenied(
            "You annotate pages of this collection, or do not research it, so its poems and search are hidden from you."
        )
    return collection
