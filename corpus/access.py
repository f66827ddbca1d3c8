"""Who may look at which books: the site's admins at all, others at those of their projects."""

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404

from api_base.prepared import Prepared
from corpus.models import Book, Collection, Page


def collections_for(user: User) -> QuerySet[Collection]:
    return Collection.objects.all() if user.is_superuser else Collection.objects.filter(readers=user)


def books_for(user: User) -> QuerySet[Book]:
    return Book.objects.filter(collection__in=collections_for(user))


def pages_for(user: User) -> QuerySet[Page]:
    return Page.objects.filter(book__collection__in=collections_for(user)).select_related("book").defer("layout")


@Prepared
def _page(page: int, user: int) -> QuerySet[Page]:
    reading = Collection.readers.through.objects.filter(collection=OuterRef("book__collection"), user=user)
    return Page.objects.filter(pk=page).select_related("book").annotate(readable=Exists(reading))


def page_for(user: User, page_id: int) -> Page:
    page = _page.first(page_id, user.pk)
    if not (page and (user.is_superuser or vars(page)["readable"])):
        raise Http404
    return page
